//! Making up the next moves of a match, from the state that it is in.

use std::collections::BTreeMap;

use bardo::{
    Answer, GraveInfo, Op, PlayerState, ReportedAttacker, Stack, Stacks, Text, World, command,
    config::Trigger,
};
use rand::{RngExt, seq::IndexedRandom};

use super::{
    case::{CURRENT_LIFE, CURRENT_ORDER, Move},
    values::{PLAYERS, Values},
};
use crate::driving::player;

#[derive(Clone, Copy)]
enum Deed {
    Death,
    Event,
    Presence,
    Respawn,
    Wait,
    Facts,
    Walk,
    Items,
    Grave,
    Restart,
    Hit,
}

const DEEDS: [(Deed, u32); 11] = [
    (Deed::Death, 60),
    (Deed::Event, 40),
    (Deed::Presence, 24),
    (Deed::Respawn, 16),
    (Deed::Wait, 12),
    (Deed::Facts, 8),
    (Deed::Walk, 6),
    (Deed::Items, 12),
    (Deed::Grave, 8),
    (Deed::Restart, 1),
    (Deed::Hit, 14),
];

/// Each run has a temper of its own, with few players and some deeds left out. An even mix of
/// everything would rarely get ten of one thing in a row.
pub(super) struct Inventor<'a> {
    pub values: Values<'a>,
    deeds: [(Deed, u32); DEEDS.len()],
    players: usize,
}

impl<'a> Inventor<'a> {
    pub fn new(mut values: Values<'a>) -> Self {
        let mut deeds = DEEDS.map(|(deed, weight)| (deed, weight * values.one_of([0, 0, 1, 1, 4])));
        deeds[0].1 += 1;
        Self { deeds, players: values.one_of([1, 2, 2, 3, 3, 4, PLAYERS.len()]), values }
    }

    fn someone(&mut self) -> Text {
        PLAYERS[self.values.rng.random_range(0..self.players)].into()
    }

    pub fn invent(&mut self, world: &World) -> Vec<Move> {
        let deed = self.deeds.choose_weighted(&mut self.values.rng, |(_, weight)| *weight);
        let (deed, key) = (deed.map_or(Deed::Death, |(deed, _)| *deed), self.someone());
        let wait_ms = self.values.wait_ms();
        let op = match deed {
            Deed::Death => self.death(key),
            Deed::Event => {
                let (name, data) = self.values.event();
                let mut event = command::GameEvent::new(name);
                (event.player, event.data) = (self.values.chance(88).then_some(key), data);
                event.into()
            }
            Deed::Presence if player(world, &key).is_some_and(|info| info.online) => {
                match self.keeps_items() && self.values.chance(15) {
                    true => command::LeaveAll::new().into(),
                    false => command::Leave::new(key).into(),
                }
            }
            Deed::Presence => self.join(key),
            Deed::Respawn => match self.values.rng.random_range(0..5) {
                0 => command::Confirm::new(key).into(),
                1 => command::ForceSpawn::new(key).into(),
                _ => self.respawn(key),
            },
            Deed::Hit => self.hit(key),
            Deed::Wait => return vec![Move::after(wait_ms.max(5000), command::Tick::new())],
            Deed::Facts => self.facts(key),
            Deed::Walk => {
                let position = world.config().bounds.clamp(self.values.position());
                let mut walk = command::Move::new(key, position);
                walk.interior = self.values.maybe(15, Values::interior);
                walk.into()
            }
            Deed::Items if self.keeps_items() => self.own_items(key, world),
            Deed::Items => self.items(key, world),
            Deed::Grave => return self.visit_grave(key, world),
            Deed::Restart => return vec![Move { wait_ms, command: None }],
        };
        vec![Move::after(wait_ms, op)]
    }

    /// The next move towards a world in which `op` takes effect: who acts must have joined, and who
    /// dies must live. A killer who has left or died stays so.
    pub fn prepare(&mut self, op: &Op, world: &World) -> Option<Move> {
        let (key, must_live) = match op {
            Op::Death(death) => {
                if let Some(killer) = death.killer.as_ref().filter(|k| player(world, k).is_none())
                    && self.values.chance(85)
                {
                    return Some(Move::now(self.join(killer.clone())));
                }
                (&death.player, true)
            }
            Op::Hit(hit) if player(world, &hit.attacker).is_none() => (&hit.attacker, false),
            Op::Hit(hit) => (&hit.player, true),
            Op::Loot(loot) => (&loot.player, true),
            Op::SetItems(set) => (&set.player, true),
            Op::GameEvent(event) => (event.player.as_ref()?, false),
            Op::Move(walk) => (&walk.player, false),
            Op::Carrying(view) => (&view.player, false),
            Op::Give(give) => (&give.player, false),
            Op::Set(set) => (&set.player, false),
            _ => return None,
        };
        let Some(info) = player(world, key).filter(|info| info.online) else {
            return Some(Move::now(self.join(key.clone())));
        };
        if !must_live || matches!(info.state, PlayerState::Alive | PlayerState::Respawning) {
            return None;
        }
        let wait_ms = info.wait_ms.unwrap_or(0);
        Some(if info.blocked.is_some() || self.values.chance(25) {
            Move::now(command::ForceSpawn::new(key))
        } else if world.config().respawn.trigger == Trigger::Timer {
            Move::after(wait_ms, command::Tick::new())
        } else {
            Move::after(wait_ms, self.respawn(key.clone()))
        })
    }

    fn respawn(&mut self, key: Text) -> Op {
        let mut respawn = command::Respawn::new(key);
        respawn.data = self.values.maybe(30, Values::wish).flatten();
        respawn.into()
    }

