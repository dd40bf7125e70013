//! Where a served world's time comes from.

use std::time::{Duration, Instant};

use bardo::{BadCommand, Code, Op, Refusal, World, WorldBuilder};

use crate::line::Line;

/// A world refuses a longer leap, which a real clock makes when the world has been idle for days.
const MAX_LEAP_MS: u64 = bardo::internal::MAX_TIME_STEP_MS;

#[derive(Clone, Copy, PartialEq)]
pub enum ClockKind {
    /// World time follows the machine's
    Real,
    /// World time moves only by a command's `at`: for lockstep games and tests
    Manual,
}

impl ClockKind {
    /// Readies a world to run on this clock.
    pub fn prepare(self, builder: WorldBuilder) -> WorldBuilder {
        if self == Self::Real { builder.real_time() } else { builder }
    }
}

pub enum Clock {
    /// World time goes on from where it stood when the host last stopped.
    Real {
        started: Instant,
        from_ms: u64,
        speed: f64,
    },
    Manual,
}

impl Clock {
    pub fn start(kind: ClockKind, world: &World) -> Self {
        match kind {
            ClockKind::Real => {
                Self::Real { started: Instant::now(), from_ms: world.now(), speed: 1.0 }
            }
            ClockKind::Manual => Self::Manual,
        }
    }

    pub fn is_manual(&self) -> bool {
        matches!(self, Self::Manual)
    }

    /// From now on, a real clock runs this many times as fast as the machine's. At 0 it stands.
    pub fn set_speed(&mut self, speed: f64, world: &World) {
        if !self.is_manual() {
            *self = Self::Real { from_ms: self.now(world), started: Instant::now(), speed };
        }
    }

    pub fn now(&self, world: &World) -> u64 {
        match self {
            Self::Real { started, from_ms, speed } => {
                let passed_ms = started.elapsed().mul_f64(*speed).as_millis() as u64;
                (from_ms + passed_ms).max(world.now())
            }
            Self::Manual => world.now(),
        }
    }

    /// How long it is until this world time, if the clock gets there by itself.
    pub fn until(&self, at: u64, world: &World) -> Option<Duration> {
        let Self::Real { speed, .. } = self else { return None };
        let left_ms = at.saturating_sub(self.now(world));
        Duration::try_from_secs_f64(left_ms as f64 / 1000.0 / speed).ok()
    }

    /// How long the world can be left alone, if not for ever.
    pub fn rest(&self, world: &World) -> Option<Duration> {
        self.until(world.next_deadline()?, world)
    }

    /// The present, once the world is within one leap of it.
    fn catch_up(&self, world: &mut World) -> u64 {
        let now = self.now(world);
        while now - world.now() > MAX_LEAP_MS {
            if world.is_busy() {
                world.flush();
            }
            if world.advance(world.now() + MAX_LEAP_MS).is_err() {
                break;
            }
        }
        now.min(world.now() + MAX_LEAP_MS)
    }

    /// Lets whatever is due happen. A world that is busy or failing catches up later.
    pub fn tick(&self, world: &mut World) {
        if !self.is_manual() {
            let now = self.catch_up(world);
            let _ = world.advance(now);
        }
    }

    /// Runs a line at the present time. It gets exactly one reply, in its turn.
    pub fn submit(&self, world: &mut World, line: Line) {
        let command = match line {
            Ok(command) => command,
            Err(bad) => return world.reject(bad),
        };
        if !self.is_manual() && command.at.is_some() {
            let mend = "this host has a real clock; leave out `at`, or serve with `--clock manual`";
            return world
                .reject(BadCommand::new(command.id, Refusal::new(Code::InvalidTime, mend)));
        }
        // In lockstep, the answer must not depend on how fast the disk is. And a game whose `hello`
        // got `busy` would hear new events without those that it missed.
        if (self.is_manual() || matches!(command.op, Op::Hello(_))) && world.is_busy() {
            world.flush();
        }
        let now = self.catch_up(world);
        world.submit(now, command);
    }
}

#[cfg(test)]
mod tests {
    use bardo::{Answer, Command, Config, command};

    use super::*;

    #[test]
    fn a_world_that_was_idle_for_days_catches_up_before_the_next_command() {
        let mut world = World::builder(Config::default()).open().unwrap();
        world.execute(0, command::Join::new("a"));
        let idle_ms = 6 * MAX_LEAP_MS + 1;
        let clock = Clock::Real { started: Instant::now(), from_ms: idle_ms, speed: 0.0 };
        assert_eq!(clock.now(&world), idle_ms, "a deadline days away would never come");
        for _retry in 0..2 {
            let give = Command::from(command::Give::new("a", "sword", 1)).key("once");
            clock.submit(&mut world, Ok(give));
            assert_eq!(world.now(), idle_ms);
        }
        let Ok(Answer::Player(player)) = world.peek(command::Player::new("a")) else { panic!() };
        assert_eq!(player.inventory[0].quantity, 1);
    }
}
