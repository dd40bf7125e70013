//! A world on its own thread, as the async side holds it.

use std::{
    sync::{
        Arc, Mutex,
        atomic::Ordering::Relaxed,
        mpsc::{self, Sender},
    },
    thread::JoinHandle,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use axum::extract::ws::Utf8Bytes;
use bardo::{BadCommand, Command, Reply, WorldBuilder, internal::lock};
use bardo_runner::{
    clock::ClockKind,
    line::{Line, too_late},
    mods::Loader,
    players::Players,
    progress::{Condition, Status},
};
use futures_util::{Stream, StreamExt, stream};
use tokio::sync::{Semaphore, oneshot, watch};

use crate::{
    board::Sight,
    client::Client,
    driver::{self, Driver},
    input::{Asker, Input, Shared},
    problem::Problem,
    repeat::{Lost, Missed, Page},
    sending,
    stopping::Unstored,
};

/// A command takes one place in a world's queue, and one more for each `PLACE_BYTES`.
const QUEUE_PLACES: usize = 4096;
const PLACE_BYTES: usize = 4 << 10;

pub struct Hosted {
    pub name: String,
    pub(super) shared: Arc<Shared>,
    /// None once the world has been told to stop, so that nothing is queued behind that.
    inputs: Mutex<Option<Sender<Input>>>,
    room: Arc<Semaphore>,
    stopping: watch::Sender<bool>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Hosted {
    /// Opens the world and starts its thread.
    pub fn open(
        name: &str,
        builder: WorldBuilder,
        clock: ClockKind,
        loader: Loader,
        bots: Option<Box<dyn Players>>,
    ) -> Result<Self> {
        let span = tracing::info_span!("world", world = name);
        let ((sender, inputs), shared) = (mpsc::channel(), Arc::<Shared>::default());
        let waker = sender.clone();
        let wake = move || drop(waker.send(Input::Wake));
        let driver = span.in_scope(|| {
            let world = builder.on_stored(wake.clone()).open()?;
            anyhow::Ok(Driver::new(world, clock, loader, bots, wake, shared.clone()))
        })?;
        let thread = driver::thread()
            .spawn(move || span.in_scope(|| driver.run(inputs)))
            .context("cannot start a thread; raise the limit on processes")?;
        Ok(Self {
            name: name.into(),
            shared,
            inputs: Some(sender).into(),
            room: Semaphore::new(QUEUE_PLACES).into(),
            stopping: watch::Sender::new(false),
            thread: Some(thread).into(),
        })
    }

    /// Queues a client's line, of this many bytes, as soon as there is room.
    pub(super) async fn send(&self, client: &Arc<Client>, line: Line, bytes: usize) {
        let line = sending::admit(client.rights.admit(line), &self.name, &client.scope);
        let Some(ticket) = client.ticket(&line).await else { return };
        let room = self.room.clone().acquire_many_owned(1 + (bytes / PLACE_BYTES) as u32).await;
        let input = Input::Line(line.into(), Asker::Client(ticket), room.ok(), Instant::now());
        let Some(Input::Line(line, asker, room, _)) = self.tell(input) else { return };
        // Its refusal must not overtake the replies that still wait for the disk.
        drop((asker, room));
        client.is_answered().await;
        if let Some(ticket) = client.ticket(&line).await {
            let BadCommand { id, refusal, .. } = too_late(*line);
            ticket.answer(&Reply::new(id, Err(refusal)));
        }
    }

    /// Runs the host's own command, and blocks until its reply.
    pub fn execute(&self, command: impl Into<Command>) -> Result<()> {
        let (sender, reply) = mpsc::channel();
        self.tell(Input::Line(
            Ok(command.into()).into(),
            Asker::Host(sender),
            None,
            Instant::now(),
        ));
        let reply = reply.recv().context("the world has stopped")?;
        reply.result.map(drop).map_err(|refusal| anyhow::Error::msg(refusal.message))
    }

    /// Runs the host's own command. None if the world stops with no reply.
    pub(super) async fn ask(&self, command: Command) -> Option<Reply> {
        let (sender, reply) = oneshot::channel();
        let line = Box::new(Ok(command));
        if let Some(Input::Line(line, ..)) =
            self.tell(Input::Line(line, Asker::Task(sender), None, Instant::now()))
        {
            let BadCommand { id, refusal, .. } = too_late(*line);
            return Some(Reply::new(id, Err(refusal)));
        }
        reply.await.ok()
    }

    /// What `look` makes of the world, on the world's own thread.
    pub(super) async fn look<T: Send + 'static>(
        &self,
        look: impl FnOnce(Sight) -> T + Send + 'static,
    ) -> Result<T, Problem> {
        let (sender, seen) = oneshot::channel();
        self.tell(Input::Look(Box::new(move |sight| {
            // Pages that gave up on a world that hung must not hold it up once it goes on.
            if !sender.is_closed() {
                let _ = sender.send(look(sight));
            }
        })));
        seen.await.map_err(|_| Problem::busy("the world has stopped"))
    }

    /// None if the world has stopped, or no longer keeps those events.
    pub(super) async fn page(&self, missed: Missed) -> Option<Page> {
        let (sender, page) = oneshot::channel();
        self.tell(Input::Page(missed, sender));
        page.await.ok()?
    }

    pub fn set_speed(&self, speed: f64) {
        self.tell(Input::Speed(speed));
    }

    pub fn queued_places(&self) -> usize {
        QUEUE_PLACES - self.room.available_permits()
    }

    /// Never waits for the world's thread. A wait of over `patience` is a stall.
    pub(super) fn condition(&self, patience: Duration) -> Condition {
        if lock(&self.thread).as_ref().is_none_or(JoinHandle::is_finished) {
            return Condition { status: Status::Stopped, why: Some("it has stopped".into()) };
        }
        lock(&self.shared.progress).condition(patience)
    }

    pub(super) fn has_ended(&self) -> bool {
        self.shared.has_ended.load(Relaxed)
    }

    /// For a world that has stopped, why not all of it could be stored.
    pub(super) fn unstored(&self) -> Option<Unstored> {
        let error = lock(&self.shared.progress).storage_error.clone()?;
        Some(Unstored(format!("world `{}`: {error}", self.name)))
    }

    /// Takes no more commands. Those in the queue run, until `deadline`.
    pub fn stop(&self, deadline: Instant) {
        let _ = self.shared.drain_deadline.set(deadline);
        let _ = lock(&self.inputs).take().map(|inputs| inputs.send(Input::Stop));
        self.stopping.send_replace(true);
    }

    pub(super) fn is_stopping(&self) -> bool {
        self.shared.drain_deadline.get().is_some()
    }

    /// Ends when the world is told to stop.
    pub async fn stops(&self) {
        let _ = self.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }

    /// Waits until a stopped world has stored everything and let go of its file.
    pub fn join(&self) {
        let thread = lock(&self.thread).take();
        let _ = thread.map(JoinHandle::join);
    }

    /// Gives the input back if the world takes no more.
    fn tell(&self, input: Input) -> Option<Input> {
        match &*lock(&self.inputs) {
            Some(inputs) => inputs.send(input).err().map(|error| error.0),
            None => Some(input),
        }
    }
}

impl Page {
    /// Its lines, then those of the pages after it. An error is the last item.
    pub fn all_lines(self, world: Arc<Hosted>) -> impl Stream<Item = Result<Utf8Bytes, Lost>> {
        let later = stream::unfold((self.rest, world), |(rest, world)| async move {
            Some(match world.page(rest?).await {
                Some(page) => (page.lines.into_iter().map(Ok).collect(), (page.rest, world)),
                None => (vec![Err(Lost)], (None, world)),
            })
        });
        stream::iter(self.lines).map(Ok).chain(later.flat_map(stream::iter))
    }
}
