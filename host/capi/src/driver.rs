//! A world's own thread. Mods run there, so they cost the game no frame time and no stack.

use std::{sync::Arc, time::Duration};

use bardo::{Command, Runtime, World};
use bardo_runner::{
    clock::Clock,
    line::admit_alone,
    swaps::{Naming, Swaps, is_swap},
};

use crate::{
    options::Options,
    queues::{Input, Queues},
    status::{Failure, Status},
};

/// Past this many commands that wait for a compiler, the others wait too.
const MAX_SWAPS: usize = 64;

pub(crate) struct Driver {
    world: World,
    clock: Clock,
    swaps: Swaps<()>,
    queues: Arc<Queues>,
    /// While this lives, other worlds share its compiled code.
    _runtime: Arc<Runtime>,
}

impl Driver {
    pub fn open(options: &[u8], queues: Arc<Queues>) -> Result<Self, Failure> {
        let options = Options::parse(options)?;
        let waker = queues.clone();
        let wake = move || waker.wake();
        let open = || {
            let runtime = options.runtime()?;
            let (builder, loader) = options.plan(&runtime)?;
            let world = builder.on_stored(wake.clone()).open()?;
            let clock = Clock::start(options.clock(), &world);
            let swaps = Swaps::new(loader, Naming::ListedOrPath, wake);
            anyhow::Ok(Self { world, clock, swaps, queues, _runtime: runtime })
        };
        open().map_err(|error| Failure::new(Status::OpenFailed, format!("{error:#}")))
    }

    pub fn run(mut self) -> Result<(), Failure> {
        loop {
            // In lockstep, the order of steps must not depend on how fast the compiler is.
            self.finish_swaps(self.clock.is_manual() || self.swaps.waiting() > MAX_SWAPS);
            // The game then finds the queue full, which is easier to handle than a `busy` reply.
            if self.world.is_busy() {
                self.world.flush();
            }
            while let Some(step) = self.world.poll() {
                self.queues.hand_out(&step);
            }
            match self.queues.next_input(self.clock.rest(&self.world).unwrap_or(Duration::MAX)) {
                Input::Command(text) => match admit_alone(Command::parse(text)) {
                    Ok(command) if is_swap(&command) => self.swaps.push(command, ()),
                    line => self.clock.submit(&mut self.world, line),
                },
                Input::Wake => {}
                Input::Due => self.clock.tick(&mut self.world),
                Input::Stop => return self.close(),
            }
        }
    }

    fn finish_swaps(&mut self, wait: bool) {
        while let Some((line, ())) = self.swaps.next(&mut self.world, wait) {
            self.clock.submit(&mut self.world, line);
        }
    }

    fn close(mut self) -> Result<(), Failure> {
        self.finish_swaps(true);
        self.clock.tick(&mut self.world);
        self.world.flush();
        let storage_error = self.world.storage_error();
        self.world.close().iter().for_each(|step| self.queues.hand_out(step));
        storage_error.map_or(Ok(()), |error| {
            let message = format!("the database took no writes as the world closed: {error}");
            Err(Failure::new(Status::StorageFailed, message))
        })
    }
}
