//! One look at a world, for the page. A viewer gets it, so it holds nobody's items.

use std::{collections::HashMap, sync::Arc};

use bardo::{
    Answer, Blocked, Event, GraveInfo, ModInfo, PlayerInfo, PlayerState, Text, Vec3, World, command,
};
use serde::Serialize;
use serde_json::Value;

use super::{death::Death, screen::Screen};

const MAX_PLAYERS: usize = 1000;
/// Offline players are passed over, but not without end.
const MAX_PAGES: usize = 5;

pub struct View {
    pub(super) scene: Scene,
    pub(super) screen: Screen,
    pub(super) deaths: Vec<Arc<Death>>,
    pub(super) lines: Vec<Arc<Event>>,
}

impl View {
    /// The scene, and the deaths and lines after the `seq` that the page has.
    pub fn after(&self, seq: u64) -> impl Serialize {
        #[derive(Serialize)]
        struct Update<'a> {
            #[serde(flatten)]
            scene: &'a Scene,
            screen: &'a Screen,
            deaths: Vec<&'a Death>,
            lines: Vec<&'a Event>,
        }
        let deaths = self.deaths.iter().map(Arc::as_ref).filter(|death| death.seq > seq);
        let mut lines: Vec<_> =
            self.lines.iter().map(Arc::as_ref).filter(|line| line.seq > seq).collect();
        lines.sort_by_key(|line| line.seq);
        Update { scene: &self.scene, screen: &self.screen, deaths: deaths.collect(), lines }
    }
}

#[derive(Default, Serialize)]
pub(super) struct Scene {
    id: Text,
    at: u64,
    is_failing: bool,
    terrain: Arc<Value>,
    death_count: u64,
    players: Vec<Player>,
    graves: Vec<GraveInfo>,
    /// Whether there are more players or graves than are listed.
    is_cut: bool,
    mods: Vec<ModInfo>,
}

#[derive(Serialize)]
struct Player {
    key: Text,
    name: Text,
    team: Option<Text>,
    online: bool,
    state: PlayerState,
    life: u64,
    position: Vec3,
    interior: u32,
    died_at: Option<u64>,
    ready_at: Option<u64>,
    /// The mod that set the delay.
    decided_by: Option<Text>,
    blocked: Option<Blocked>,
    held_by: Vec<Text>,
}

impl Scene {
    pub fn of(world: &World, at: u64, terrain: Arc<Value>, death_count: u64) -> Self {
        let is_failing = world.is_failing();
        let mut scene = Self { at, is_failing, terrain, death_count, ..Self::default() };
        if let Ok(Answer::Hello { world: id, .. }) = world.peek(command::Hello::new()) {
            scene.id = id;
        }
        if let Ok(Answer::Mods { mods, .. }) = world.peek(command::Mods::new()) {
            scene.mods = mods;
        }
        scene.list_players(world);
        if let Ok(Answer::Graves { graves, next, .. }) = world.peek(command::Graves::new()) {
            (scene.graves, scene.is_cut) = (graves, scene.is_cut || next.is_some());
        }
        scene
    }

    fn list_players(&mut self, world: &World) {
        let locks = match world.peek(command::Locks::new()) {
            Ok(Answer::Locks { locks, .. }) => locks,
            _ => Vec::new(),
        };
        let locks: HashMap<_, _> = locks.iter().map(|lock| (lock.life, lock)).collect();
        let shown = |info: PlayerInfo| {
            let lock = locks.get(&info.life);
            (info.online || lock.is_some()).then(|| Player {
                key: info.player,
                name: info.name,
                team: info.team,
                online: info.online,
                state: info.state,
                life: info.life,
                position: info.position,
                interior: info.interior,
                died_at: lock.map(|lock| lock.created_at),
                ready_at: info.wait_ms.map(|wait_ms| world.now() + wait_ms),
                decided_by: lock.and_then(|lock| lock.delay_ms.and(lock.decided_by.clone())),
                blocked: info.blocked,
                held_by: info.held_by,
            })
        };
        let mut page = command::Players::new();
        for _ in 0..MAX_PAGES {
            let Ok(Answer::Players { players, next, .. }) = world.peek(page.clone()) else { break };
            self.players.extend(players.into_iter().filter_map(shown));
            (page.after, self.is_cut) = (next, next.is_some() || self.players.len() > MAX_PLAYERS);
            if next.is_none() || self.players.len() >= MAX_PLAYERS {
                break;
            }
        }
        self.players.truncate(MAX_PLAYERS);
    }
}
