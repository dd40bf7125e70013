//! Keeps its own books from what a game is told, and counts items with its own SQL. It shares no
//! logic with the core.

use std::collections::{BTreeMap, BTreeSet};

use bardo::{
    Account, Answer, AuditKind, Code, Event, EventKind, Op, PlayerInfo, SpawnCause, Stack, Step,
    Text, World,
};
use rusqlite::Connection;

use super::{hearing::Hearing, history, seeds::Seen};

/// A command, and the world just before and after it.
pub struct Sent {
    pub op: Op,
    pub player_before: Option<PlayerInfo>,
    pub ledger_after: BTreeMap<Text, Account>,
}

#[derive(Default)]
struct Death {
    at: u64,
    /// The delay and the x.
    decision: Option<(u64, f64)>,
    chosen_x: Option<f64>,
    loss_chosen: bool,
}

#[derive(Default)]
pub struct Auditor {
    pub forgets_leavers: bool,
    pub seen: Seen,
    hearing: Hearing,
    last: (u64, u64),
    last_life: u64,
    lives: BTreeMap<Text, u64>,
    /// Deaths that have no grant yet, by life.
    deaths: BTreeMap<u64, Death>,
    /// Every life that each key has lost, oldest first.
    ended: BTreeMap<Text, Vec<u64>>,
    given: BTreeMap<Text, u64>,
    taken: BTreeMap<Text, u64>,
    destroyed: u64,
    /// An event since the last look at the ledger can account for destroyed items.
    may_have_destroyed: bool,
}

fn totals<'a>(stacks: impl IntoIterator<Item = &'a Stack>) -> BTreeMap<Text, i64> {
    let mut totals = BTreeMap::new();
    stacks
        .into_iter()
        .for_each(|s| *totals.entry(s.item.clone()).or_default() += i64::from(s.quantity));
    totals
}

impl Auditor {
    pub fn restarted(&mut self) {
        self.hearing.deaf_mods.clear();
    }

    pub fn note(&mut self, what: &str) {
        *self.seen.entry(what.into()).or_default() += 1;
    }

