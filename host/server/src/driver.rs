//! A world's own thread: it takes commands, keeps time, and hands out what is durable.

use std::{
    sync::{
        Arc,
        atomic::Ordering::Relaxed,
        mpsc::{Receiver, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use bardo::{Answer, Command, Op, World, command, internal::lock};
use bardo_runner::{
    clock::{Clock, ClockKind},
    line::{Line, too_late},
    mods::Loader,
    players::Players,
    priority::{self, Appetite, Meter, Rank},
    swaps::{Naming, Swaps, is_swap},
};

use crate::{
    board::Sight,
    delivery::Delivery,
    input::{Asker, Input, Shared},
};

/// A mod may use 512 KiB of it, with the host's frames above and below.
const STACK_BYTES: usize = 4 << 20;
/// Commands that have piled up are run together for this long, before replies go out.
const BURST: Duration = Duration::from_micros(500);

pub fn thread() -> thread::Builder {
    thread::Builder::new().name("bardo-world".into()).stack_size(STACK_BYTES)
}

pub struct Driver {
    world: World,
    clock: Clock,
    swaps: Swaps<Asker>,
    delivery: Delivery,
    shared: Arc<Shared>,
    appetite: Appetite,
    /// The world time at which the bots, if there are any, act next.
    bots_due_at: u64,
    is_stopped: bool,
}

impl Driver {
    pub fn new(
        mut world: World,
        clock: ClockKind,
        loader: Loader,
        bots: Option<Box<dyn Players>>,
        wake: impl Fn() + Send + Sync + 'static,
        shared: Arc<Shared>,
    ) -> Self {
        let mut driver = Self {
            delivery: Delivery::new(&mut world, bots, shared.clone()),
            clock: Clock::start(clock, &world),
            swaps: Swaps::new(loader, Naming::Listed, wake),
            world,
            shared,
            appetite: Appetite::default(),
            bots_due_at: 0,
            is_stopped: false,
        };
        driver.publish_stats();
        driver
    }

    pub fn run(mut self, mut inputs: Receiver<Input>) {
        while !self.is_stopped {
            self.turn(&inputs);
            let rank = self.appetite.rank();
            if rank != Rank::Normal && !self.is_stopped {
                let (driver, inputs) = (&mut self, &mut inputs);
                priority::run_at(rank, thread(), move || {
                    while !driver.is_stopped && driver.appetite.rank() == rank {
                        driver.turn(inputs);
                    }
                });
            }
        }
        for (command, asker) in self.swaps.abandon() {
            self.submit(Err(too_late(Ok(command))), asker);
        }
        self.clock.tick(&mut self.world);
        self.world.flush();
        self.hand_out();
        self.shared.has_departures.store(!self.world.destinations().is_empty(), Relaxed);
        self.world.close().into_iter().for_each(|step| self.delivery.hand_out(step, None));
    }

    fn turn(&mut self, inputs: &Receiver<Input>) {
        let bots_rest =
            self.delivery.bots.as_ref().and(self.clock.until(self.bots_due_at, &self.world));
        let rests = [
            self.clock.rest(&self.world),
            bots_rest,
            self.appetite.time_to_recover(),
            self.delivery.held.rest(),
        ];
        let rest = rests.into_iter().flatten().min().unwrap_or(Duration::MAX);
        let input = inputs.try_recv().or_else(|_| {
            lock(&self.shared.progress).queued_since = None;
            inputs.recv_timeout(rest)
        });
        let started = Instant::now();
        lock(&self.shared.progress).working_since = Some(started);
        match input {
            Ok(first) => {
                let more = || (started.elapsed() < BURST).then(|| inputs.try_recv().ok()).flatten();
                std::iter::once(first).chain(std::iter::from_fn(more)).for_each(|i| self.take(i));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => self.is_stopped = true,
        }
        self.finish_swaps();
        self.play_bots();
        if self.clock.rest(&self.world) == Some(Duration::ZERO) {
            self.clock.tick(&mut self.world);
        }
        // First, so that whoever has a reply finds it counted.
        self.publish_stats();
        self.hand_out();
        lock(&self.shared.progress).working_since = None;
        thread::sleep(self.appetite.rest_after(started.elapsed()));
    }

    fn hand_out(&mut self) {
        let steps: Vec<_> = std::iter::from_fn(|| self.world.poll()).collect();
        // First, so that whoever is told `storage-failed` finds the health check failing.
        let mut progress = lock(&self.shared.progress);
        progress.writing_since = self.world.writing_since();
        progress.storage_error = self.world.storage_error();
        drop(progress);
        self.shared.has_ended.store(self.world.has_ended(), Relaxed);
        steps.into_iter().for_each(|step| self.delivery.hand_out(step, Some(&self.world)));
        self.delivery.held.release();
    }

    fn take(&mut self, input: Input) {
        let is_too_late = self.shared.drain_deadline.get().is_some_and(|at| *at < Instant::now());
        if let Input::Line(.., queued_at) = &input {
            lock(&self.shared.progress).queued_since = Some(*queued_at);
        }
        match input {
            Input::Page(missed, link) => drop(link.send(missed.page(&self.world))),
            Input::Line(line, asker, _room, _) => match *line {
                line if is_too_late => self.submit(Err(too_late(line)), asker),
                Ok(command) if is_swap(&command) => {
                    self.swaps.push(command, asker);
                    self.finish_swaps();
                }
                line => self.submit(line, asker),
            },
            Input::Look(look) => {
                let now = self.clock.now(&self.world);
                look(Sight { world: &self.world, board: &mut self.delivery.board, now });
            }
            Input::Speed(speed) => self.clock.set_speed(speed, &self.world),
            Input::Wake => {}
            Input::Stop => self.is_stopped = true,
        }
    }

    fn submit(&mut self, mut line: Line, asker: Asker) {
        // The world would copy all that the client has missed. It gets that in pages instead.
        let since = match &mut line {
            Ok(Command { op: Op::Hello(hello), .. }) => hello.since.take(),
            _ => None,
        };
        let traveller = match &line {
            Ok(Command { op: Op::SendPlayer(send), .. }) => Some(send.player.clone()),
            _ => None,
        };
        let started = Instant::now();
        self.clock.submit(&mut self.world, line);
        self.delivery.expect_reply(asker, started, since, traveller);
    }

    fn finish_swaps(&mut self) {
        // In lockstep, the order of steps must not depend on how fast the compiler is.
        while let Some((line, asker)) = self.swaps.next(&mut self.world, self.clock.is_manual()) {
            self.delivery.expect_swap(&line);
            self.submit(line, asker);
        }
    }

    /// Bots that cannot keep up with the clock skip ticks.
    fn play_bots(&mut self) {
        let Some(bots) = &mut self.delivery.bots else { return };
        let now = self.clock.now(&self.world);
        if now >= self.bots_due_at {
            self.bots_due_at = now + bots.tick_ms();
            bots.commands(now).into_iter().for_each(|command| self.submit(Ok(command), Asker::Bot));
        }
    }

    fn publish_stats(&mut self) {
        let Ok(Answer::Mods { mods, .. }) = self.world.peek(command::Mods::new()) else { return };
        self.appetite.record(Instant::now(), Meter::read(&mods));
        let mut stats = lock(&self.shared.stats);
        (stats.mods, stats.is_deprioritised) = (mods, self.appetite.rank() != Rank::Normal);
    }
}
