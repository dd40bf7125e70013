//! The game of a run in which the game keeps the inventories. A move only says what kind of message
//! to send; the numbers, views and shorts come from here, so that every case is an honest game.

use std::collections::BTreeMap;

use bardo::{Answer, Command, Equipment, EventKind, ItemOrder, Op, Stacks, Step, Text, command};
use serde_json::json;

use super::{case::STALE, oracle::Symptom};
use crate::{
    Host,
    game::{Census, Inventory},
};

struct Player {
    live: Inventory,
    on_disk: command::Saved,
    /// Orders that have not reached the game yet.
    on_the_way: Vec<ItemOrder>,
}

impl Player {
    fn catch_up(&mut self) {
        // None is ever lost here, so there is no gap to ask about.
        self.on_the_way.drain(..).for_each(|order| _ = self.live.hear(&order));
    }

    fn save(&mut self) {
        self.on_disk = self.live.saved();
        // A scenario must play in a world of any id.
        self.on_disk.world = None;
    }

    /// What a move lists is what the player has come by, in place of all they had.
    fn report(
        &mut self,
        inventory: &mut Option<Stacks>,
        equipment: &mut Option<Equipment>,
        order: &mut Option<u64>,
    ) {
        let is_listed = inventory.is_some() || equipment.is_some();
        if !is_listed && order.is_none() {
            return;
        }
        if *order != Some(STALE) {
            self.catch_up();
        }
        if is_listed {
            self.live.pack.view().iter().for_each(|stack| self.live.spend(stack));
            let worn = equipment.iter().flat_map(|worn| worn.values());
            let listed = inventory.iter().flat_map(|stacks| stacks.iter()).chain(worn);
            listed.for_each(|stack| self.live.find(stack));
        }
        (*inventory, *equipment) = (Some(self.live.pack.view()), None);
        *order = Some(self.live.number());
    }
}

pub(super) struct Keeper {
    slots: usize,
    players: BTreeMap<Text, Player>,
    census: Census,
}

impl Keeper {
    pub fn new(slots: u32) -> Self {
        Self { slots: slots.min(256) as usize, players: BTreeMap::new(), census: Census::default() }
    }

    fn player(&mut self, key: &Text) -> &mut Player {
        self.players.entry(key.clone()).or_insert_with(|| {
            let live = Inventory::new(key, self.slots);
            Player { on_disk: live.saved(), live, on_the_way: Vec::new() }
        })
    }

    /// Fills in what only the game knows.
    pub fn complete(&mut self, op: &mut Op) {
        match op {
            Op::Death(command::Death { player, inventory, equipment, order, .. })
            | Op::Carrying(command::Carrying { player, inventory, equipment, order, .. }) => {
                self.player(player).report(inventory, equipment, order);
            }
            Op::Orders(question) => {
                // A save that Bardo hears of later, if at all.
                let player = self.player(&question.player);
                player.save();
                *question = player.live.ask();
                question.world = None;
            }
            Op::Saved(saved) => {
                let player = self.player(&saved.player);
                if saved.order != STALE {
                    player.catch_up();
                    player.save();
                }
                *saved = player.on_disk.clone();
            }
            _ => {}
        }
    }

    /// Learns from a step. An honest game is never out of step with Bardo.
    pub fn hear(&mut self, op: Option<&Op>, step: &Step) -> Option<Symptom> {
        self.census.watch(step);
        for event in &step.events {
            if let EventKind::ItemOrder(order) = &event.kind {
                self.player(&order.player).on_the_way.push(order.clone());
            }
        }
        let answer = step.reply.as_ref()?.result.as_ref().ok()?;
        match (op?, answer) {
            (_, Answer::Orders { mismatch: true, .. } | Answer::Saved { mismatch: true, .. }) => {
                let expectation = Some(("expect", json!({ "mismatch": false })));
                let symptom = Symptom::host_bug("a mismatch was reported with no restore");
                return Some(Symptom { expectation, ..symptom });
            }
            (Op::Orders(question), _) => self.player(&question.player).live.answered(answer),
            (Op::Saved(saved), Answer::Saved { settled, .. }) => {
                self.player(&saved.player).live.booked(*settled);
            }
            _ => {}
        }
        None
    }

    /// Saves everyone, and counts their items with those that Bardo holds.
    pub fn count(&mut self, host: &mut Host) -> Option<Symptom> {
        let mut epilogue = Vec::new();
        for player in self.players.values_mut() {
            player.catch_up();
            player.save();
            let saved = Command::from(player.on_disk.clone());
            epilogue.push(json!(saved));
            self.census.watch(&host.execute(saved));
        }
        let inventories = self.players.values().map(|player| &player.live);
        let count = self.census.count(inventories, host.world());
        let (item, surplus) = count.surplus.iter().next()?;
        let ledger = json!(host.world().peek(command::Ledger::new()).ok());
        let held = ledger["items"][item.as_str()]["held"].as_i64().unwrap_or(0) - surplus;
        let expect = json!({ "items": { item.as_str(): { "held": held } } });
        epilogue.push(json!({ "op": "ledger", "expect": expect }));
        let broken = if surplus > 0 { "items were doubled" } else { "items were lost" };
        Some(Symptom { epilogue, ..Symptom::host_bug(broken) })
    }
}

#[cfg(test)]
mod tests {
    use bardo::{Config, Stack, config::Inventories};

    use super::*;
    use crate::Setup;

    /// The core cannot be made to lose items, so a `saved` behind the game's back stands in.
    #[test]
    fn an_order_that_is_booked_wrongly_is_found_by_the_count() {
        let count = |lie: Option<command::Saved>| {
            let mut config = Config::default();
            config.inventories = Inventories::Game;
            let mut host = Host::open(Setup::new(config, Vec::new())).unwrap();
            let mut keeper = Keeper::new(1);
            let full = command::Carrying::new("a").inventory([Stack::new("rock", 1)]);
            let gift = command::Give::new("a", "gold", 5);
            for mut op in [Op::from(command::Join::new("a")), full.into(), gift.into()] {
                keeper.complete(&mut op);
                keeper.hear(Some(&op), &host.execute(op.clone().into()));
            }
            lie.into_iter().for_each(|lie| drop(host.execute(lie.into())));
            keeper.count(&mut host).map(|symptom| symptom.epilogue[1]["expect"].clone())
        };
        assert_eq!(count(None), None);
        let expected = json!({ "items": { "gold": { "held": 5 } } });
        assert_eq!(count(Some(command::Saved::new("a", 1))), Some(expected));
    }
}
