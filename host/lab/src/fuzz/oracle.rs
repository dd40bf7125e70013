//! Judging what a world does. Ordinary refusals are nobody's fault.

use std::collections::{BTreeMap, BTreeSet};

use bardo::{
    Answer, Code, Config, EventKind, FaultReason, GraveKind, Level, Op, OrderCause, Permission,
    PlayerState, Step, Text, config::OnLeave,
};
use serde_json::{Value, json};

use super::Kind;
use crate::checks::{Breach, Rule};

/// Something that went wrong in one run.
#[derive(Clone, Debug)]
pub(super) struct Symptom {
    pub kind: Kind,
    /// The same for every run that meets the same bug.
    pub key: String,
    pub message: String,
    pub backtrace: String,
    /// What the last command of a scenario must expect, so that it fails until the bug is mended.
    pub expectation: Option<(&'static str, Value)>,
    /// Commands to add to it for the same purpose.
    pub epilogue: Vec<Value>,
}

impl Symptom {
    pub fn new(kind: Kind, detail: &str, message: String) -> Self {
        let key = format!("{kind} {detail}");
        Self { kind, key, message, backtrace: String::new(), expectation: None, epilogue: vec![] }
    }

    pub fn host_bug(broken: &str) -> Self {
        let message =
            format!("{broken}. This is a bug in Bardo, not in the gamemode; please report it");
        Self::new(Kind::HostBug, &without_numbers(broken), message)
    }
}

impl From<Breach> for Symptom {
    fn from(Breach { kind, key, message, backtrace, .. }: Breach) -> Self {
        let kind = match kind {
            Rule::Check => Kind::Check,
            Rule::Conserve => Kind::Conserve,
            Rule::Eventually => Kind::Eventually,
            Rule::BrokenChecks => Kind::BrokenChecks,
        };
        Self { backtrace, ..Self::new(kind, &key, message) }
    }
}

/// Whether the mod of this name, or with none any mod, has been given one of these permissions.
pub(super) fn is_permitted(config: &Config, name: Option<&Text>, any_of: &[Permission]) -> bool {
    let mut entries = config.mods.iter().filter(|entry| name.is_none_or(|it| *it == entry.name));
    entries.any(|entry| any_of.iter().any(|permission| entry.permits(*permission)))
}

pub(super) fn without_numbers(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "")
}

/// The first `file.ext:line` in a message.
fn location(message: &str) -> Option<&str> {
    message.split([' ', '(', '\n']).find_map(|word| {
        let (file, rest) = word.split_once(':')?;
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        (file.contains('.') && digits > 0).then(|| &word[..file.len() + 1 + digits])
    })
}

/// Tells faults apart by where they happened, since a message often quotes the input.
fn site(reason: FaultReason, message: &str, backtrace: &str) -> String {
    match reason {
        // Where a limit is met is chance.
        FaultReason::Error | FaultReason::Trap => match location(message) {
            Some(location) => location.into(),
            None if backtrace.is_empty() => without_numbers(message),
            None => backtrace.into(),
        },
        _ => String::new(),
    }
}

/// Follows one run, and keeps its own account of who is dead.
#[derive(Default)]
pub(super) struct Oracle {
    /// When each player who has no life to play died or joined.
    pub out_since: BTreeMap<Text, u64>,
    lives: BTreeMap<Text, u64>,
    /// Who has hit each player in their present life.
    attackers: BTreeMap<Text, BTreeSet<Text>>,
    last_life: u64,
    last_seq: u64,
}

impl Oracle {
    pub fn judge(
        &mut self,
        op: Option<&Op>,
        step: &Step,
        now: u64,
        config: &Config,
    ) -> Vec<Symptom> {
        let mut symptoms = Vec::new();
        let repeated_up_to = if matches!(op, Some(Op::Hello(_))) { self.last_seq } else { 0 };
        for event in step.events.iter().filter(|event| event.seq > repeated_up_to) {
            if event.seq <= std::mem::replace(&mut self.last_seq, event.seq) {
                symptoms.push(Symptom::host_bug("an event's `seq` did not rise"));
            }
            symptoms.extend(self.judge_deed(&event.kind, op, config).map(Symptom::host_bug));
            symptoms.extend(self.judge_event(&event.kind, event.at, config));
        }
        match (op, step.reply.as_ref().map(|reply| &reply.result)) {
            (_, Some(Err(refusal))) if refusal.code == Code::Internal => {
                symptoms.push(Symptom::host_bug("a command was answered `internal`"));
            }
            (
                Some(Op::Join(join)),
                Some(Ok(Answer::Joined { state: PlayerState::Waiting, .. })),
            ) => {
                self.out_since.entry(join.player.clone()).or_insert(now);
            }
            (Some(Op::Hit(hit)), Some(Ok(_))) => {
                self.attackers.entry(hit.player.clone()).or_default().insert(hit.attacker.clone());
            }
            (Some(Op::Leave(leave)), Some(Ok(_))) if config.respawn.on_leave == OnLeave::Forget => {
                self.out_since.remove(&leave.player);
            }
            (Some(Op::LeaveAll(_)), Some(Ok(_))) if config.respawn.on_leave == OnLeave::Forget => {
                self.out_since.clear()
            }
            _ => {}
        }
        symptoms
    }