    pub fn check(&mut self, step: &Step, sent: Option<Sent>) {
        let answer = step.reply.as_ref().map(|reply| &reply.result);
        if let Some(Ok(Answer::Death { committed, life, .. })) = answer {
            let ended = step.events.iter().find_map(|event| match event.kind {
                EventKind::Died { life, .. } => Some(life),
                _ => None,
            });
            assert_eq!(ended, committed.then_some(*life), "{step:?}");
            assert!(*committed || step.events.is_empty(), "{step:?}");
        }
        if let (Some(Ok(_)), Some(Sent { op: Op::Reload(reload), .. })) = (answer, &sent) {
            self.hearing.deaf_mods.remove(&reload.r#mod);
        }
        for event in &step.events {
            self.hearing.follow(event);
            let destroys = self.check_event(event);
            self.may_have_destroyed |= destroys;
        }
        self.hearing.check_all_heard();
        let (Some(answer), Some(sent)) = (answer, sent) else { return };
        match answer {
            Ok(answer) => self.book(&sent, answer, step),
            Err(refusal) => {
                assert!(step.events.is_empty() && refusal.code != Code::Internal, "{step:?}");
                return self.note(refusal.code.as_str());
            }
        }
        for (item, account) in &sent.ledger_after {
            let own = |book: &BTreeMap<Text, u64>| book.get(item).copied().unwrap_or(0);
            assert_eq!(
                (account.given, account.taken),
                (own(&self.given), own(&self.taken)),
                "{item} in {step:?}"
            );
        }
        self.check_destroyed(sent.ledger_after.values().map(|account| account.destroyed).sum());
    }

    fn check_destroyed(&mut self, destroyed: u64) {
        assert!(destroyed == self.destroyed || self.may_have_destroyed, "items vanished");
        (self.destroyed, self.may_have_destroyed) = (destroyed, false);
    }

    /// Returns whether the event can account for destroyed items.
    fn check_event(&mut self, event: &Event) -> bool {
        assert!(event.seq > self.last.0, "{event:?}");
        let is_unstored =
            matches!(event.kind, EventKind::Audit { name: AuditKind::DeathPersistRetryFailed, .. });
        assert!(event.at >= self.last.1, "{event:?}");
        self.last = (event.seq, if is_unstored { self.last.1 } else { event.at });
        match &event.kind {
            EventKind::Died { player, life, by_mod, assists, .. } => {
                self.note(if by_mod.is_some() { "killed by a mod" } else { "died" });
                if !assists.is_empty() {
                    self.note("assisted");
                }
                self.ended.entry(player.clone()).or_default().push(*life);
                assert_eq!(self.lives.get(player), Some(life), "only the present life ends");
                let death = Death { at: event.at, ..Death::default() };
                assert!(self.deaths.insert(*life, death).is_none(), "life {life} ended twice");
            }
            EventKind::Spawned { player, life, cause, point, .. } => {
                assert!(
                    *life > std::mem::replace(&mut self.last_life, *life),
                    "life {life} is reused"
                );
                let ended = self.lives.insert(player.clone(), *life);
                let death = ended.and_then(|ended| self.deaths.remove(&ended));
                assert!(*cause != SpawnCause::Join || ended.is_none(), "{event:?}");
                if *cause == SpawnCause::Respawn {
                    let death = death.expect("a grant with no death, or a second one");
                    let (delay_ms, x) =
                        death.decision.unwrap_or((0, death.chosen_x.unwrap_or(0.0)));
                    assert!(event.at >= death.at + delay_ms && point.position.x == x, "{event:?}");
                    self.note(if death.decision.is_some() {
                        "decided grant"
                    } else {
                        "default grant"
                    });
                }
            }
            EventKind::Emitted { name, data, .. } => {
                return self.check_emit(name, &data.as_ref().unwrap().to_value());
            }
            EventKind::GraveRemoved(grave) => {
                return grave.expires_at.is_some_and(|at| at <= event.at);
            }
            EventKind::ModFault { reason, .. } => self.note(reason.as_str()),
            EventKind::ModDisabled { .. } => self.note("disabled"),
            EventKind::Log { r#mod: None, message, .. } if message.ends_with("is tried again") => {
                self.note("tried again");
            }
            EventKind::Audit { name, .. } => {
                self.note(name.as_str());
                if *name == AuditKind::StorageRecovered {
                    self.restarted();
                }
            }
            _ => {}
        }
        false
    }

    fn check_emit(&mut self, name: &str, data: &serde_json::Value) -> bool {
        let death = data["life"].as_u64().and_then(|life| self.deaths.get_mut(&life));
        match name {
            "decided" => {
                let decision = (data["delay_ms"].as_u64().unwrap(), data["x"].as_f64().unwrap());
                let death = death.expect("a decision with no death");
                assert!(death.decision.replace(decision).is_none(), "a second decision");
            }
            "chosen" => {
                let death = death.expect("a choice with no death");
                let earlier = death.chosen_x.replace(data["x"].as_f64().unwrap());
                assert!(earlier.is_none() && death.decision.is_none(), "a second point");
                self.note("chosen point");
            }
            "moved" | "noted" => self.note(data.as_str().unwrap()),
            "grave" | "pile" | "destroy" => {
                assert!(
                    death.is_none_or(|death| !std::mem::replace(&mut death.loss_chosen, true)),
                    "a second loss"
                );
            }
            "given" | "taken" => {
                let quantity = data["quantity"].as_i64().unwrap();
                self.gain(
                    data["item"].as_str().unwrap().into(),
                    if name == "given" { quantity } else { -quantity },
                );
            }
            _ => {}
        }
        name == "destroy"
    }

    fn gain(&mut self, item: Text, units: i64) {
        let book = if units > 0 { &mut self.given } else { &mut self.taken };
        *book.entry(item).or_default() += units.unsigned_abs();
    }

    fn book(&mut self, sent: &Sent, answer: &Answer, step: &Step) {
        let Some(before) = &sent.player_before else { return };
        let is_death = |event: &Event| matches!(event.kind, EventKind::Died { .. });
        let has_fled = matches!(sent.op, Op::Leave(_)) && step.events.iter().any(is_death);
        if has_fled {
            self.note("killed in leaving");
        }
        let (old, new) = match (&sent.op, answer) {
            (Op::Give(give), _) => return self.gain(give.item.clone(), give.quantity.into()),
            (Op::Take(take), _) => return self.gain(take.item.clone(), -i64::from(take.quantity)),
            (Op::Loot(_), _) => return self.note("looted"),
            (Op::SetItems(set), _) => (totals(&*before.inventory), totals(&*set.inventory)),
            (Op::Death(death), Answer::Death { committed: true, .. })
                if death.inventory.is_some() =>
            {
                (totals(&*before.inventory), totals(death.inventory.as_deref().unwrap()))
            }
            (Op::Leave(_), _) if self.forgets_leavers => {
                self.lives.remove(&before.player);
                self.deaths.remove(&before.life);
                if has_fled {
                    return self.book_what_is_left(sent);
                }
                (
                    totals(
                        before
                            .inventory
                            .iter()
                            .chain(before.equipment.values())
                            .chain(&*before.kept),
                    ),
                    totals([]),
                )
            }
            _ => return,
        };
        for item in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            self.gain(item.clone(), new.get(item).unwrap_or(&0) - old.get(item).unwrap_or(&0));
        }
    }

