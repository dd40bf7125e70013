//! One world: the core, its mods and its database, behind submit and poll.

mod builder;
mod commit;
#[cfg(feature = "hooks")]
mod hooks;
mod observer;
mod outbox;
#[cfg(feature = "sqlite")]
mod snapshot;

use bardo_core::engine::{Engine, MAX_TIME_STEP_MS};
pub use builder::WorldBuilder;
use commit::Committer;
pub use observer::{Cause, Observer, Opening};
use outbox::{Outbox, Outgoing};

use crate::{BadCommand, Command, Config, Error, Gamemode, Op, Refusal, Reply, Step, Text};

/// Looks at a world straight after each step, which has no command if only time moved.
type AfterStep = Box<dyn FnMut(&mut World, Option<&Command>, &Step) + Send>;

/// A running world. It is `Send`, has no thread of its own but a database's writer, and works
/// inside or outside an async runtime. Mods run on the caller's thread, and may use 512 KiB of its
/// stack.
pub struct World {
    engine: Engine,
    /// None without a database: steps are then final at once.
    committer: Option<Committer>,
    outbox: Outbox,
    /// The latest time that the caller has given, which a world that cannot store does not follow.
    caller_now: u64,
    after_step: Option<AfterStep>,
}

impl World {
    /// Starts describing a world.
    pub fn builder(config: Config) -> WorldBuilder {
        WorldBuilder::new(config)
    }

    /// Moves time to `now` (or the command's `at`) and runs the command, without waiting for the
    /// disk. Its step comes out of [`Self::poll`].
    #[inline]
    pub fn submit(&mut self, now: u64, command: impl Into<Command>) {
        self.submit_command(now, &command.into());
    }

    fn submit_command(&mut self, now: u64, command: &Command) {
        let since = match &command.op {
            Op::Hello(hello) => hello.since,
            _ => None,
        };
        let observed = self.outbox.observer.is_some();
        let mut cause =
            observed.then(|| Box::new(Cause::Command { now, command: command.clone() }));
        let step = match self.admit(now) {
            Ok(()) => self.run(now, command),
            Err(_) if command.op.is_query() && self.is_failing() && !self.has_ended() => {
                reply_only(Reply::new(command.id.clone(), self.engine.query(&command.op)))
            }
            Err(refusal) => {
                cause = observed.then(|| Cause::Rejection.into());
                reply_only(Reply::new(command.id.clone(), Err(refusal)))
            }
        };
        self.send(Outgoing { step, since, cause });
    }

    /// Answers a line that is no command, in its turn.
    pub fn reject(&mut self, bad: BadCommand) {
        let step = reply_only(Reply::new(bad.id, Err(bad.refusal)));
        self.send(self.outbox.caused(step, || Cause::Rejection));
    }

    /// Moves time to `now` with no command. If anything happens, [`Self::poll`] gives a step with
    /// no reply.
    #[inline]
    pub fn advance(&mut self, now: u64) -> Result<(), Refusal> {
        self.admit(now)?;
        let step = self.engine.advance(now)?;
        self.look_back(None, &step);
        self.send(self.outbox.caused(step, || Cause::Advance { now }));
        Ok(())
    }

    /// The next step that is durable, in order. Never waits.
    #[inline]
    pub fn poll(&mut self) -> Option<Step> {
        if self.outbox.ready.is_empty() {
            self.pump(false);
        }
        self.outbox.ready.pop_front()
    }

    /// When to call [`Self::advance`] and [`Self::poll`] next, if no command comes first. Time
    /// moves at most 24 hours at once, so advance a world at least that often even if this is none.
    pub fn next_deadline(&self) -> Option<u64> {
        let look_again = |ms| self.caller_now.max(self.now()) + ms;
        let disk = self.committer.as_ref().and_then(Committer::look_again_in_ms).map(look_again);
        let accepts = !self.is_busy() && !self.is_failing();
        let due = self.engine.next_deadline().map(|at| at.min(self.now() + MAX_TIME_STEP_MS));
        disk.into_iter().chain(due.filter(|_| accepts)).min()
    }

