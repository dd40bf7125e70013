//! What passes between the game's threads and a world's. Both ways have a bound, and a game that
//! does not poll holds the world up: no line is dropped.

use std::{
    collections::VecDeque,
    ffi::CString,
    sync::{Condvar, Mutex, PoisonError},
    time::Duration,
};

use bardo::{Step, internal::lock};

use crate::status::{Failure, Status};

const MAX_COMMANDS: usize = 4096;
/// Each way.
const MAX_BYTES: usize = 16 << 20;

pub(crate) enum Input {
    Command(Vec<u8>),
    /// The database has finished a write, or the compiler a mod.
    Wake,
    /// The time to rest is over.
    Due,
    Stop,
}

#[derive(Default)]
struct State {
    commands: VecDeque<Vec<u8>>,
    command_bytes: usize,
    lines: VecDeque<CString>,
    line_bytes: usize,
    is_woken: bool,
    is_stopping: bool,
    is_abandoned: bool,
    end: Option<Result<(), Failure>>,
}

#[derive(Default)]
pub(crate) struct Queues {
    state: Mutex<State>,
    for_world: Condvar,
    for_game: Condvar,
}

/// The game's side.
impl Queues {
    pub fn submit(&self, command: Vec<u8>) -> Result<(), Failure> {
        let mut state = lock(&self.state);
        state.end.clone().transpose()?;
        if state.is_stopping {
            return Err(Failure::new(Status::Stopped, "the world was stopped; open it again"));
        }
        if state.commands.len() >= MAX_COMMANDS || state.command_bytes >= MAX_BYTES {
            let message = "the world's queue is full; poll, then submit this command again";
            return Err(Failure::new(Status::Busy, message));
        }
        state.command_bytes += command.len();
        state.commands.push_back(command);
        self.for_world.notify_one();
        Ok(())
    }

    pub fn poll(&self, wait: Duration, take: impl FnOnce(CString)) -> Result<Status, Failure> {
        let is_empty = |state: &mut State| state.lines.is_empty() && state.end.is_none();
        let waited = self.for_game.wait_timeout_while(lock(&self.state), wait, is_empty);
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let Some(line) = state.lines.pop_front() else {
            return state.end.clone().map_or(Ok(Status::Empty), |end| end.map(|()| Status::Ended));
        };
        if state.line_bytes >= MAX_BYTES {
            self.for_world.notify_one();
        }
        state.line_bytes -= line.count_bytes();
        take(line);
        Ok(Status::Ok)
    }

    pub fn stop(&self) {
        lock(&self.state).is_stopping = true;
        self.for_world.notify_one();
    }

    /// Stops, and keeps no more lines, since nobody will poll.
    pub fn abandon(&self) {
        let mut state = lock(&self.state);
        state.lines.clear();
        (state.line_bytes, state.is_stopping, state.is_abandoned) = (0, true, true);
        self.for_world.notify_one();
    }

    pub fn failure(&self) -> Option<Failure> {
        lock(&self.state).end.clone()?.err()
    }
}

/// The world's side.
impl Queues {
    pub fn wake(&self) {
        lock(&self.state).is_woken = true;
        self.for_world.notify_one();
    }

    pub fn next_input(&self, rest: Duration) -> Input {
        let is_idle = |it: &mut State| it.commands.is_empty() && !it.is_woken && !it.is_stopping;
        let waited = self.for_world.wait_timeout_while(lock(&self.state), rest, is_idle);
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let is_woken = std::mem::take(&mut state.is_woken);
        match state.commands.pop_front() {
            Some(command) => {
                state.command_bytes -= command.len();
                Input::Command(command)
            }
            None if state.is_stopping => Input::Stop,
            None if is_woken => Input::Wake,
            None => Input::Due,
        }
    }

    /// Waits for room.
    pub fn hand_out(&self, step: &Step) {
        // JSON writes a NUL as an escape, so every line converts.
        for line in step.lines().flat_map(CString::new) {
            let is_full = |state: &mut State| state.line_bytes >= MAX_BYTES;
            let waited = self.for_world.wait_while(lock(&self.state), is_full);
            let mut state = waited.unwrap_or_else(PoisonError::into_inner);
            if state.is_abandoned {
                return;
            }
            state.line_bytes += line.count_bytes();
            state.lines.push_back(line);
            self.for_game.notify_one();
        }
    }

    pub fn end(&self, end: Result<(), Failure>) {
        lock(&self.state).end = Some(end);
        self.for_game.notify_all();
    }
}
