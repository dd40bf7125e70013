//! One run of a campaign. It depends only on its number and on what earlier batches left, so any
//! thread may take it.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use bardo::{ModInfo, Op, command, internal::lock};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{
    Corpus, Kind, Options,
    case::{Case, Move},
    feedback::{Collector, Coverage, Feature},
    growth::{self, GLANCE, LOOK, Leak, Series},
    invent::Inventor,
    mutate::{self, MAX_MOVES, Piece},
    oracle::Symptom,
    play::{Play, Played, fuel_cost},
    shrink::without,
    target::{Prepared, everyday_round, with_target},
    values::Values,
};
use crate::coverage::Trail;

/// The most work for one run, in commands: a jump in time can fire a great many timers.
const RUN_BUDGET: u64 = 20_000;
/// One run in this many plays a round [`GLANCE`] times, and one in `LOOK_EVERY`, [`LOOK`] times.
const GLANCE_EVERY: u64 = 32;
const LOOK_EVERY: u64 = 1024;
/// One run in this many waits for all that the checks await, which can be an hour of timers.
const QUIET_EVERY: u64 = 4;
const ROUND_MOVES: usize = 10;
const TRIM_TRIES: u32 = 16;

/// What a campaign has learnt so far.
#[derive(Default)]
pub(super) struct Knowledge {
    pub corpus: Corpus,
    pub coverage: Coverage,
    /// The keys of the symptoms that have been reported.
    pub known: BTreeSet<String>,
    /// How often each sort of growth has turned out to have a cap.
    pub acquittals: [u32; 3],
}

#[derive(Default)]
pub(super) struct Outcome {
    pub case: Case,
    pub parent: Option<usize>,
    pub commands: u64,
    pub features: Vec<Feature>,
    pub symptoms: Vec<(usize, Symptom)>,
    pub leaks: Vec<Leak>,
    pub acquitted: Vec<usize>,
    pub usage: Vec<ModInfo>,
    pub trail: Trail,
}

/// What a run is played for.
#[derive(Clone, Copy)]
enum Aim {
    /// Only to see what the gamemode does.
    Watch,
    Judge {
        until_quiet: bool,
    },
}

pub(super) struct Worker<'a> {
    pub target: &'a Prepared,
    pub options: &'a Options,
    pub knowledge: &'a Knowledge,
}

