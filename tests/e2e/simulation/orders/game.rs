//! A game with its own inventories, a chest and a save, which does as `docs/item-orders.md` says.

use std::collections::BTreeMap;

use bardo::{Answer, Code, Command, EventKind, Op, OrderCause, Stacks, Step, Text, command};
use bardo_lab::game::{Inventory, Pack};

use super::wire::Wire;
use crate::simulation::play::PLAYERS;

/// What the design forbids.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shortcut {
    LootBeforeSaved,
    SavedBeforeTheSave,
    NoShort,
}

#[derive(Clone)]
pub struct Save {
    pub players: BTreeMap<Text, Inventory>,
    pub chest: Pack,
}

pub struct Game {
    pub live: Save,
    pub disk: Save,
    pub out: Wire<Command>,
    /// The answers to `orders` that said `mismatch`.
    pub mismatches: u64,
    pub shortcut: Option<Shortcut>,
    last_id: u64,
    /// The latest command of each kind for each player. An answer to an earlier one is ignored.
    awaited: BTreeMap<(&'static str, Text), (u64, Op)>,
    /// What each pending grave is to get, for the shortcut that hands it out.
    promised: BTreeMap<Text, Stacks>,
}

impl Game {
    pub fn new(seed: u64) -> Self {
        let players = PLAYERS.map(|key| (key.into(), Inventory::new(key, 4))).into();
        let live = Save { players, chest: Pack::new(8) };
        let (mismatches, shortcut, last_id, awaited, promised) = Default::default();
        let (disk, out) = (live.clone(), Wire::new(seed));
        Self { live, disk, out, mismatches, shortcut, last_id, awaited, promised }
    }

    pub fn player(&mut self, key: &str) -> &mut Inventory {
        self.live.players.get_mut(key).unwrap()
    }

    pub fn send(&mut self, key: &str, op: impl Into<Op>) {
        let op = op.into();
        self.last_id += 1;
        self.awaited.insert((op.name(), key.into()), (self.last_id, op.clone()));
        self.out.send(Command::from(op).id(self.last_id));
    }

    pub fn ask(&mut self, key: &str) {
        let question = self.player(key).ask();
        self.send(key, question);
    }

    pub fn ask_for_all(&mut self) {
        PLAYERS.into_iter().for_each(|key| self.ask(key));
    }

    pub fn save(&mut self) {
        self.disk = self.live.clone();
        for key in PLAYERS {
            self.tell_saved(key);
            if self.player(key).is_asking() {
                self.ask(key);
            }
        }
    }

    fn tell_saved(&mut self, key: &str) {
        let mut saved = self.disk.players[key].saved();
        if self.shortcut == Some(Shortcut::NoShort) {
            saved.short = None;
        }
        self.send(key, saved);
    }

    /// Back to the last save.
    pub fn restart(&mut self) {
        self.live = self.disk.clone();
        self.awaited.clear();
        self.send("", command::LeaveAll::new());
        self.ask_for_all();
    }

    pub fn hear(&mut self, step: &Step) {
        for event in &step.events {
            let EventKind::ItemOrder(order) = &event.kind else { continue };
            if self.player(&order.player).hear(order) {
                self.ask(&order.player);
            }
            match (self.shortcut, order.cause, order.grave.clone().zip(order.remove.clone())) {
                (Some(Shortcut::SavedBeforeTheSave), ..) => {
                    let saved = self.player(&order.player).saved();
                    self.send(&order.player, saved);
                }
                (Some(Shortcut::LootBeforeSaved), OrderCause::Death, loss) => {
                    self.promised.extend(loss);
                }
                _ => {}
            }
        }
        let Some(reply) = &step.reply else { return };
        let id = reply.id.as_ref().and_then(|id| id.as_str().parse().ok());
        let answered = self.awaited.extract_if(.., |_, (own, _)| Some(*own) == id).next();
        let Some(((_, key), (_, op))) = answered else { return };
        match (op, &reply.result) {
            (_, Ok(answer @ Answer::Orders { settled, mismatch, .. })) => {
                self.mismatches += u64::from(*mismatch);
                self.player(&key).answered(answer);
                if *settled < self.disk.players[&key].number() {
                    self.tell_saved(&key);
                }
            }
            (Op::Saved(saved), Ok(Answer::Saved { mismatch, .. })) => {
                self.player(&key).booked(saved.order);
                if *mismatch {
                    self.ask(&key);
                }
            }
            (Op::Loot(loot), Err(refusal)) if refusal.code == Code::NotSaved => {
                for stack in self.promised.remove(&loot.grave).unwrap_or_default().iter() {
                    self.player(&key).pack.add(stack);
                }
            }
            _ => {}
        }
    }
}
