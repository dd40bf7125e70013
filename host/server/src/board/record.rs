//! What a world keeps for the console: its latest deaths, log lines, public emits and faults.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use bardo::{Audience, Event, EventKind, World, internal::decode::brief};
use bardo_runner::shown::Shown;
use serde_json::{Value, json};

use super::{
    death::{Death, Party},
    screen::Screen,
    view::{Scene, View},
};

const MAX_DEATHS: usize = 1000;
const MAX_LINES: usize = 200;
/// Each kind is kept apart, so that a chatty mod cannot push out its faults.
const MAX_EMITS: usize = 50;
const MAX_FAULTS: usize = 50;
const MAX_LINE_CHARS: usize = 2000;
/// However many pages are open, a world makes a view no more often than this.
const VIEW_LIFETIME: Duration = Duration::from_millis(100);

pub struct Board {
    /// What the config says of the map.
    terrain: Arc<Value>,
    deaths: VecDeque<Arc<Death>>,
    lines: VecDeque<Arc<Event>>,
    emits: VecDeque<Arc<Event>>,
    faults: VecDeque<Arc<Event>>,
    screen: Screen,
    death_count: u64,
    latest: Option<(Instant, Arc<View>)>,
}

fn keep<T>(ring: &mut VecDeque<Arc<T>>, most: usize, item: T) {
    if ring.len() == most {
        ring.pop_front();
    }
    ring.push_back(item.into());
}

impl Board {
    pub fn new(world: &World) -> Self {
        let config = world.config();
        let spawns = config.spawns.iter().map(|s| json!({"position": s.position, "team": s.team}));
        let terrain = json!({
            "preset": config.preset,
            "trigger": config.respawn.trigger,
            "up": config.up,
            "inventories": config.inventories,
            "zones": config.zones,
            "spawns": spawns.collect::<Vec<_>>(),
        });
        let (deaths, lines, emits, faults, screen) = Default::default();
        let terrain = terrain.into();
        Self { terrain, deaths, lines, emits, faults, screen, death_count: 0, latest: None }
    }

    pub fn note(&mut self, event: &Event, world: &World) {
        match &event.kind {
            EventKind::Died { player, killer, killed_by, weapon, body_part, position, .. } => {
                let death = Death {
                    seq: event.seq,
                    at: event.at,
                    victim: Party { position: *position, ..Party::of(player, world) },
                    killer: killer.as_ref().map(|killer| Party::of(killer, world)),
                    killed_by: killed_by.clone(),
                    weapon: weapon.clone(),
                    body_part: body_part.clone(),
                };
                self.death_count += 1;
                keep(&mut self.deaths, MAX_DEATHS, death);
            }
            EventKind::Log { .. } | EventKind::Audit { .. } => {
                keep(&mut self.lines, MAX_LINES, shortened(event));
            }
            EventKind::Emitted { .. } if event.audience == Audience::All => {
                keep(&mut self.emits, MAX_EMITS, shortened(event));
                if let Some(shown) = Shown::of(event) {
                    self.screen.show(shown, event.at);
                }
            }
            EventKind::ModFault { .. } | EventKind::ModDisabled { .. } => {
                keep(&mut self.faults, MAX_FAULTS, shortened(event));
            }
            _ => {}
        }
    }

    /// The world as of `now`, which its own time has not caught up with if it has been idle.
    pub fn view(&mut self, world: &World, now: u64) -> Arc<View> {
        self.latest.take_if(|(made_at, _)| made_at.elapsed() >= VIEW_LIFETIME);
        let make = || View {
            scene: Scene::of(world, now, self.terrain.clone(), self.death_count),
            screen: self.screen.as_of(now),
            deaths: self.deaths.iter().cloned().collect(),
            lines: self.lines.iter().chain(&self.emits).chain(&self.faults).cloned().collect(),
        };
        let view = self.latest.as_ref().map_or_else(|| make().into(), |(_, view)| view.clone());
        self.latest.get_or_insert((Instant::now(), view)).1.clone()
    }
}

fn shortened(event: &Event) -> Event {
    let mut event = event.clone();
    match &mut event.kind {
        EventKind::Log { message, .. } | EventKind::ModFault { message, .. } => {
            *message = brief(message, MAX_LINE_CHARS);
        }
        EventKind::Emitted { data: Some(data), .. } if data.as_str().len() > MAX_LINE_CHARS => {
            let start = Value::from(brief(data.as_str(), MAX_LINE_CHARS));
            start.try_into().into_iter().for_each(|start| *data = start);
        }
        _ => {}
    }
    event
}
