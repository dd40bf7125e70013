//! What a world keeps for the console: its latest deaths and lines, and the players' screen.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use bardo::{Audience, Event, Step, Text, World};
use bardo_runner::shown::Shown;
use serde_json::{Value, json};

use super::{
    death::Death,
    logbook::Logbook,
    screen::Screen,
    view::{Past, Scene, View},
};

const MAX_DEATHS: usize = 1000;
/// However many pages are open, a world makes a view no more often than this.
const VIEW_LIFETIME: Duration = Duration::from_millis(100);
/// In a crowded world a view lasts longer, so that views take at most this part of its time.
const VIEW_SHARE: u32 = 20;
const LONGEST_VIEW_LIFETIME: Duration = Duration::from_secs(2);

pub struct Board {
    /// What the config says of the map.
    terrain: Arc<Value>,
    past: Past,
    deaths: VecDeque<Arc<Death>>,
    logbook: Logbook,
    screen: Screen,
    /// With the time until which it serves.
    latest: Option<(Instant, Arc<View>)>,
}

/// A world between two of its steps.
pub struct Sight<'a> {
    pub world: &'a World,
    pub board: &'a mut Board,
    /// Its own time has not caught up with this if it has been idle.
    pub now: u64,
}

impl Board {
    /// `opening` has the steps that the world opened with, which are noted next.
    pub fn new(world: &World, opening: &[Step]) -> Self {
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
        let first = opening.iter().flat_map(|step| &step.events).next();
        let first_seq = first.map_or(u64::MAX, |event| event.seq);
        let earlier = || world.kept_events().filter(|event| event.seq < first_seq);
        let opened = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        let seq = earlier().next_back().map_or(0, |event| event.seq);
        Self {
            terrain: terrain.into(),
            past: Past { opened, seq, death_count: 0 },
            deaths: Death::stored(world, first_seq, MAX_DEATHS).into_iter().map(Arc::new).collect(),
            logbook: Logbook::recalling(earlier()),
            screen: Screen::default(),
            latest: None,
        }
    }

    pub fn note(&mut self, event: &Event, world: &World) {
        self.past.seq = event.seq;
        self.logbook.note(event);
        if let Some(death) = Death::of(event, world) {
            self.past.death_count += 1;
            if self.deaths.len() == MAX_DEATHS {
                self.deaths.pop_front();
            }
            self.deaths.push_back(death.into());
        } else if event.audience == Audience::All
            && let Some(shown) = Shown::of(event)
        {
            self.screen.show(shown, event.at);
        }
    }

    /// Before the events of the step that loaded, reloaded or unloaded the mod.
    pub fn note_swap(&mut self, name: Text) {
        self.logbook.note_swap(name, self.past.seq);
    }
}

impl Sight<'_> {
    pub fn view(&mut self) -> Arc<View> {
        let (board, started) = (&mut *self.board, Instant::now());
        if let Some((_, view)) = board.latest.as_ref().filter(|(until, _)| started < *until) {
            return view.clone();
        }
        let view = Arc::new(View {
            scene: Scene::of(self.world, self.now, board.terrain.clone()),
            past: board.past,
            margins: board.logbook.margins.clone(),
            screen: board.screen.as_of(self.now),
            deaths: board.deaths.iter().cloned().collect(),
            lines: board.logbook.lines(),
        });
        let lifetime = (started.elapsed() * VIEW_SHARE).clamp(VIEW_LIFETIME, LONGEST_VIEW_LIFETIME);
        board.latest = Some((Instant::now() + lifetime, view.clone()));
        view
    }
}