    /// No event tells what a player who dies in leaving still has as they are forgotten, so here the
    /// ledger is believed. The count of what is stored then shows whether that much really left.
    fn book_what_is_left(&mut self, sent: &Sent) {
        for (item, account) in &sent.ledger_after {
            let taken = self.taken.entry(item.clone()).or_default();
            assert!(account.taken >= *taken, "{item}");
            *taken = account.taken;
        }
    }

    /// Counts what is stored: every unit that came in and has not left is there, and no sword twice.
    pub fn count_stored(&mut self, db: &Connection) {
        let sql = "WITH stacks AS (
              SELECT value FROM belongings, json_each(inventory) UNION ALL SELECT value FROM belongings, json_each(equipment)
              UNION ALL SELECT value FROM death_locks, json_each(kept) UNION ALL SELECT value FROM graves, json_each(items))
            SELECT coalesce(sum(value ->> 'quantity'), 0), count(value ->> 'data') - count(DISTINCT value ->> 'data') FROM stacks";
        let counted: (u64, u64) =
            db.query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?))).unwrap();
        self.check_destroyed(
            db.query_row("SELECT coalesce(sum(destroyed), 0) FROM ledger", [], |row| row.get(0))
                .unwrap(),
        );
        let (given, taken) = (self.given.values().sum::<u64>(), self.taken.values().sum::<u64>());
        assert_eq!(counted, (given - taken - self.destroyed, 0));
    }

    pub fn has_yet_to_hear_a_death(&self, world: &World) -> bool {
        self.ended.iter().any(|(player, ended)| {
            history::of(world, player).first().map(|death| &death.life) > ended.last()
        })
    }

    /// For a world with no step on its way to the disk.
    pub fn check_history(&self, world: &World) {
        for (player, ended) in &self.ended {
            let told = history::of(world, player).into_iter().map(|death| death.life);
            let most = world.config().limits.deaths_per_player as usize;
            assert_eq!(
                Vec::from_iter(told),
                Vec::from_iter(ended.iter().rev().take(most).copied())
            );
        }
        history::check_graves(world);
    }

    pub fn nobody_is_dead(&self) -> bool {
        self.deaths.is_empty()
    }
}
