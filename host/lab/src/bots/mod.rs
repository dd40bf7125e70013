//! Seeded bots that play as a game server would report them, its late and repeated reports
//! included. They do no I/O: ask for their commands, run those, and show them every step.

mod fight;
mod hurting;
mod looting;
mod saving;

use std::collections::BTreeMap;

use bardo::{
    Ability, Answer, Api, Command, Config, EventKind, GameEventInfo, Gamemode, GraveInfo, Op,
    PlayerState, ReportedAttacker, Stacks, Step, Text, Vec3, command,
    config::{Inventories, Trigger, ZoneKind},
};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64Mcg;
use serde_json::Value;

use crate::game::Inventory;

/// How often the bots act.
pub const TICK_MS: u64 = 250;
/// How long a bot that waits for `respawn-ready` does so before it asks anyway.
const PATIENCE_MS: u64 = 60_000;

const NAMES: [&str; 16] = [
    "badger", "heron", "lynx", "otter", "raven", "stoat", "viper", "wren", "bison", "crane",
    "gecko", "ibex", "marten", "newt", "osprey", "puffin",
];

/// A match's worth of bots.
pub struct Bots {
    rng: Pcg64Mcg,
    config: Config,
    game_events: Vec<GameEventInfo>,
    /// Whether any mod is for API 1.1 or later.
    is_modern: bool,
    wishes_are_needed: bool,
    has_greeted: bool,
    bots: Vec<Bot>,
    by_key: BTreeMap<Text, usize>,
    graves: BTreeMap<Text, GraveInfo>,
    /// Reports that the network is holding up, by when they arrive.
    late: Vec<(u64, Command)>,
    saves_at: u64,
    /// The commands of the present tick.
    out: Vec<Command>,
}

#[derive(Default)]
struct Bot {
    key: Text,
    team: Option<Text>,
    presence: Presence,
    life: u64,
    position: Vec3,
    interior: u32,
    goal: Option<Vec3>,
    /// As Bardo last sent it.
    inventory: Stacks,
    /// In its place, if the game keeps the inventories.
    own: Option<Inventory>,
    /// The last order that Bardo is known to have booked.
    settled: u64,
    must_ask: bool,
    asks_to_respawn_at: u64,
    /// Graves that this bot has tried, and will not walk to again.
    tried: Vec<Text>,
    game_events_sent: u64,
    /// In this life, the latest first.
    hurt_by: Vec<ReportedAttacker>,
}

#[derive(Clone, Copy)]
enum Presence {
    Away {
        until: u64,
    },
    /// Dead, or not spawned yet.
    Out,
    Playing {
        since: u64,
        confirmed: bool,
    },
}

impl Default for Presence {
    fn default() -> Self {
        Self::Away { until: 0 }
    }
}

impl Bots {
    /// `count` bots for a world with this config and these mods, seeded by the config.
    pub fn new(count: usize, config: &Config, gamemodes: &[Gamemode]) -> Self {
        let has_teams = config.preset == bardo::Preset::Arena;
        let mut teams: Vec<Text> =
            config.spawns.iter().filter_map(|spawn| spawn.team.clone()).collect();
        teams.sort();
        teams.dedup();
        if teams.is_empty() && has_teams {
            teams = vec!["red".into(), "blue".into()];
        }
        let bot = |index: usize| {
            let key: Text = match (NAMES[index % NAMES.len()], index / NAMES.len()) {
                (name, 0) => name.into(),
                (name, round) => format!("{name}-{}", round + 1).into(),
            };
            let team = index.checked_rem(teams.len()).map(|index| teams[index].clone());
            let own = (config.inventories == Inventories::Game)
                .then(|| Inventory::new(&key, saving::SLOTS));
            Bot { key, team, own, ..Bot::default() }
        };
        let bots: Vec<Bot> = (0..count).map(bot).collect();
        let manifests = gamemodes.iter().filter_map(Gamemode::manifest);
        Self {
            rng: Pcg64Mcg::seed_from_u64(config.seed),
            config: config.clone(),
            is_modern: manifests.clone().any(|manifest| manifest.api >= Api::V1_1),
            wishes_are_needed: manifests.clone().any(|it| it.needs.contains(&Ability::Wishes)),
            has_greeted: false,
            game_events: manifests.flat_map(|manifest| manifest.events.clone()).collect(),
            by_key: bots.iter().enumerate().map(|(index, bot)| (bot.key.clone(), index)).collect(),
            bots,
            graves: BTreeMap::new(),
            late: Vec::new(),
            saves_at: 0,
            out: Vec::new(),
        }
    }

    /// What the game would send at `now`. Call it every [`TICK_MS`].
    pub fn commands(&mut self, now: u64) -> Vec<Command> {
        self.send(command::Tick::new());
        self.greet();
        self.save(now);
        let arrived = self.late.extract_if(.., |(at, _)| *at <= now);
        self.out.extend(arrived.map(|(_, report)| report));
        for index in 0..self.bots.len() {
            self.act(index, now);
            self.ask_for_orders(index);
        }
        std::mem::take(&mut self.out)
    }