    /// Submits a command and waits for its step, for tests and tools. The events of unpolled steps
    /// with no reply, such as the mods' start, come first.
    #[inline]
    pub fn execute(&mut self, now: u64, command: impl Into<Command>) -> Step {
        self.execute_command(now, &command.into())
    }

    fn execute_command(&mut self, now: u64, command: &Command) -> Step {
        let may_repeat_events = matches!(command.op, Op::Hello(_));
        if self.committer.is_none() && self.outbox.is_bare() && !may_repeat_events {
            let step = self.run(now, command);
            self.outbox.note(&step.events);
            return step;
        }
        self.submit_command(now, command);
        self.flush();
        self.outbox.take_latest_reply()
    }

    /// Waits until every submitted step can be polled, stored or not.
    pub fn flush(&mut self) {
        self.pump(true);
    }

    /// World time.
    pub fn now(&self) -> u64 {
        self.engine.state().now()
    }

    /// The config that the world was opened with.
    pub fn config(&self) -> &Config {
        self.engine.state().config()
    }

    /// Whether so much waits for the disk that a command would get `busy`.
    pub fn is_busy(&self) -> bool {
        self.committer.as_ref().is_some_and(|committer| committer.is_full(&self.engine))
    }

    /// Whether the database has failed, so that changes are refused until it heals.
    pub fn is_failing(&self) -> bool {
        self.committer.as_ref().is_some_and(Committer::is_failing)
    }

    /// Answers a command that only reads, at once and out of turn. The answer may show steps that
    /// are not durable yet, so it is for dashboards; a game should [`Self::submit`].
    pub fn peek(&self, query: impl Into<Op>) -> Result<crate::Answer, Refusal> {
        self.engine.query(&query.into())
    }

    /// The names of the worlds that `send-player` has sent someone to who has not arrived yet. Each
    /// needs a [`Courier`](crate::Courier).
    pub fn destinations(&self) -> Vec<Text> {
        self.engine.state().destinations().into_iter().collect()
    }

    /// Makes `gamemode` what the next `load` or `reload` of its name starts, after checking it
    /// against the config. Compile it on another thread, and the running mod serves meanwhile.
    pub fn offer(&mut self, gamemode: &Gamemode) -> Result<(), Error> {
        self.engine.offer(gamemode.setup(self.config())?);
        self.send(
            self.outbox.caused(Step::default(), || Cause::Offer { gamemode: gamemode.clone() }),
        );
        Ok(())
    }

    /// Stores what is left, positions and idle time too, and returns the steps that were not
    /// polled. Dropping a world with a file does the same.
    pub fn close(mut self) -> Vec<Step> {
        if let Some(mut committer) = self.committer.take() {
            committer.close(&mut self.engine, &mut self.outbox);
        }
        self.outbox.ready.drain(..).collect()
    }

    #[inline]
    fn run(&mut self, now: u64, command: &Command) -> Step {
        let step = self.engine.step(now, command);
        self.look_back(Some(command), &step);
        step
    }

    #[inline]
    fn look_back(&mut self, command: Option<&Command>, step: &Step) {
        if let Some(mut after_step) = self.after_step.take() {
            after_step(self, command, step);
            self.after_step = Some(after_step);
        }
    }

    #[inline]
    fn admit(&mut self, now: u64) -> Result<(), Refusal> {
        let Some(committer) = &mut self.committer else { return Ok(()) };
        self.caller_now = now.min(u64::MAX / 2);
        committer.pump(&mut self.engine, &mut self.outbox, false);
        committer.admit(&self.engine)
    }

    #[inline]
    fn send(&mut self, outgoing: Outgoing) {
        match &mut self.committer {
            Some(committer) => committer.queue(outgoing, &mut self.engine, &mut self.outbox),
            None => self.outbox.release(outgoing),
        }
    }

    #[inline]
    fn pump(&mut self, wait: bool) {
        if let Some(committer) = &mut self.committer {
            committer.pump(&mut self.engine, &mut self.outbox, wait);
        }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if let Some(committer) = self.committer.as_mut().filter(|c| c.closes_on_drop()) {
            committer.close(&mut self.engine, &mut self.outbox);
        }
    }
}

fn reply_only(reply: Reply) -> Step {
    let mut step = Step::default();
    step.reply = Some(reply);
    step
}
