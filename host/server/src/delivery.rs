//! Where a durable step goes: its events to everyone who follows, its reply to whoever asked.

use std::{
    collections::VecDeque,
    sync::{Arc, Weak, atomic::Ordering::Relaxed},
    time::Instant,
};

use bardo::{Answer, Code, Event, Op, Reply, Step, Text, World, command, internal::lock};
use bardo_runner::{line::Line, players::Players};

use crate::{
    board::Board,
    client::{Client, Output},
    held::Held,
    input::{Asker, Shared},
    lines::to_line,
    log::Log,
    repeat::Missed,
};

struct Unanswered {
    asker: Asker,
    ran_at: Instant,
    /// For a `load`, `unload` or `reload`, its op and its mod.
    swap: Option<(&'static str, Text)>,
    /// For a `hello`, the `seq` after which to repeat events.
    since: Option<u64>,
    /// For a `send-player`, the player.
    traveller: Option<Text>,
}

fn is_in_transit(reply: &Reply) -> bool {
    reply.result.as_ref().is_err_and(|refusal| refusal.code == Code::InTransit)
}

pub struct Delivery {
    pub board: Board,
    pub bots: Option<Box<dyn Players>>,
    pub held: Held,
    /// Replies leave a world in the order of their commands.
    unanswered: VecDeque<Unanswered>,
    next_swap: Option<(&'static str, Text)>,
    followers: Vec<Weak<Client>>,
    /// The latest event that has gone out.
    last_seq: u64,
    log: Log,
    shared: Arc<Shared>,
}

impl Delivery {
    /// Takes the world's first step, that of its mods' start.
    pub fn new(world: &mut World, bots: Option<Box<dyn Players>>, shared: Arc<Shared>) -> Self {
        world.flush();
        let opening: Vec<_> = std::iter::from_fn(|| world.poll()).collect();
        let mut delivery = Self {
            board: Board::new(world, &opening),
            bots,
            held: Held::default(),
            unanswered: VecDeque::new(),
            next_swap: None,
            followers: Vec::new(),
            last_seq: 0,
            log: Log::default(),
            shared,
        };
        opening.into_iter().for_each(|step| delivery.hand_out(step, Some(world)));
        if let Ok(Answer::Hello { seq, .. }) = world.peek(command::Hello::new()) {
            delivery.last_seq = seq;
        }
        delivery
    }

    /// Notes that the line which is submitted next changes the mods.
    pub fn expect_swap(&mut self, line: &Line) {
        self.next_swap = Some(match line.as_ref().map(|command| &command.op) {
            Ok(Op::Load(load)) => ("load", load.r#mod.clone()),
            Ok(Op::Unload(unload)) => ("unload", unload.r#mod.clone()),
            Ok(Op::Reload(reload)) => ("reload", reload.r#mod.clone()),
            _ => ("compile", Text::default()),
        });
    }

    /// Notes a line that began to run at `started`, and has just run.
    pub fn expect_reply(
        &mut self,
        asker: Asker,
        started: Instant,
        since: Option<u64>,
        traveller: Option<Text>,
    ) {
        let ran_at = Instant::now();
        lock(&self.shared.stats).step.record(ran_at - started);
        self.unanswered.push_back(Unanswered {
            asker,
            ran_at,
            swap: self.next_swap.take(),
            since,
            traveller,
        });
    }

    /// `world` is None once it has closed, and nobody looks at the console.
    pub fn hand_out(&mut self, mut step: Step, world: Option<&World>) {
        let seq_before = self.last_seq;
        self.last_seq = step.events.last().map_or(self.last_seq, |event| event.seq);
        let asked = step.reply.as_ref().and_then(|_| self.unanswered.pop_front());
        lock(&self.shared.stats).count(&step, asked.as_ref().map(|asked| asked.ran_at.elapsed()));
        if let Some(Unanswered { swap: Some((_, name)), .. }) = &asked
            && step.reply.as_ref().is_some_and(|reply| reply.result.is_ok())
        {
            self.board.note_swap(name.clone());
        }
        for event in &step.events {
            self.log.event(event);
            self.held.note(event);
            world.inspect(|world| self.board.note(event, world));
        }
        // A bot must not take a client's reply for its own.
        let is_for_bot = matches!(asked, Some(Unanswered { asker: Asker::Bot, .. }));
        let reply = step.reply.take_if(|_| !is_for_bot);
        self.bots.iter_mut().for_each(|bots| bots.observe(&step));

        let Some((Unanswered { asker, swap, since, traveller, .. }, mut reply)) = asked.zip(reply)
        else {
            return self.broadcast(&step.events, None);
        };
        swap.inspect(|(op, name)| self.log.swap(format!("{op} {name}").trim_end(), &reply));
        let client = match &asker {
            Asker::Client(ticket) => Some(&ticket.client),
            _ => None,
        };
        if let Some(client) = client {
            let missed = since.map(|since| {
                Missed::new(since, seq_before, client.rights, client.max_backlog_bytes)
            });
            self.catch_up(client, missed, &mut reply, world);
        }
        self.broadcast(&step.events, client.filter(|client| !client.is_following.load(Relaxed)));
        let traveller = traveller.filter(|_| is_in_transit(&reply));
        if traveller.is_some() {
            self.shared.departures.notify_one();
        }
        self.held.answer(asker, reply, traveller);
    }

    /// A client follows from its first accepted command, so what a `hello` repeats comes before
    /// anything new.
    fn catch_up(
        &mut self,
        client: &Arc<Client>,
        missed: Option<Missed>,
        reply: &mut Reply,
        world: Option<&World>,
    ) {
        client.drop_if_behind();
        if let (Some(missed), Ok(Answer::Hello { resync, .. })) = (missed, &mut reply.result) {
            match world.and_then(|world| missed.page(world)) {
                Some(page) if page.lines.is_empty() && page.rest.is_none() => {}
                Some(page) => client.send(Output::Missed(page)),
                None => *resync = true,
            }
        }
        let is_accepted = reply.result.is_ok() || is_in_transit(reply);
        if is_accepted && client.wants_to_follow.swap(false, Relaxed) {
            client.is_following.store(true, Relaxed);
            self.followers.retain(|follower| follower.strong_count() > 0);
            self.followers.push(Arc::downgrade(client));
        }
    }

    fn broadcast(&self, events: &[Event], also: Option<&Arc<Client>>) {
        if events.is_empty() {
            return;
        }
        let followers = self.followers.iter().filter_map(Weak::upgrade);
        let clients: Vec<_> = followers.chain(also.cloned()).collect();
        clients.iter().for_each(|client| client.drop_if_behind());
        let lines: Vec<_> = events.iter().filter(|_| !clients.is_empty()).map(to_line).collect();
        for client in clients {
            let seen = events.iter().zip(&lines).filter(|(event, _)| client.rights.may_see(event));
            let mut seen = seen.peekable();
            while let Some((_, line)) = seen.next() {
                client.send(Output::Event { line: line.clone(), is_last: seen.peek().is_none() });
            }
        }
    }
}
