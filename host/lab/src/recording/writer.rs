//! The thread that turns steps into the lines of a recording.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, BufWriter, Seek, Write},
    slice,
    sync::mpsc::{Receiver, Sender},
};

use bardo::{Cause, Gamemode, Package, Step};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::value::to_raw_value;

use super::format::{Entry, Header, Kind, ModName, WorldStart};

pub(super) enum Message {
    Open(Box<WorldStart>, Vec<Gamemode>),
    Step {
        step: Box<(Cause, Step)>,
        undone: bool,
    },
    /// The sender is dropped once everything is written.
    Close(Sender<()>),
}

pub(super) struct Writer {
    file: BufWriter<File>,
    /// Whether what the file holds is to stay when the next world opens.
    appends: bool,
    /// The header that stays is another version's.
    began_elsewhere: bool,
    /// The digests of the mods that the file holds.
    mods: BTreeSet<String>,
    /// Held back until its first step: a world that fails to open leaves no trace.
    opening: Option<(Box<WorldStart>, Vec<Gamemode>)>,
}

pub(super) fn write_line(file: &mut impl Write, line: &impl Serialize) -> io::Result<()> {
    let mut bytes = serde_json::to_vec(line)?;
    bytes.push(b'\n');
    file.write_all(&bytes)
}

impl Writer {
    pub fn new(file: File, appends: bool, header: &Header) -> Self {
        let began_elsewhere = appends && header.bardo != Header::current().bardo;
        Self {
            file: BufWriter::new(file),
            appends,
            began_elsewhere,
            mods: BTreeSet::new(),
            opening: None,
        }
    }

    /// Flushes whenever it has caught up, so that a crash loses only the last moments.
    pub fn work(mut self, inbox: &Receiver<Message>, on_error: impl FnOnce(io::Error)) {
        while let Ok(first) = inbox.recv() {
            for message in [first].into_iter().chain(inbox.try_iter()) {
                // Whoever waits for the close must not go on before an error has been reported.
                let _waiting = match &message {
                    Message::Close(waiting) => Some(waiting.clone()),
                    _ => None,
                };
                if let Err(error) = self.write(message) {
                    return on_error(error);
                }
            }
            if let Err(error) = self.file.flush() {
                return on_error(error);
            }
        }
    }

    fn write(&mut self, message: Message) -> io::Result<()> {
        match message {
            Message::Open(world, gamemodes) => self.opening = Some((world, gamemodes)),
            Message::Step { step, undone } => {
                if let Some((mut world, gamemodes)) = self.opening.take() {
                    if !std::mem::replace(&mut self.appends, true) {
                        self.file.rewind()?;
                        self.file.get_ref().set_len(0)?;
                        write_line(&mut self.file, &Header::current())?;
                    }
                    world.bardo = self.began_elsewhere.then(|| Header::current().bardo);
                    let (world, mods) = (Some(*world), self.name(&gamemodes)?);
                    write_line(&mut self.file, &Entry { world, mods, ..Entry::of(Kind::Open) })?;
                }
                let (cause, step) = *step;
                let events = step.events.iter().map(to_raw_value);
                let output = events.chain(step.reply.iter().map(to_raw_value));
                let output = output.collect::<Result<_, _>>()?;
                let entry = Entry { undone, output, pauses: step.pauses, ..self.describe(cause)? };
                write_line(&mut self.file, &entry)?;
            }
            Message::Close(_) => {
                write_line(&mut self.file, &Entry::of(Kind::Close))?;
                self.file.flush()?;
            }
        }
        Ok(())
    }

    fn describe(&mut self, cause: Cause) -> io::Result<Entry> {
        Ok(match cause {
            Cause::Start => Entry::of(Kind::Start),
            Cause::Command { now, command, .. } => {
                let command = Some(to_raw_value(&command)?);
                Entry { now: Some(now), command, ..Entry::of(Kind::Command) }
            }
            Cause::Advance { now, .. } => Entry { now: Some(now), ..Entry::of(Kind::Advance) },
            Cause::Rejection => Entry::of(Kind::Rejection),
            Cause::Offer { gamemode, .. } => {
                Entry { mods: self.name(slice::from_ref(&gamemode))?, ..Entry::of(Kind::Offer) }
            }
            Cause::WriteFailure { error, .. } => {
                Entry { error: Some(error), ..Entry::of(Kind::WriteFailure) }
            }
            Cause::Recovery => Entry::of(Kind::Recovery),
            _ => return Err(io::Error::other("the world took a step that the format cannot hold")),
        })
    }

    /// Names these mods, after writing the ones that are new to the file.
    fn name(&mut self, gamemodes: &[Gamemode]) -> io::Result<Vec<ModName>> {
        let mut names = Vec::new();
        for gamemode in gamemodes {
            let name = ModName { name: gamemode.name().into(), sha256: gamemode.sha256().into() };
            if self.mods.insert(name.sha256.clone()) {
                let bytes = gamemode.package().to_bytes();
                let entry = Entry {
                    mods: vec![name.clone()],
                    digest: Package::from_component("", &bytes).ok().map(|whole| whole.sha256()),
                    component: Some(BASE64_STANDARD.encode(bytes)),
                    ..Entry::of(Kind::Mod)
                };
                write_line(&mut self.file, &entry)?;
            }
            names.push(name);
        }
        Ok(names)
    }
}
