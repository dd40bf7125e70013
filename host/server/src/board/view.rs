//! One look at a world, for the page. A viewer gets it, so it holds nobody's items.

use std::sync::Arc;

use bardo::{
    Answer, Event, GraveInfo, ModInfo, World, command,
    internal::{Census, Glance},
};
use serde::Serialize;
use serde_json::Value;

use super::{death::Death, logbook::Margins, screen::Screen};

/// Of each, on the map. The census counts them all.
const MAX_DRAWN: u32 = 1000;
const WAITING_PER_PAGE: usize = 100;

/// How far the board has followed its world.
#[derive(Clone, Copy, Serialize)]
pub struct Past {
    /// Tells one opening of a world from another.
    pub opened: u64,
    pub seq: u64,
    /// Since it was opened.
    pub death_count: u64,
}

pub struct View {
    pub(super) scene: Scene,
    pub(super) past: Past,
    pub(super) margins: Margins,
    pub(super) screen: Screen,
    pub(super) deaths: Vec<Arc<Death>>,
    pub(super) lines: Vec<Arc<Event>>,
}

/// A page of the players who wait.
#[derive(Serialize)]
pub struct Queue {
    from: usize,
    total: usize,
    players: Vec<Glance>,
}

impl View {
    /// The page that has the `from`th, or else the last.
    pub fn queue(&self, world: &World, from: usize) -> Queue {
        let all = &self.scene.census.waiting;
        let from = from.min(all.len().saturating_sub(1)) / WAITING_PER_PAGE * WAITING_PER_PAGE;
        let page = all[from..].iter().take(WAITING_PER_PAGE);
        let players = page.filter_map(|&id| world.state().glance(id, self.scene.at));
        Queue { from, total: all.len(), players: players.collect() }
    }

    /// The scene, and the deaths and lines after the `seq` that the page has, if it has any.
    pub fn after(
        &self,
        seq: Option<u64>,
        waiting: Queue,
        trouble: Option<String>,
    ) -> impl Serialize {
        #[derive(Serialize)]
        struct Update<'a> {
            #[serde(flatten)]
            scene: &'a Scene,
            #[serde(flatten)]
            past: Past,
            #[serde(flatten)]
            margins: &'a Margins,
            screen: &'a Screen,
            deaths: Vec<&'a Death>,
            lines: Vec<&'a Event>,
            waiting: Queue,
            trouble: Option<String>,
        }
        let Self { scene, past, margins, screen, deaths, lines } = self;
        let deaths = deaths.iter().map(Arc::as_ref).filter(|death| Some(death.seq) > seq).collect();
        let mut lines: Vec<_> =
            lines.iter().map(Arc::as_ref).filter(|line| Some(line.seq) > seq).collect();
        lines.sort_by_key(|line| line.seq);
        Update { scene, past: *past, margins, screen, deaths, lines, waiting, trouble }
    }
}

#[derive(Serialize)]
pub(super) struct Scene {
    at: u64,
    terrain: Arc<Value>,
    census: Census,
    /// Those who are online.
    players: Vec<Glance>,
    graves: Vec<GraveInfo>,
    mods: Vec<ModInfo>,
}

impl Scene {
    pub fn of(world: &World, at: u64, terrain: Arc<Value>) -> Self {
        let state = world.state();
        let online = state.online_ids().filter_map(|id| state.glance(id, at));
        let players = online.take(MAX_DRAWN as usize).collect();
        let graves = match world.peek(command::Graves::new().limit(MAX_DRAWN)) {
            Ok(Answer::Graves { graves, .. }) => graves,
            _ => Vec::new(),
        };
        let mods = match world.peek(command::Mods::new()) {
            Ok(Answer::Mods { mods, .. }) => mods,
            _ => Vec::new(),
        };
        Self { at, terrain, census: state.census(at), players, graves, mods }
    }
}