    /// The rule that Bardo has broken, if any, in what a mod did or in a death's assists.
    fn judge_deed(
        &self,
        event: &EventKind,
        op: Option<&Op>,
        config: &Config,
    ) -> Option<&'static str> {
        use Permission::{GiveItems, Kill, MoveItems};
        match event {
            EventKind::Died { by_mod: Some(by), .. }
                if !is_permitted(config, Some(by), &[Kill]) =>
            {
                Some("a mod without `kill` ended a life")
            }
            EventKind::Died { player, assists, .. } => {
                let listed = match op {
                    Some(Op::Death(death)) => death.attackers.as_deref().unwrap_or_default(),
                    _ => &[],
                };
                let has_attacked = |key: &Text| {
                    self.attackers.get(player).is_some_and(|keys| keys.contains(key))
                        || listed.iter().any(|it| it.attacker == *key)
                };
                let is_right = assists.iter().all(|key| key != player && has_attacked(key));
                (!is_right).then_some("an assist went to someone who had not attacked that life")
            }
            EventKind::Grave(pile) if pile.by_mod.is_some() => {
                let is_right = pile.kind == GraveKind::Pile
                    && pile.owner.is_empty()
                    && is_permitted(config, pile.by_mod.as_ref(), &[GiveItems, MoveItems]);
                (!is_right).then_some("a mod's pile has an owner, or the mod may not make one")
            }
            EventKind::ItemOrder(order) => {
                let is_transfer =
                    matches!(order.cause, OrderCause::TransferIn | OrderCause::TransferOut);
                (is_transfer && !is_permitted(config, None, &[MoveItems]))
                    .then_some("items were moved, though no mod has `move-items`")
            }
            _ => None,
        }
    }

    fn judge_event(&mut self, event: &EventKind, at: u64, config: &Config) -> Option<Symptom> {
        match event {
            EventKind::Died { player, life, .. } => {
                self.out_since.insert(player.clone(), at);
                let was_current = self.lives.remove(player) == Some(*life);
                (!was_current).then(|| Symptom::host_bug("a life ended that was not being lived"))
            }
            EventKind::Spawned { player, life, point, .. } => {
                self.out_since.remove(player);
                self.attackers.remove(player);
                self.lives.insert(player.clone(), *life);
                if *life <= std::mem::replace(&mut self.last_life, *life) {
                    return Some(Symptom::host_bug("a life's number was used again"));
                }
                let is_inside = config.bounds.contains(point.position);
                (!is_inside).then(|| Symptom::host_bug("a player spawned out of bounds"))
            }
            EventKind::ModFault { r#mod: name, reason, handler, message, backtrace, .. } => {
                let site = site(*reason, message, backtrace);
                let place = if site.is_empty() { handler.as_str() } else { &site };
                let detail = format!("{name} {reason} {place}");
                let message = format!("`{name}` faulted in {handler} ({reason}): {message}");
                Some(Symptom {
                    backtrace: backtrace.clone(),
                    ..Symptom::new(Kind::Fault, &detail, message)
                })
            }
            EventKind::Log { r#mod: Some(name), level: Level::Warn, message, .. } => {
                let (function, refusal) = message.split_once(" refused: ")?;
                let code = refusal.split_once(':')?.0;
                let kind = match code.parse().ok()? {
                    Code::InvalidPoint => Kind::InvalidPoint,
                    Code::InvalidDelay => Kind::InvalidDelay,
                    _ => return None,
                };
                // The rest quotes the value, and another bad one is the same bug.
                let start = format!("{function} refused: {code}");
                let unwanted = json!([{ "event": "log", "message": { "starts_with": start } }]);
                let detail = format!("{name} {function}");
                let symptom = Symptom::new(kind, &detail, format!("`{name}`: {message}"));
                Some(Symptom { expectation: Some(("expect_no_events", unwanted)), ..symptom })
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(oracle: &mut Oracle, event: Value) -> Vec<Kind> {
        let mut step = Step::default();
        step.events.push(serde_json::from_str(&event.to_string()).unwrap());
        oracle.judge(None, &step, 0, &Config::default()).iter().map(|s| s.kind).collect()
    }

    #[test]
    fn a_broken_rule_of_the_core_is_bardos_own_bug() {
        let spawned = |seq, life, y| {
            json!({"event": "spawned", "player": "a", "life": life, "cause": "join", "heading": 0,
                "position": [0, y, 0], "interior": 0, "seq": seq, "at": 0, "audience": "all"})
        };
        let died = |seq| {
            json!({"event": "died", "player": "a", "life": 1, "killed_by": "", "weapon": "", "seq": seq,
                "body_part": "", "position": [0, 0, 0], "interior": 0, "at": 0, "audience": "all"})
        };
        let oracle = &mut Oracle::default();
        assert_eq!(judge(oracle, spawned(1, 1, 0)), []);
        assert_eq!(judge(oracle, died(2)), []);
        for event in [died(3), spawned(4, 1, 0), spawned(5, 2, 9999), spawned(5, 3, 0)] {
            assert_eq!(judge(oracle, event), [Kind::HostBug]);
        }
        for (field, value) in [("by_mod", json!("meek")), ("assists", json!(["b"]))] {
            let (oracle, mut event) = (&mut Oracle::default(), died(2));
            event[field] = value;
            assert_eq!(judge(oracle, spawned(1, 1, 0)), []);
            assert_eq!(judge(oracle, event), [Kind::HostBug]);
        }
    }

    #[test]
    fn one_line_is_one_fault_whatever_it_quotes() {
        let site = |message| site(FaultReason::Error, message, "");
        assert_eq!(site("main.lua:7: no weapon `a`"), site("main.lua:7: no weapon `b`"));
        assert_ne!(site("main.lua:7: no"), site("main.lua:8: no"));
        assert_eq!(site("panicked at src/lib.rs:12:9:\nindex 4"), "src/lib.rs:12");
    }
}