    fn attacker(&mut self) -> ReportedAttacker {
        let mut attacker = ReportedAttacker::new(self.someone());
        attacker.damage = self.values.maybe(70, |values| values.number().abs());
        attacker.weapon = self.values.maybe(50, Values::weapon);
        attacker
    }

    fn hit(&mut self, key: Text) -> Op {
        let ReportedAttacker { attacker, damage, weapon, .. } = self.attacker();
        let mut hit = command::Hit::new(key, attacker);
        (hit.damage, hit.weapon) = (damage, weapon);
        hit.life = self.values.chance(50).then_some(CURRENT_LIFE);
        hit.into()
    }

    fn join(&mut self, key: Text) -> Op {
        let (mut join, values) = (command::Join::new(key), &mut self.values);
        join.name = values.maybe(30, |values| values.word(&["guest"]));
        join.team = values.maybe(50, Values::team);
        join.position = values.maybe(10, |values| values.config.bounds.clamp(values.position()));
        if self.keeps_items() && self.values.chance(30) {
            join = join.placed(true).position(self.values.position());
        }
        join.into()
    }

    fn death(&mut self, key: Text) -> Op {
        let mut death = command::Death::new(key);
        death.killer = self.values.chance(75).then(|| self.someone());
        let values = &mut self.values;
        death.life = values.maybe(92, |values| if values.chance(98) { CURRENT_LIFE } else { 0 });
        death.weapon = values.maybe(90, Values::weapon);
        death.body_part = values.maybe(60, Values::body_part);
        death.killed_by = values.maybe(15, |values| values.word(&["goblin"]));
        death.position = values.maybe(50, Values::position);
        death.interior = values.maybe(10, Values::interior);
        death.inventory = self.values.chance(4).then(|| self.inventory());
        let attackers = self.values.maybe(8, |values| values.one_of([0, 1, 2, 4]));
        death.attackers = attackers.map(|count| (0..count).map(|_| self.attacker()).collect());
        if self.keeps_items() && self.values.chance(80) {
            death.order = Some(self.some_order());
        }
        death.into()
    }

    fn facts(&mut self, key: Text) -> Op {
        let (set, values) = (command::Set::new(key), &mut self.values);
        match values.rng.random_range(0..6) {
            0 | 1 => set.team(values.team()),
            2 => set.duel(values.chance(60)),
            3 => set.skulled(values.chance(70)),
            4 => set.protect_item(true).prayer(values.one_of([0, 10])),
            _ => {
                let tiers: Vec<_> = values.config.graves.tiers.keys().collect();
                set.grave_tier(values.pick(&tiers).cloned().unwrap_or_default())
            }
        }
        .into()
    }

    /// Often full.
    pub fn inventory(&mut self) -> Stacks {
        let slots = self.values.config.limits.inventory_slots.min(256);
        let count = self.values.one_of([0, 1, 2, 5, slots, slots]).min(slots);
        let stack = |slot| match self.values.stack() {
            _ if slot > 4 => Stack::new(format!("junk{slot}"), 1),
            mut stack => {
                stack.quantity = stack.quantity.min(self.values.config.item(&stack.item).max_stack);
                stack
            }
        };
        (0..count).map(stack).collect()
    }

    fn items(&mut self, key: Text, world: &World) -> Op {
        let held = player(world, &key).and_then(|info| self.values.pick(&info.inventory));
        let slot = self.values.one_of(["weapon", "head"]);
        match (self.values.rng.random_range(0..8), held) {
            (0 | 1, _) => command::SetItems::new(key, 0, self.inventory(), BTreeMap::new()).into(),
            (2, Some(held)) => command::Take::new(key, held.item, 1).into(),
            (3, Some(held)) => command::Equip::new(key, slot, held.item).into(),
            (4, Some(_)) => command::Unequip::new(key, slot).into(),
            _ => {
                let Stack { item, quantity, data, .. } = self.values.stack();
                let mut give = command::Give::new(key, item, quantity);
                give.data = data;
                give.into()
            }
        }
    }

    fn visit_grave(&mut self, key: Text, world: &World) -> Vec<Move> {
        let graves = match world.peek(command::Graves::new()) {
            Ok(Answer::Graves { graves, .. }) => graves,
            _ => Vec::new(),
        };
        let Some(GraveInfo { grave, owner, position, interior, pending, .. }) =
            self.values.pick(&graves)
        else {
            let hoard: Op = match self.keeps_items() {
                true => command::Carrying::new(&key).inventory(self.inventory()).into(),
                false => command::SetItems::new(&key, 0, self.inventory(), BTreeMap::new()).into(),
            };
            return vec![Move::now(hoard), Move::now(self.death(key))];
        };
        let key = if self.values.chance(50) { owner.clone() } else { key };
        let mut moves: Vec<_> =
            self.prepare(&command::Loot::new(&key, &grave).into(), world).into_iter().collect();
        if pending && self.values.chance(85) {
            moves.push(Move::now(command::Saved::new(owner, CURRENT_ORDER)));
        }
        let wait_ms = self.values.one_of([0, 0, 0, 61_000, 901_000]);
        moves.push(Move::after(wait_ms, command::Move::new(&key, position).interior(interior)));
        moves.push(match self.values.rng.random_range(0..8) {
            0 => Move::now(command::Bless::new(key, grave)),
            1 => Move::now(command::Repair::new(key, grave)),
            2 => {
                Move::now(command::Loot::new(key, grave).item(self.values.stack().item).quantity(1))
            }
            _ => Move::now(command::Loot::new(key, grave)),
        });
        moves
    }
}
