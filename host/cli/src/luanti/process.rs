//! The Luanti server's process.

use std::{
    env,
    io::{self, BufRead, BufReader, PipeReader},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use super::World;
use crate::{terminal::safe, verdict::Verdict};

pub const NAMES: [&str; 2] = ["luantiserver", "minetestserver"];
/// Where distributions put games. Root's PATH and a service's lack them.
const GAME_FOLDERS: [&str; 2] = ["/usr/local/games", "/usr/games"];
const HOW_TO_INSTALL: &str = "install Luanti 5.6 or later with Minetest Game: on Debian 13, \
    `apt-get install luanti-server luanti-game-minetest`; on Debian 12 or Ubuntu, \
    `apt-get install minetest-server`; or see https://www.luanti.org. \
    If it is installed, name it with `--luanti-server PROGRAM`";
/// How long Luanti may take over its last save.
const PATIENCE: Duration = Duration::from_secs(120);
const GLANCE: Duration = Duration::from_millis(50);

pub fn find(given: Option<&Path>) -> Result<PathBuf> {
    if let Some(path) = given.filter(|path| path.is_file()) {
        return Ok(std::path::absolute(path)?);
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let folders: Vec<_> = env::split_paths(&path).chain(GAME_FOLDERS.map(PathBuf::from)).collect();
    let names = given.map_or(NAMES.map(Path::new).to_vec(), |given| vec![given]);
    let places = folders.iter().filter(|folder| folder.is_absolute());
    let mut programs = places.flat_map(|folder| names.iter().map(|name| folder.join(name)));
    let found = programs.find_map(|program| {
        let with_extension = program.with_extension(env::consts::EXE_EXTENSION);
        [program, with_extension].into_iter().find(|program| program.is_file())
    });
    found.with_context(|| format!("cannot find `{}`; {HOW_TO_INSTALL}", names[0].display()))
}

fn luanti(program: &Path, world: &World) -> Command {
    let mut command = Command::new(program);
    command.arg("--world").arg(&world.folder).arg("--config").arg(world.settings());
    command.args(["--logfile", ""]);
    command
}

/// Has the kernel kill this process when `parent` dies, however that happens, and then runs Luanti
/// in its place. Doing the first between a fork and an exec would take `unsafe`.
#[cfg(target_os = "linux")]
pub fn become_luanti(program: &Path, world: &World, parent: u32) -> Result<Verdict> {
    use std::os::unix::process::{CommandExt, parent_id};

    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
    anyhow::ensure!(parent_id() == parent, "the process {parent} is not this one's parent");
    Err(luanti(program, world).exec()).with_context(|| format!("cannot run {}", program.display()))
}

#[cfg(not(target_os = "linux"))]
pub fn become_luanti(_: &Path, _: &World, _: u32) -> Result<Verdict> {
    anyhow::bail!("only Linux can tie one process to another")
}

fn tethered(program: &Path, world: &World) -> Command {
    if cfg!(not(target_os = "linux")) {
        return luanti(program, world);
    }
    // This very program, even if its file has been replaced since it started.
    let mut command = Command::new("/proc/self/exe");
    command.arg("luanti").arg("--world").arg(&world.folder).arg("--luanti-server").arg(program);
    command.args(["--tethered-to", &std::process::id().to_string()]);
    command
}

pub struct Luanti {
    child: Child,
    is_signalled: Arc<AtomicBool>,
    /// Gets a message when Luanti takes players, and closes with Luanti's output.
    up: Receiver<()>,
}

pub struct End {
    pub status: ExitStatus,
    pub was_up: bool,
    pub was_asked: bool,
}

impl Luanti {
    /// Luanti dies with the thread that calls this.
    pub fn start(program: &Path, world: &World) -> Result<Self> {
        let is_signalled = Arc::<AtomicBool>::default();
        let (output, input) = io::pipe()?;
        let mut command = tethered(program, world);
        command.stdin(Stdio::null()).stdout(input.try_clone()?).stderr(input);
        command.env_remove("BARDO_TOKEN").env_remove("BARDO_VIEWER_TOKEN");
        // Or libcurl would send the adapter's requests, and its token, to a proxy.
        let exempt = env::var("no_proxy").or_else(|_| env::var("NO_PROXY")).unwrap_or_default();
        if exempt != "*" {
            command.env("no_proxy", format!("127.0.0.1,::1,localhost,{exempt}"));
        }
        let flag = is_signalled.clone();
        let raise = move || flag.store(true, Ordering::Relaxed);
        bardo_server::on_signals(raise.clone(), raise)?;
        // A terminal's Ctrl-C then reaches only Bardo, which decides the order.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let child = command.spawn().with_context(|| format!("cannot run {}", program.display()))?;
        let (is_up, up) = mpsc::channel();
        thread::Builder::new().name("luanti-log".into()).spawn(move || relay(output, &is_up))?;
        Ok(Self { child, is_signalled, up })
    }

    /// Waits for Luanti's end. Ctrl-C or SIGTERM asks for it, and a second one forces it.
    pub fn wait(mut self, on_up: impl Fn()) -> Result<End> {
        let (mut was_up, mut asked_at) = (false, None::<Instant>);
        let status = loop {
            if let Some(status) = self.child.try_wait()? {
                break status;
            }
            if self.up.try_recv().is_ok() && !was_up {
                was_up = true;
                on_up();
            }
            let is_signalled = self.is_signalled.swap(false, Ordering::Relaxed);
            match asked_at {
                None if is_signalled => {
                    tracing::info!("stopping Luanti; a second signal kills it");
                    asked_at = Some(Instant::now());
                    self.ask_to_stop()?;
                }
                Some(at) if is_signalled || at.elapsed() > PATIENCE => self.child.kill()?,
                _ => {}
            }
            thread::sleep(GLANCE);
        };
        // Its last lines say why it stopped.
        while self.up.recv_timeout(Duration::from_secs(2)).is_ok() {
            was_up = true;
        }
        Ok(End { status, was_up, was_asked: asked_at.is_some() })
    }

    #[cfg(unix)]
    fn ask_to_stop(&mut self) -> io::Result<()> {
        use rustix::process::{Pid, Signal, kill_process_group};
        Ok(kill_process_group(Pid::from_child(&self.child), Signal::TERM)?)
    }

    /// Luanti shares the console, so Windows has told it too. A kill would cost its last save.
    #[cfg(not(unix))]
    fn ask_to_stop(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Puts Luanti's lines in Bardo's log. They hold players' text.
fn relay(output: PipeReader, is_up: &mpsc::Sender<()>) {
    for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
        let line = safe(String::from_utf8_lossy(&line).trim_end());
        // As in `2026-01-31 12:00:00: ACTION[Main]: …`. The log has a time of its own.
        let stamped = line.split_once(": ").filter(|(time, _)| time.starts_with(char::is_numeric));
        let said = stamped.map_or(line.as_str(), |(_, said)| said);
        match said.split_once('[').map(|(level, _)| level) {
            Some("ERROR") => tracing::error!("Luanti: {said}"),
            Some("WARNING") => tracing::warn!("Luanti: {said}"),
            // Its banner is drawn without words.
            _ if said.contains(char::is_lowercase) => tracing::info!("Luanti: {said}"),
            _ => {}
        }
        if said.contains("]: Server for gameid=") && said.contains(" listening on ") {
            let _ = is_up.send(());
        }
    }
}