impl Worker<'_> {
    pub fn run(&self, number: u64) -> Outcome {
        let (Prepared { worlds, words, seeds, .. }, corpus) = (self.target, &self.knowledge.corpus);
        let mut rng = Pcg64Mcg::seed_from_u64(self.options.seed.rotate_left(32) ^ number);
        let given = seeds.get(number as usize);
        let parent = corpus.pick(&mut rng).filter(|_| given.is_none() && rng.random_ratio(85, 100));
        // With no feedback the corpus stays empty, and the scenarios are all there is to build on.
        let scenario =
            seeds.get(rng.random_range(0..=seeds.len() * 8)).filter(|_| !self.options.feedback);
        let base = given.or(parent.map(|index| corpus.case(index))).or(scenario);
        let mut case = Case {
            world: rng.random_range(0..worlds.len()),
            seed: rng.random_range(0..1000),
            moves: Vec::new(),
        };
        if let Some(base) = base.filter(|_| given.is_some() || rng.random_ratio(90, 100)) {
            (case.world, case.seed) = (base.world % worlds.len(), base.seed);
        }
        let mut values = Values { rng, words, config: &worlds[case.world].config };
        if given.is_none() && number % GLANCE_EVERY == GLANCE_EVERY - 1 {
            return self.look_for_growth(number, case, base, Inventor::new(values));
        }
        let plan = match base {
            Some(base) if given.is_some() => base.moves.iter().cloned().map(Piece::Keep).collect(),
            Some(base) => {
                let other = corpus.pick(&mut values.rng).map_or(base, |index| corpus.case(index));
                mutate::mutate(base, other, &mut values)
            }
            None => mutate::fresh(&mut values),
        };
        let aim = Aim::Judge { until_quiet: given.is_some() || number.is_multiple_of(QUIET_EVERY) };
        let (played, Collector { mut features, trail, .. }) =
            self.explore(&case, plan, Inventor::new(values), aim);
        features.retain(|it| self.options.feedback && self.knowledge.coverage.lacks(it));
        let is_news =
            |(_, symptom): &(usize, Symptom)| !self.knowledge.known.contains(&symptom.key);
        let is_notable = !features.is_empty() || played.symptoms.iter().any(is_news);
        let commands = played.moves.len() as u64;
        case.moves = played.moves;
        case.moves.truncate(played.own_moves);
        let mut outcome = Outcome { case, parent, commands, features, trail, ..Outcome::default() };
        // Only what the gamemode itself does counts, not its copy with probes.
        if is_notable || number.is_multiple_of(64) {
            let world = &worlds[outcome.case.world];
            let mut play = Play::through(world.clone(), &outcome.case, true);
            play.outwait(true);
            let mut played = play.finish();
            let whole = outcome.case.with_moves(played.moves.clone());
            played.compare(&Play::exactly(world.unchecked(), &whole, true));
            (outcome.case.moves, outcome.symptoms, outcome.usage) =
                (played.moves, played.symptoms, played.usage);
        }
        outcome
    }

    fn explore(
        &self,
        case: &Case,
        plan: Vec<Piece>,
        mut inventor: Inventor,
        aim: Aim,
    ) -> (Played, Collector) {
        let collector = Arc::new(Mutex::new(Collector::default()));
        let sink = collector.clone();
        let traced = self.target.explorer.clone().traced(move |trace| lock(&sink).trace(trace));
        let mut setup = with_target(&self.target.worlds[case.world], traced);
        if let Aim::Watch = aim {
            setup.checks.clear();
        }
        let mut play = Play::open(setup, case.seed, false);
        let apply = |play: &mut Play, next: &Move| {
            let known_event = match next.op() {
                Some(Op::GameEvent(event)) if event.data.is_none() => Some(event.name.clone()),
                _ => None,
            };
            let events = &self.target.words.events;
            lock(&collector)
                .begin_move(known_event.filter(|name| events.iter().any(|e| e.0 == *name)));
            play.apply(next).inspect(|step| lock(&collector).step(next.op(), step));
        };
        for piece in plan {
            let Some(world) = play.world() else { break };
            let (moves, fits) = match piece {
                Piece::Keep(own) => (vec![own], false),
                Piece::Fit(own) => (vec![own], true),
                Piece::Invent => (inventor.invent(world), true),
            };
            for next in &moves {
                for _ in 0..if fits && inventor.values.chance(95) { 3 } else { 0 } {
                    let needed =
                        next.op().zip(play.world()).and_then(|(op, w)| inventor.prepare(op, w));
                    let Some(needed) = needed else { break };
                    apply(&mut play, &needed);
                }
                apply(&mut play, next);
            }
            let has_jumped = moves.iter().any(|one| one.wait_ms >= 60_000);
            if play.played.moves.len() >= MAX_MOVES
                || (has_jumped && fuel_cost(&play.mods()) > RUN_BUDGET)
            {
                break;
            }
        }
        if let Aim::Judge { until_quiet } = aim {
            // Whatever shows from here on needs all the waiting too.
            let before = lock(&collector).features.len();
            for step in play.outwait(until_quiet) {
                lock(&collector).trail.step(None, &step);
            }
            let moves = play.played.moves.len();
            lock(&collector).features[before..]
                .iter_mut()
                .for_each(|feature| feature.moves = moves);
        }
        let collected = std::mem::take(&mut *lock(&collector));
        (play.finish(), collected)
    }

    /// Takes out what `feature` does not need. Short cases are quicker to play, and a change to one
    /// is more likely to matter.
    pub fn trim(&self, mut case: Case, feature: &Feature) -> Case {
        let shows = |case: &Case| {
            let (words, config) = (&self.target.words, &self.target.worlds[case.world].config);
            let inventor = Inventor::new(Values { rng: Pcg64Mcg::new(0), words, config });
            let plan = case.moves.iter().cloned().map(Piece::Keep).collect();
            let features = self.explore(case, plan, inventor, Aim::Watch).1.features;
            features.iter().any(|seen| seen.is(feature))
        };
        let (mut length, mut tries) = (case.moves.len(), TRIM_TRIES);
        while length > 1 && tries > 0 {
            length /= 2;
            let mut start = 0;
            while start + length < case.moves.len() && tries > 0 {
                let shorter = case.with_moves(without(&case.moves, start, length, true));
                tries -= 1;
                if shows(&shorter) {
                    case = shorter;
                } else {
                    start += length;
                }
            }
        }
        case
    }

    fn look_for_growth(
        &self,
        number: u64,
        mut round: Case,
        base: Option<&Case>,
        inventor: Inventor,
    ) -> Outcome {
        let Prepared { worlds, words, .. } = self.target;
        let is_long = number % LOOK_EVERY == 3 * GLANCE_EVERY - 1;
        let turn = (if is_long { number / LOOK_EVERY } else { number / GLANCE_EVERY }) as usize;
        if turn < worlds.len().min(2) {
            (round.world, round.moves) = (turn, everyday_round(words));
        } else {
            round.moves = self.make_round(&round, base, inventor);
        }
        // A glance is the longest match that the checks see. They would make a look too dear.
        let (checked, setup) = (&worlds[round.world], &worlds[round.world].unchecked());
        let is_open =
            |kind: Kind| !self.knowledge.known.contains(&Symptom::new(kind, "", String::new()).key);
        let is_roomy = |series: &Series| !series.is_near_limit(Kind::MemoryGrowth);
        let (world, rounds) = if is_long { (setup, LOOK) } else { (checked, GLANCE) };
        let series = Series::play(world, &round, rounds, is_roomy);
        let mut outcome = Outcome::default();
        for (index, kind) in growth::KINDS.into_iter().enumerate() {
            // Proof is dear, so what has a cap is suspected less and less often.
            let patience = 1 << (2 * self.knowledge.acquittals[index]).min(8);
            // Timers' data counts as storage, so one leak of timers is not reported twice.
            let is_echo = kind == Kind::StorageGrowth && series.grows(Kind::TimerGrowth);
            if series.grows(kind) && is_open(kind) && !is_echo && turn.is_multiple_of(patience) {
                match growth::prove(setup, round.clone(), &series, kind) {
                    Some(leak) => outcome.leaks.push(leak),
                    None => outcome.acquitted.push(index),
                }
            }
        }
        let Played { moves, symptoms, usage, .. } = series.played;
        Outcome {
            commands: moves.len() as u64,
            case: round.with_moves(moves),
            symptoms,
            usage,
            ..outcome
        }
    }

    /// The end of a case, or something new, after which everyone who died is alive again.
    fn make_round(&self, case: &Case, base: Option<&Case>, inventor: Inventor) -> Vec<Move> {
        let plan = match base {
            Some(base) => {
                let end = &base.moves[base.moves.len().saturating_sub(ROUND_MOVES)..];
                end.iter().cloned().map(Piece::Fit).collect()
            }
            None => vec![Piece::Invent; ROUND_MOVES / 2],
        };
        let mut moves = self.explore(case, plan, inventor, Aim::Watch).0.moves;
        // A restart or a reload would empty the memory that is being watched.
        moves.retain(|one| {
            !matches!(one.op(), None | Some(Op::Load(_) | Op::Unload(_) | Op::Reload(_)))
        });
        moves.iter_mut().for_each(|one| one.wait_ms = one.wait_ms.min(60_000));
        let victim = |one: &Move| match one.op() {
            Some(Op::Death(death)) => Some(death.player.clone()),
            _ => None,
        };
        let victims: BTreeSet<_> = moves.iter().filter_map(victim).collect();
        moves.extend(victims.into_iter().map(|key| Move::now(command::ForceSpawn::new(key))));
        moves
    }
}
