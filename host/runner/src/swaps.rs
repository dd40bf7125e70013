//! `load`, `unload` and `reload`: each mod is read afresh and compiled aside, while the world serves.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::{
        Arc, Condvar, Mutex, PoisonError,
        mpsc::{self, Receiver, TryRecvError},
    },
    thread,
};

use anyhow::{Result, anyhow};
use bardo::{
    Answer, BadCommand, Code, Command, Gamemode, Op, Refusal, Text, World, command,
    internal::decode, internal::lock,
};

use crate::{line::Line, mods::Loader};

/// Across all worlds. A compiler takes every core, and up to 4 GiB.
const MAX_COMPILES_AT_ONCE: usize = 4;

/// What a command's `mod` may be.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    /// A name that the host's config or command line gave.
    Listed,
    /// That, or a path: for whoever has started this process.
    ListedOrPath,
}

/// The commands that wait for a compiler, in order, each with a `T` of the caller's.
pub struct Swaps<T> {
    loader: Loader,
    naming: Naming,
    wake: Arc<dyn Fn() + Send + Sync>,
    waiting: VecDeque<(Command, T)>,
    /// For the first that waits. The loader comes back knowing where the mod is.
    compiling: Option<Receiver<Result<(Gamemode, Loader)>>>,
}

pub fn is_swap(command: &Command) -> bool {
    matches!(command.op, Op::Load(_) | Op::Unload(_) | Op::Reload(_))
}

impl<T> Swaps<T> {
    /// `wake` is called from another thread when [`Self::next`] has something new.
    pub fn new(loader: Loader, naming: Naming, wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { loader, naming, wake: Arc::new(wake), waiting: VecDeque::new(), compiling: None }
    }

    pub fn push(&mut self, command: Command, tag: T) {
        self.waiting.push_back((command, tag));
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// The next command to submit, with its mod on offer in `world`.
    pub fn next(&mut self, world: &mut World, wait: bool) -> Option<(Line, T)> {
        let offered = match mod_to_compile(&mut self.waiting.front_mut()?.0).cloned() {
            Some(name) => self.offer(&name, world, wait)?.map(Some),
            None => Ok(None),
        };
        let (mut command, tag) = self.waiting.pop_front()?;
        match (offered, mod_to_compile(&mut command)) {
            (Err(refusal), _) => return Some((Err(BadCommand::new(command.id, refusal)), tag)),
            (Ok(Some(name)), Some(asked_for)) => *asked_for = name,
            _ => {}
        }
        Some((Ok(command), tag))
    }

    /// Gives up on all that wait.
    pub fn abandon(&mut self) -> VecDeque<(Command, T)> {
        self.compiling = None;
        std::mem::take(&mut self.waiting)
    }

    /// The name that the mod is on offer under. None while it compiles.
    fn offer(
        &mut self,
        name: &str,
        world: &mut World,
        wait: bool,
    ) -> Option<Result<Text, Refusal>> {
        let compiling = match self.compiling.take().map_or_else(|| self.start(name), Ok) {
            Ok(compiling) => compiling,
            Err(refusal) => return Some(Err(refusal)),
        };
        let compiled = match compiling.try_recv() {
            Err(TryRecvError::Empty) if !wait => {
                self.compiling = Some(compiling);
                return None;
            }
            early => early.or_else(|_| compiling.recv()),
        };
        let compiled = compiled.unwrap_or_else(|_| Err(anyhow!("lost the compiler; try again")));
        let offered = compiled.and_then(|(gamemode, loader)| {
            // That `load` will be refused, and must not change what a `reload` finds.
            let is_load = self.waiting.front().is_some_and(|(c, _)| matches!(c.op, Op::Load(_)));
            if !(is_load && is_loaded(world, gamemode.name())) {
                self.loader = loader;
                world.offer(&gamemode)?;
            }
            Ok(gamemode.name().into())
        });
        Some(offered.map_err(|error| Refusal::new(Code::LoadFailed, format!("{error:#}"))))
    }

    fn start(&self, name: &str) -> Result<Receiver<Result<(Gamemode, Loader)>>, Refusal> {
        let (path, name) = self.find(name)?;
        let (mut loader, wake) = (self.loader.clone(), self.wake.clone());
        let (done, compiling) = mpsc::channel();
        let compile = move || {
            let turn = Turn::wait();
            let compiled = loader.load(&path, name.as_deref());
            drop(turn);
            let _ = done.send(compiled.map(|gamemode| (gamemode, loader)));
            wake();
        };
        match thread::Builder::new().name("bardo-compile".into()).spawn(compile) {
            Ok(_) => Ok(compiling),
            Err(error) => Err(Refusal::new(Code::Busy, format!("{error}; try again"))),
        }
    }

    fn find(&self, name: &str) -> Result<(PathBuf, Option<String>), Refusal> {
        if let Some(path) = self.loader.path_of(name) {
            return Ok((path.into(), Some(name.into())));
        }
        if self.naming == Naming::ListedOrPath && Path::new(name).exists() {
            return Ok((name.into(), None));
        }
        let unknown = decode::unknown("mod", name, &self.loader.names());
        let mend = "a mod needs a `[[mods]]` entry with its `path` in the config";
        Err(Refusal::new(Code::UnknownMod, format!("{unknown} ({mend})")))
    }
}

fn is_loaded(world: &World, name: &str) -> bool {
    let loaded = world.peek(command::Mods::new());
    matches!(loaded, Ok(Answer::Mods { mods, .. }) if mods.iter().any(|info| info.name == name))
}

fn mod_to_compile(command: &mut Command) -> Option<&mut Text> {
    match &mut command.op {
        Op::Load(load) => Some(&mut load.r#mod),
        Op::Reload(reload) => Some(&mut reload.r#mod),
        _ => None,
    }
}

static COMPILES: (Mutex<usize>, Condvar) = (Mutex::new(0), Condvar::new());

/// Leave to compile.
struct Turn;

impl Turn {
    fn wait() -> Self {
        let running = lock(&COMPILES.0);
        let running = COMPILES.1.wait_while(running, |running| *running >= MAX_COMPILES_AT_ONCE);
        *running.unwrap_or_else(PoisonError::into_inner) += 1;
        Self
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        *lock(&COMPILES.0) -= 1;
        COMPILES.1.notify_one();
    }
}