    /// Learns from a step, as a game would.
    pub fn observe(&mut self, step: &Step) {
        let id = step.reply.as_ref().and_then(|reply| reply.id.as_ref());
        let asker = id.and_then(|id| id.as_str().parse::<usize>().ok());
        self.follow_orders(step, asker);
        for event in &step.events {
            match &event.kind {
                EventKind::Spawned { player, life, point, .. } => self.update(player, |bot| {
                    bot.presence = Presence::Playing { since: event.at, confirmed: false };
                    (bot.life, bot.position, bot.interior) =
                        (*life, point.position, point.interior);
                    (bot.goal, bot.asks_to_respawn_at) = (None, 0);
                    bot.hurt_by.clear();
                }),
                EventKind::Died { player, .. } => {
                    self.update(player, |bot| bot.presence = Presence::Out)
                }
                EventKind::RespawnReady { player, .. } => {
                    self.update(player, |bot| bot.asks_to_respawn_at = 0)
                }
                EventKind::TeamChanged { player, team, .. } => {
                    self.update(player, |bot| bot.team.clone_from(team));
                }
                EventKind::ItemsChanged { inventory, .. } => {
                    if let bardo::Audience::Player { to, .. } = &event.audience {
                        self.update(to, |bot| bot.inventory = inventory.clone());
                    }
                }
                EventKind::Grave(grave) => {
                    drop(self.graves.insert(grave.grave.clone(), grave.clone()))
                }
                EventKind::GraveRemoved(grave) => drop(self.graves.remove(&grave.grave)),
                _ => {}
            }
        }
        // A kept player who comes back alive gets no `spawned`.
        if let Some(reply) = &step.reply
            && let Ok(Answer::Joined {
                life,
                state: PlayerState::Alive | PlayerState::Respawning,
                ..
            }) = reply.result
            && let Some(index) = asker
            && let Some(bot) =
                self.bots.get_mut(index).filter(|bot| matches!(bot.presence, Presence::Out))
        {
            (bot.life, bot.presence) = (life, Presence::Playing { since: 0, confirmed: false });
        }
    }

    fn update(&mut self, key: &str, change: impl FnOnce(&mut Bot)) {
        let bot = self.by_key.get(key).map(|&index| &mut self.bots[index]);
        // A bot that has just left may still hear of what happened before.
        if let Some(bot) = bot.filter(|bot| !matches!(bot.presence, Presence::Away { .. })) {
            change(bot);
        }
    }

    fn send(&mut self, op: impl Into<Op>) {
        self.out.push(Command::from(op.into()));
    }

    /// Whether something that happens about once in `seconds` happens in this tick.
    fn once_in(&mut self, seconds: f64) -> bool {
        self.rng.random_bool((TICK_MS as f64 / 1000.0 / seconds).min(1.0))
    }

    fn plays_with_items(&self) -> bool {
        self.config.death.default_zone != ZoneKind::None || !self.config.zones.is_empty()
    }

    fn act(&mut self, index: usize, now: u64) {
        let (key, presence) = (self.bots[index].key.clone(), self.bots[index].presence);
        match presence {
            Presence::Away { until } if now < until => {}
            Presence::Away { .. } => {
                let mut join = command::Join::new(key);
                join.team = self.bots[index].team.clone();
                self.out.push(Command::from(join).id(index as u64));
                let bot = &mut self.bots[index];
                (bot.presence, bot.must_ask, bot.asks_to_respawn_at) = (Presence::Out, true, 0);
            }
            _ if self.once_in(300.0) => {
                self.send(command::Leave::new(key));
                let until = now + self.rng.random_range(2000..40_000);
                self.bots[index].presence = Presence::Away { until };
            }
            Presence::Out
                if self.config.respawn.trigger == Trigger::Request
                    && now >= self.bots[index].asks_to_respawn_at =>
            {
                // Both kinds of game are played: one that waits to be told, and one that polls.
                if self.bots[index].own.is_some() {
                    self.bots[index].asks_to_respawn_at = now + PATIENCE_MS;
                }
                let mut request = command::Respawn::new(key);
                request.data = self.wish();
                self.send(request);
            }
            Presence::Out => self.wish_under_timer(index),
            Presence::Playing { since, confirmed: false } => {
                self.send(command::Confirm::new(key).life(self.bots[index].life));
                self.bots[index].asks_to_respawn_at = 0;
                self.bots[index].presence = Presence::Playing { since, confirmed: true };
            }
            Presence::Playing { .. } => {
                if self.plays_with_items() {
                    self.handle_items(index);
                }
                self.send_game_event(index);
                self.roam_and_fight(index, now);
            }
        }
    }

    /// Sends an event that a manifest lists. Whole numbers in its example count up, as a
    /// checkpoint's would. One with no data is taken for an admin's command, and is rare.
    fn send_game_event(&mut self, index: usize) {
        let Some(example) = self.game_events.choose(&mut self.rng).cloned() else { return };
        if !self.once_in(if example.data.is_some() { 5.0 } else { 1200.0 }) {
            return;
        }
        let bot = &mut self.bots[index];
        let mut event = command::GameEvent::new(example.name).player(&bot.key);
        if let Some(mut data) = example.data.map(|data| data.to_value()) {
            for value in data.as_object_mut().into_iter().flat_map(|fields| fields.values_mut()) {
                match value {
                    Value::Number(number) if number.is_u64() => {
                        let counted =
                            number.as_u64().unwrap_or(0).saturating_add(bot.game_events_sent % 8);
                        *number = counted.into();
                    }
                    _ => {}
                }
            }
            bot.game_events_sent += 1;
            event.data = data.try_into().ok();
        }
        self.send(event);
    }
}
