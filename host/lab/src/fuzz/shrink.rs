//! Making a case as small and plain as it can be while it still shows its bug.

use bardo::{Command, command};
use serde_json::{Value, json};

use super::{
    case::{Case, DAY_MS, Move},
    values::PLAYERS,
};

/// The work that one case may take, in commands.
const BUDGET: u64 = 1_000_000;
const PLAYER_FIELDS: [&str; 3] = ["player", "killer", "attacker"];

struct Shrinker<F> {
    best: Case,
    test: F,
    spent: u64,
}

/// `test` says whether a case still shows the bug, and what trying it cost.
pub(super) fn shrink(case: Case, test: impl FnMut(&Case) -> (bool, u64)) -> Case {
    let mut shrinker = Shrinker { best: case, test, spent: 0 };
    loop {
        let before = shrinker.best.clone();
        shrinker.drop_stretches();
        shrinker.merge_players();
        shrinker.simplify_moves();
        shrinker.drop_pairs();
        shrinker.attempt(Case { seed: 0, ..shrinker.best.clone() });
        shrinker.attempt(Case { world: 0, ..shrinker.best.clone() });
        if is_same(&shrinker.best, &before) || shrinker.is_spent() {
            return shrinker.best;
        }
    }
}

/// The moves without a stretch. With `keeps_time`, the later ones stay at their times.
pub(super) fn without(moves: &[Move], start: usize, length: usize, keeps_time: bool) -> Vec<Move> {
    let mut moves = moves.to_vec();
    let waited: u64 = moves.drain(start..moves.len().min(start + length)).map(|m| m.wait_ms).sum();
    if let Some(next) = moves.get_mut(start).filter(|_| keeps_time) {
        next.wait_ms = DAY_MS.min(next.wait_ms + waited);
    }
    moves
}

/// The move with its command's fields edited, if that is still a command.
fn edited(original: &Move, edit: impl FnOnce(&mut Value)) -> Option<Move> {
    let Some(command) = &original.command else { return Some(original.clone()) };
    let mut fields = json!(command);
    edit(&mut fields);
    Some(Move { wait_ms: original.wait_ms, command: Some(Command::from_value(fields).ok()?) })
}

/// Every value with one field or item fewer, at any depth.
fn reductions(value: &Value) -> Vec<Value> {
    let mut all = Vec::new();
    match value {
        Value::Object(fields) => {
            for (key, field) in fields {
                let mut fewer = fields.clone();
                fewer.remove(key);
                all.push(fewer.clone().into());
                for smaller in reductions(field) {
                    fewer.insert(key.clone(), smaller);
                    all.push(fewer.clone().into());
                }
            }
        }
        Value::Array(items) => {
            all.extend((0..items.len()).map(|i| [&items[..i], &items[i + 1..]].concat().into()));
        }
        _ => {}
    }
    all
}

/// Equality that, unlike a float's, holds for a position that is not finite.
fn is_same(a: &Case, b: &Case) -> bool {
    a == b || (a.moves.len() == b.moves.len() && json!(a) == json!(b))
}

impl<F: FnMut(&Case) -> (bool, u64)> Shrinker<F> {
    fn is_spent(&self) -> bool {
        self.spent >= BUDGET
    }

    fn attempt(&mut self, case: Case) -> bool {
        if self.is_spent() || is_same(&case, &self.best) {
            return false;
        }
        let (shows, cost) = (self.test)(&case);
        self.spent += cost + 50;
        if shows {
            self.best = case;
        }
        shows
    }

    fn attempt_moves(&mut self, moves: Vec<Move>) -> bool {
        self.attempt(self.best.with_moves(moves))
    }

    fn attempt_move(&mut self, index: usize, other: Move) -> bool {
        let mut moves = self.best.moves.clone();
        moves[index] = other;
        self.attempt_moves(moves)
    }

    fn drop_stretches(&mut self) {
        let halves = std::iter::successors(Some(self.best.moves.len() / 2), |n| Some(n / 2));
        for length in halves.take_while(|&length| length > 3).chain([3, 2, 1]) {
            let mut start = 0;
            while start < self.best.moves.len() && !self.is_spent() {
                let [sooner, timely] =
                    [false, true].map(|k| without(&self.best.moves, start, length, k));
                let waited =
                    sooner.get(start).map(|m| m.wait_ms) != timely.get(start).map(|m| m.wait_ms);
                if !(self.attempt_moves(sooner) || (waited && self.attempt_moves(timely))) {
                    start += if length > 3 { length } else { 1 };
                }
            }
        }
    }

    /// A death and its respawn, or a leave and its join, can only go together.
    fn drop_pairs(&mut self) {
        if self.best.moves.len() > 40 {
            return;
        }
        for second in (1..self.best.moves.len()).rev() {
            for first in (second.saturating_sub(8)..second).rev() {
                if second < self.best.moves.len() {
                    let moves = without(&self.best.moves, second, 1, true);
                    self.attempt_moves(without(&moves, first, 1, true));
                }
            }
        }
    }

    /// Has one player do another's part.
    fn merge_players(&mut self) {
        let keys = |one: &Move| {
            let fields = json!(one.command);
            PLAYER_FIELDS.map(|field| fields[field].as_str().map(str::to_owned))
        };
        let mut present: Vec<String> = self.best.moves.iter().flat_map(keys).flatten().collect();
        present.sort();
        present.dedup();
        for from in present.iter().rev() {
            for to in PLAYERS.into_iter().take_while(|to| to != from) {
                let rename = |fields: &mut Value| {
                    for field in PLAYER_FIELDS {
                        if fields[field] == *from {
                            fields[field] = to.into();
                        }
                    }
                };
                let moves: Option<_> =
                    self.best.moves.iter().map(|one| edited(one, rename)).collect();
                if moves.is_some_and(|moves| self.attempt_moves(moves)) {
                    break;
                }
            }
        }
    }

    fn simplify_moves(&mut self) {
        for index in 0..self.best.moves.len() {
            if self.is_spent() {
                return;
            }
            let wait_ms = self.best.moves[index].wait_ms;
            if wait_ms > 0 {
                self.attempt_move(index, Move::after(wait_ms, command::Tick::new()));
            }
            let round = [0, 1000, 3000, 5000, 10_000, 30_000, 60_000, 600_000, 3_600_000];
            for wait_ms in round.into_iter().filter(|&round| round < wait_ms) {
                if self.attempt_move(index, Move { wait_ms, ..self.best.moves[index].clone() }) {
                    break;
                }
            }
            while self.drop_a_field(index) {}
        }
    }

    fn drop_a_field(&mut self, index: usize) -> bool {
        let original = self.best.moves[index].clone();
        let whole = json!(original.command);
        reductions(&whole).into_iter().any(|fields| {
            // A death takes bad details and blanks them, which makes nothing plainer.
            let plainer = edited(&original, |own| *own = fields.clone());
            let plainer = plainer.filter(|plainer| json!(plainer.command) == fields);
            plainer.is_some_and(|plainer| self.attempt_move(index, plainer))
        })
    }
}
