//! Running a recording again, and comparing the output.

use std::path::{Path, PathBuf};

use bardo::{Command, FileError, Gamemode, Op, Package, Runtime, Step};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::{Value, value::RawValue};

use super::{
    additions::Additions,
    cast::{Cast, Replacement},
    fates::{Changes, Fates},
    follow::Follower,
    format::{Entry, Kind, ModName},
    reader::Reader,
    stage::Stage,
};

/// A recording that has been read through once, and found whole as far as it goes.
pub struct Recording {
    path: PathBuf,
    lines: usize,
    mods: Vec<ModName>,
    has_failed_writes: bool,
}

/// How a replay went.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Replay {
    /// The version of Bardo that began the recording.
    pub recorded_by: String,
    /// The commands that were run.
    pub commands: u64,
    /// The world time that the replay reached.
    pub at: u64,
    /// How often the world was opened again.
    pub restarts: u64,
    /// The mod faults in the recording.
    pub faults: u64,
    /// The writes that failed in it.
    pub failed_writes: u64,
    /// The last line of each stretch that ends without its world closing, as after a crash.
    pub cut_off_at: Vec<usize>,
    /// The mods that ran in place of recorded ones.
    pub replacements: Vec<Replacement>,
    /// None if the replay was identical.
    pub first_difference: Option<Difference>,
    /// With replacements, the replay goes on past the first difference, and sums them all up.
    pub changes: Option<Changes>,
}

/// The first line of output that a replay did not repeat.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The recording's line.
    pub line: usize,
    /// The world time.
    pub at: u64,
    /// The command, unless the step had none.
    pub command: Option<Value>,
    /// None if the recorded step had ended there.
    pub recorded: Option<Value>,
    /// None if the replayed step had ended there.
    pub replayed: Option<Value>,
}

impl Recording {
    /// Checks the file, without running anything.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let (mut reader, mut mods, mut has_failed_writes) = (Reader::open(path)?, vec![], false);
        while let Some(entry) = reader.next()? {
            has_failed_writes |= entry.kind == Kind::WriteFailure || entry.undone;
            if entry.kind != Kind::Mod {
                mods.extend(entry.mods);
            }
        }
        Ok(Self { path: path.into(), lines: reader.line, mods, has_failed_writes })
    }

    /// How many lines it has.
    pub fn lines(&self) -> usize {
        self.lines
    }

    /// Runs it again, with `mods` in place of the recorded ones of their names, telling `progress`
    /// each line's number.
    pub fn replay(
        &self,
        runtime: &Runtime,
        mods: &[Gamemode],
        mut progress: impl FnMut(usize),
    ) -> Result<Replay, FileError> {
        let reader = Reader::open(&self.path)?;
        let cast = Cast::new(runtime, &self.mods, mods)
            .map_err(|why| FileError::new(&self.path.display().to_string(), None, why))?;
        let mut run = Run {
            report: Replay { recorded_by: reader.header.bardo.clone(), ..Replay::default() },
            use_differs: cast.is_changed(),
            needs_disk: self.has_failed_writes,
            reader,
            cast,
            stage: None,
            unclosed_at: Some(1),
            additions: Additions::default(),
            follower: Follower::default(),
            fates: Default::default(),
        };
        // A host may still be adding to the file; what was checked is what runs.
        while run.reader.line < self.lines && !run.is_over() {
            let Some(entry) = run.reader.next()? else { break };
            run.play(entry)?;
            progress(run.reader.line);
        }
        Ok(run.finish())
    }
}

struct Run {
    reader: Reader,
    cast: Cast,
    stage: Option<Stage>,
    needs_disk: bool,
    /// The latest line of a world that has not closed.
    unclosed_at: Option<usize>,
    /// Other code has run, or a call has not, so `mods` reports other fuel and memory.
    use_differs: bool,
    additions: Additions,
    follower: Follower,
    fates: [Fates; 2],
    report: Replay,
}

impl Run {
    fn is_over(&self) -> bool {
        self.report.first_difference.is_some() && !self.cast.is_changed()
    }

    fn finish(mut self) -> Replay {
        if !self.is_over() {
            self.report.cut_off_at.extend(self.unclosed_at);
        }
        let [recorded, replayed] = self.fates;
        let changes = self.cast.is_changed().then(|| recorded.against(replayed));
        Replay { changes, replacements: self.cast.replacements, ..self.report }
    }

    fn play(&mut self, mut entry: Entry) -> Result<(), FileError> {
        match entry.kind {
            Kind::Mod => return self.learn_mod(entry),
            Kind::Open => self.open(&mut entry)?,
            Kind::Close => {}
            _ => {
                if let Some(step) = self.act(&entry)? {
                    self.compare(&entry, &step);
                }
            }
        }
        self.unclosed_at = (entry.kind != Kind::Close).then_some(self.reader.line);
        Ok(())
    }

    fn learn_mod(&mut self, entry: Entry) -> Result<(), FileError> {
        let Some((ModName { name, sha256 }, text)) =
            entry.mods.into_iter().next().zip(entry.component)
        else {
            return Err(self.reader.damaged("a mod has no name or no code"));
        };
        let bytes = BASE64_STANDARD.decode(text).map_err(|error| self.reader.damaged(error))?;
        let package = Package::from_component(&name, bytes).map_err(|e| self.reader.damaged(e))?;
        if entry.digest.is_some_and(|digest| digest != package.sha256()) {
            return Err(self.reader.damaged("a mod's code does not match its digest"));
        }
        self.cast.learn(sha256, package);
        Ok(())
    }

