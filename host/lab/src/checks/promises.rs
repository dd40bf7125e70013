//! The checks that need no code: a manifest's `conserve` and `eventually`.

use bardo::{
    Answer, Config, Event, EventKind, Eventually, FuzzRules, SpawnCause, Text, World, command,
};

use super::breach::{Breach, Rule};

/// One entry of `eventually`.
struct Awaited {
    rule: Eventually,
    within_ms: u64,
    /// When the emit became due, until it comes.
    owed_since: Option<u64>,
}

pub(super) struct Promises {
    /// The mod's.
    pub name: String,
    conserved: Vec<String>,
    awaited: Vec<Awaited>,
}

impl Awaited {
    fn hear(&mut self, name: &str, event: &Event) {
        let begins = match (&event.kind, &self.rule.after) {
            (EventKind::Emitted { r#mod, name: emit, .. }, after) if r#mod == name => {
                self.owed_since.take_if(|_| *emit == *self.rule.emit);
                after.as_deref() == Some(emit)
            }
            (EventKind::Died { .. } | EventKind::Spawned { cause: SpawnCause::Join, .. }, None) => {
                true
            }
            _ => false,
        };
        if begins {
            self.owed_since.get_or_insert(event.at);
        }
    }

    fn deadline(&self, stopped_at: u64) -> Option<u64> {
        Some(self.owed_since?.max(stopped_at) + self.within_ms)
    }
}

impl Promises {
    pub fn new(name: &str, rules: &FuzzRules, config: &Config) -> Self {
        let awaited = rules.eventually.iter().map(|rule| Awaited {
            rule: rule.clone(),
            within_ms: rule.within_ms.unwrap_or(config.respawn.max_delay_ms).into(),
            owed_since: None,
        });
        Self { name: name.into(), conserved: rules.conserve.clone(), awaited: awaited.collect() }
    }

    /// `made` has a mod, an item and some units. A `take` and a `give` in one step cancel out.
    pub fn conserve(&self, made: &[(Text, Text, i64)], at: u64) -> Vec<Breach> {
        let judge = |item: &String| {
            let own = made.iter().filter(|(by, own, _)| *by == *self.name && *own == **item);
            let units: i64 = own.map(|(_, _, units)| units).sum();
            let verb = if units > 0 { "made" } else { "removed" };
            (units != 0).then(|| {
                let message = format!(
                    "`{}` {verb} {} of `{item}`, whose total it must not change (`conserve`)",
                    self.name,
                    units.unsigned_abs()
                );
                Breach::new(Rule::Conserve, at, &format!("{item} {verb}"), message)
            })
        };
        self.conserved.iter().filter_map(judge).collect()
    }

    pub fn hear(&mut self, events: &[Event]) {
        for awaited in &mut self.awaited {
            events.iter().for_each(|event| awaited.hear(&self.name, event));
        }
    }

    /// When each emit that is owed must have come, if play stopped at this time.
    pub fn deadlines(&self, stopped_at: u64) -> impl Iterator<Item = u64> {
        self.awaited.iter().filter_map(move |awaited| awaited.deadline(stopped_at))
    }

    /// The emits that are overdue. An empty server is owed none.
    pub fn overdue(&mut self, world: &World, stopped_at: u64) -> Vec<Breach> {
        let mut breaches = Vec::new();
        for awaited in &mut self.awaited {
            let is_due = awaited.deadline(stopped_at).is_some_and(|at| at <= world.now());
            if awaited.owed_since.take_if(|_| is_due).is_some() && has_players(world) {
                let Eventually { emit, after, .. } = &awaited.rule;
                let after = after.as_ref().map_or(String::new(), |it| format!(" after `{it}`"));
                let message = format!(
                    "`{}` has not emitted `{emit}`{after}, {} ms after play stopped (`eventually`)",
                    self.name, awaited.within_ms
                );
                let key = format!("{emit}{after}");
                breaches.push(Breach::new(Rule::Eventually, world.now(), &key, message));
            }
        }
        breaches
    }
}

fn has_players(world: &World) -> bool {
    matches!(world.peek(command::Players::new()), Ok(Answer::Players { players, next, .. })
        if next.is_some() || players.iter().any(|player| player.online))
}
