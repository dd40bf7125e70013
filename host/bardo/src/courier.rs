//! Carrying players from one world to another, with no I/O of its own.

use crate::{
    Answer, Code, Command, Refusal, Text,
    command::RunErrand,
    errands::{Errand, Report, Verdict},
};

/// One of a courier's two worlds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    /// The world that ran `send-player`.
    Source,
    /// The world that its `to` names.
    Destination,
}

/// Why a courier's command has no reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unanswered {
    /// No world has that name, not even a closed one. The players come back.
    NoSuchWorld,
    /// It certainly did not run, and never will.
    NotRun,
    /// It may have run, or may yet.
    Unknown,
}

/// Carries everyone whom `send-player` has sent from one world to another. `bardo serve --listen`
/// runs its own. A game that embeds several worlds makes one for each of
/// [`World::destinations`](crate::World::destinations), after a `send-player` and when a world opens.
///
/// It holds nothing that matters: after a crash, a new one goes on. Send each command once.
///
/// ```
/// use bardo::{Config, Courier, Party, World, command};
///
/// let open = || World::builder(Config::default()).open();
/// let (mut lobby, mut arena) = (open()?, open()?);
/// lobby.execute(0, command::Join::new("ada"));
/// lobby.execute(0, command::SendPlayer::new("ada", "arena"));
///
/// let mut courier = Courier::new("lobby", "arena");
/// while let Some((party, command)) = courier.command() {
///     let world = if party == Party::Source { &mut lobby } else { &mut arena };
///     let step = world.execute(0, command); // Its events are for the game.
///     courier.hear(step.reply.unwrap().result);
/// }
/// assert!(arena.peek(command::Player::new("ada")).is_ok());
/// # Ok::<(), bardo::Error>(())
/// ```
#[derive(Debug)]
pub struct Courier {
    from: Text,
    to: Text,
    /// Those whom this round is about.
    players: Vec<Text>,
    /// None once nobody is left.
    errand: Option<Errand>,
}

impl Courier {
    /// Between the worlds of these names.
    pub fn new(from: impl Into<Text>, to: impl Into<Text>) -> Self {
        let (from, to) = (from.into(), to.into());
        Self { from, errand: Some(Errand::List { to: to.clone() }), to, players: Vec::new() }
    }

    /// What to send next, and where. None once nobody is on their way.
    pub fn command(&self) -> Option<(Party, Command)> {
        let errand = self.errand.clone()?;
        let party = match errand {
            Errand::Greet { .. } | Errand::Receive { .. } => Party::Destination,
            _ => Party::Source,
        };
        Some((party, RunErrand::new(errand).into()))
    }

    /// Takes the reply to [`Self::command`]. Returns whether that went well: if not, let a moment
    /// pass before the next.
    pub fn hear(&mut self, result: Result<Answer, Refusal>) -> bool {
        self.go_on(match result {
            Ok(Answer::Errand { report }) => Ok(*report),
            Err(Refusal { code: Code::Busy, .. }) => Err(Unanswered::NotRun),
            _ => Err(Unanswered::Unknown),
        })
    }

    /// In place of [`Self::hear`], for a command that got no reply.
    pub fn hear_nothing(&mut self, why: Unanswered) -> bool {
        self.go_on(Err(why))
    }

    fn go_on(&mut self, report: Result<Report, Unanswered>) -> bool {
        let Some(errand) = self.errand.take() else { return true };
        let (went_well, to) = (report.is_ok(), self.to.clone());
        self.errand = Some(match (errand, report) {
            (Errand::List { .. }, Ok(Report::Listed { world, players })) => {
                if players.is_empty() {
                    return true;
                }
                self.players = players;
                // A copy under another name, and a world that is made again, are other origins.
                Errand::Greet { origin: format!("{}/{world}", self.from).into() }
            }
            (Errand::Greet { origin }, Ok(Report::Greeted(greeting))) => {
                let players = std::mem::take(&mut self.players);
                Errand::Dispatch { to, origin, players, greeting: Some(greeting) }
            }
            (Errand::Greet { origin }, Err(Unanswered::NoSuchWorld)) => {
                let players = std::mem::take(&mut self.players);
                self.errand = Some(Errand::Dispatch { to, origin, players, greeting: None });
                return true;
            }
            (
                Errand::Dispatch { greeting: Some(greeting), .. },
                Ok(Report::Dispatched(parcels)),
            ) if !parcels.is_empty() => {
                Errand::Receive { from: self.from.clone(), address: greeting.address, parcels }
            }
            (Errand::Receive { .. }, Ok(Report::Received(verdicts))) => Errand::Settle { verdicts },
            (
                Errand::Receive { parcels, .. },
                Err(Unanswered::NoSuchWorld | Unanswered::NotRun),
            ) => {
                let missed = parcels.into_iter().map(|parcel| (parcel.label, Verdict::Missed));
                Errand::Settle { verdicts: missed.collect() }
            }
            _ => Errand::List { to },
        });
        went_well
    }
}