    fn open(&mut self, entry: &mut Entry) -> Result<(), FileError> {
        let start = entry.world.take().ok_or_else(|| self.reader.damaged("`world` is missing"))?;
        let previous = self.stage.take();
        if previous.is_some() {
            self.report.restarts += 1;
            self.report.cut_off_at.extend(self.unclosed_at);
        }
        if !start.continues {
            self.follower = Follower::default();
        }
        let version = start.bardo.as_ref().unwrap_or(&self.reader.header.bardo);
        self.additions.open(version, start.continues);
        self.fates.iter_mut().for_each(Fates::opened);
        let stage = Stage::open(start, &entry.mods, previous, &self.cast, self.needs_disk);
        self.stage = Some(stage.map_err(|why| self.reader.error(why))?);
        Ok(())
    }

    /// Takes a step, and returns its output if there is any to compare.
    fn act(&mut self, entry: &Entry) -> Result<Option<Step>, FileError> {
        let Self { reader, stage, cast, additions, follower, report, .. } = self;
        let stage = stage.as_mut().ok_or_else(|| reader.damaged("no world is open"))?;
        let now = entry.now.unwrap_or(stage.world.now());
        let follows = report.first_difference.is_some() && !entry.undone;
        let (mut whole, mut asker) = (Step::default(), None);
        self.use_differs |= stage.plan_faults(&entry.output, cast, additions);
        // Other mods make other calls, and the pauses count those.
        if !cast.is_changed() {
            stage.world.plan_pauses(entry.pauses.clone());
        }
        match entry.kind {
            Kind::Command => {
                let text = entry.command.as_deref().map_or("", RawValue::get);
                let mut command: Command =
                    serde_json::from_str(text).map_err(|e| reader.damaged(e))?;
                if let Op::Hello(hello) = &mut command.op {
                    hello.since = hello.since.map(|since| additions.translate(since));
                }
                let reply = follows.then(|| entry.output.last().map(|line| parse(line.get())));
                if let Some(reply) =
                    reply.flatten().filter(|reply| reply["error"] != "invalid-time")
                {
                    whole = follower.ask_again(&mut stage.world, command.at.unwrap_or(now));
                    follower.translate(&mut command, &reply, &stage.world);
                }
                if let Op::Respawn(request) = &command.op {
                    let reply = entry.output.last().filter(|_| cast.is_changed());
                    let was_granted =
                        reply.is_some_and(|line| parse(line.get())["granted"] == true);
                    asker = was_granted.then(|| request.player.clone());
                }
                report.commands += 1;
                stage.world.submit(now, command);
            }
            Kind::Advance => {
                whole = follower.ask_again(&mut stage.world, now);
                // It was accepted when it was recorded, so a refusal shows as missing output.
                let _ = stage.world.advance(now);
            }
            Kind::Offer => {
                for name in &entry.mods {
                    let gamemode = cast.gamemode(name).map_err(|why| reader.error(why))?;
                    stage.world.offer(&gamemode).map_err(|error| reader.error(error))?;
                }
            }
            Kind::Rejection if entry.undone => stage.queue_rejection(),
            Kind::Rejection => return Ok(None),
            Kind::WriteFailure => {
                report.failed_writes += 1;
                return Ok(stage.fail_write(entry.error.as_deref().unwrap_or_default()));
            }
            Kind::Recovery => stage.heal(),
            Kind::Start | Kind::Mod | Kind::Open | Kind::Close => {}
        }
        report.at = stage.world.now();
        if entry.undone {
            return Ok(None);
        }
        let step = stage.drain();
        if let Some(player) = asker {
            follower.hear(&player, step.reply.as_ref(), report.at);
        }
        whole.events.extend(step.events);
        whole.reply = step.reply;
        Ok(Some(whole))
    }

    fn compare(&mut self, entry: &Entry, step: &Step) {
        let recorded = || entry.output.iter().map(|line| line.get());
        let is_fault =
            |line: &&str| line.contains("mod-fault") && parse(line)["event"] == "mod-fault";
        self.report.faults += recorded().filter(is_fault).count() as u64;
        let replayed: Vec<String> = step.lines().collect();
        if !self.cast.is_changed() && !self.additions.are_forgiven() && recorded().eq(&replayed) {
            return;
        }
        let mut old: Vec<Value> = recorded().map(parse).collect();
        let mut new: Vec<Value> = replayed.iter().map(|line| parse(line)).collect();
        self.follower.learn_graves(&old, &new);
        self.fates[0].add(self.reader.line, &old);
        self.fates[1].add(self.reader.line, &new);
        if let (Kind::WriteFailure, Some(old), Some(new)) = (entry.kind, old.first(), new.first()) {
            self.additions.realign([old, new]);
        }
        self.additions.leave_out([&mut old, &mut new]);
        let agree = |index: &usize| match (old.get(*index), new.get(*index)) {
            (Some(old), Some(_)) if self.use_differs && old.get("mods").is_some() => true,
            (Some(old), Some(new)) => self.additions.agree(old, new, self.cast.is_changed()),
            _ => false,
        };
        if self.report.first_difference.is_none()
            && let Some(index) = (0..old.len().max(new.len())).find(|index| !agree(index))
        {
            self.report.first_difference = Some(Difference {
                line: self.reader.line,
                at: self.report.at,
                command: entry.command.as_ref().map(|command| parse(command.get())),
                recorded: old.get(index).cloned(),
                replayed: new.get(index).cloned(),
            });
        }
    }
}

fn parse(line: &str) -> Value {
    let mut value = serde_json::from_str(line).unwrap_or_default();
    bardo::internal::decode::tidy_numbers(&mut value);
    value
}
