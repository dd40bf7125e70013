//! The JSON Lines protocol on standard input and output.

use std::{
    io::{self, BufRead, BufWriter, Read, Write},
    sync::mpsc::{self, RecvTimeoutError, SyncSender, TryRecvError},
    thread,
    time::Duration,
};

use anyhow::Result;
use bardo::{Command, MAX_LINE_BYTES, Step, WorldBuilder};
use bardo_runner::{
    clock::{Clock, ClockKind},
    line::{Line, admit_alone, too_late},
    mods::Loader,
    swaps::{Naming, Swaps, is_swap},
};

use crate::stopping::{Unstored, when_told_to_stop};

/// Past this many unread commands, or as many that wait for a compiler, the game's writes block.
const READ_AHEAD: usize = 64;

enum Input {
    Line(Box<Line>),
    /// The database has finished a write, or the compiler a mod.
    Wake,
    End,
    /// A signal. Whatever is read after it is not run.
    Stop,
}

pub fn serve(builder: WorldBuilder, clock: ClockKind, loader: Loader) -> Result<()> {
    let (sender, inputs) = mpsc::sync_channel(READ_AHEAD);
    let waker = sender.clone();
    // If the channel is full, the loop is about to look anyway.
    let wake = move || drop(waker.try_send(Input::Wake));
    let mut world = builder.on_stored(wake.clone()).open()?;
    let mut swaps = Swaps::new(loader, Naming::ListedOrPath, wake);
    let clock = Clock::start(clock, &world);
    let stopper = sender.clone();
    when_told_to_stop(move || drop(stopper.send(Input::Stop)))?;
    thread::spawn(move || read_lines(&sender));

    let mut out = BufWriter::new(io::stdout().lock());
    loop {
        // In lockstep, the order of steps must not depend on how fast the compiler is.
        while let Some((line, ())) =
            swaps.next(&mut world, clock.is_manual() || swaps.waiting() > READ_AHEAD)
        {
            clock.submit(&mut world, line);
        }
        while let Some(step) = world.poll() {
            write(&mut out, &step)?;
        }
        let input = match inputs.try_recv() {
            Err(TryRecvError::Empty) => {
                out.flush()?;
                inputs.recv_timeout(clock.rest(&world).unwrap_or(Duration::MAX))
            }
            waiting => waiting.or(Err(RecvTimeoutError::Disconnected)),
        };
        match input {
            Ok(Input::Line(line)) => match admit_alone(*line) {
                Ok(command) if is_swap(&command) => swaps.push(command, ()),
                line => clock.submit(&mut world, line),
            },
            Ok(Input::Wake) => {}
            Err(RecvTimeoutError::Timeout) => clock.tick(&mut world),
            Ok(Input::End) | Err(RecvTimeoutError::Disconnected) => break,
            Ok(Input::Stop) => {
                let compiling = swaps.abandon().into_iter();
                compiling.for_each(|(command, ())| world.reject(too_late(Ok(command))));
                break;
            }
        }
    }
    while let Some((line, ())) = swaps.next(&mut world, true) {
        clock.submit(&mut world, line);
    }
    clock.tick(&mut world);
    world.flush();
    let storage_error = world.storage_error();
    world.close().iter().try_for_each(|step| write(&mut out, step))?;
    out.flush()?;
    storage_error.map_or(Ok(()), |error| Err(Unstored(error).into()))
}

fn write(out: &mut impl Write, step: &Step) -> io::Result<()> {
    step.lines().try_for_each(|line| writeln!(out, "{line}"))
}

fn read_lines(sender: &SyncSender<Input>) {
    let (mut stdin, mut line) = (io::stdin().lock(), Vec::new());
    let most = MAX_LINE_BYTES as u64 + 2;
    while stdin.by_ref().take(most).read_until(b'\n', &mut line).is_ok_and(|read| read > 0) {
        let is_cut = line.len() as u64 == most && !line.ends_with(b"\n");
        let text = if is_cut { &line } else { line.trim_ascii() };
        if !text.is_empty() && sender.send(Input::Line(Command::parse(text).into())).is_err() {
            return;
        }
        if is_cut && stdin.skip_until(b'\n').is_err() {
            break;
        }
        line.clear();
    }
    let _ = sender.send(Input::End);
}
