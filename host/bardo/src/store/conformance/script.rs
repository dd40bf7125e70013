//! The batches that the suite commits: those of real play, with what only mods write laid on top.

use std::{collections::BTreeMap, sync::Arc};

use bardo_core::{
    config::Inventories,
    engine::Engine,
    state::{Row, Timer},
};
use serde_json::{Value, json};

use crate::{
    Command, Config, Preset,
    store::{Batch, Stored},
};

pub(super) const WORLD: &str = "conformance";

/// What a load must give, in a form that can be compared.
pub(super) type Image = BTreeMap<String, Vec<u8>>;

pub(super) fn image(whole: &Batch) -> Image {
    let rows = whole.rows().filter_map(|row| {
        Some((format!("the row `{} {}`", row.kind, String::from_utf8_lossy(&row.key)), row.value?))
    });
    rows.chain(whole.events().map(|(seq, line)| (format!("event {seq}"), line))).collect()
}

pub(super) struct Script {
    pub config: Arc<Config>,
    /// Each batch, and the world after it.
    pub batches: Vec<(Batch, Image)>,
}

impl Script {
    pub fn new(inventories: Inventories) -> Self {
        let mut config = Config::preset(Preset::Rpg);
        config.inventories = inventories;
        config.limits.deaths_per_player = 1;
        let config = Arc::new(config);
        let mut engine =
            Engine::new(Stored::empty(WORLD, config.clone(), true).state, WORLD.into());
        let (mut batches, mut history, mut events_floor) = (Vec::new(), Vec::new(), 0);
        for (turn, (commands, mod_rows)) in turns().into_iter().enumerate() {
            let commands = commands.into_iter().filter_map(|line| Command::from_value(line).ok());
            let steps = commands.map(|command| engine.step(engine.state().now(), &command));
            let events: Vec<_> = steps.flat_map(|step| step.events).collect();
            let state = engine.state_mut();
            let mut changes = state.seal();
            state.sealed_is_stored();
            changes
                .rows
                .extend(mod_rows.into_iter().filter(|row| state.restore(row.clone()).is_ok()));
            if turn % 3 == 2 {
                events_floor = history.get(history.len() / 2).map_or(0, |it: &crate::Event| it.seq);
            }
            history.extend(events.iter().cloned());
            history.retain(|event| event.seq > events_floor);
            let whole = Batch::new(WORLD, state, state.everything());
            let whole = Batch { events: history.clone(), events_floor, ..whole };
            let batch = Batch { events, events_floor, ..Batch::new(WORLD, state, changes) };
            batches.push((batch, image(&whole)));
        }
        Self { config, batches }
    }
}

/// Commands that the mode does not have are refused, which does no harm.
fn turns() -> Vec<(Vec<Value>, Vec<Row>)> {
    let to = |op, player: &str| json!({"op": op, "player": player});
    let gift = |player: &str, key: &str| {
        json!({"op": "give", "player": player, "item": "gold", "quantity": 10, "key": key,
               "data": {"note": "a\u{0}b ' \" \\ \u{1f480}"}})
    };
    let errand = |errand: Value| json!({"op": "courier", "errand": errand});
    let send = |player: &str| json!({"op": "send-player", "player": player, "to": "b"});
    let crowd = || (0..100).map(|n| format!("p{n}"));
    let value = |key: &str, value: Option<&str>| {
        Row::Storage("m".into(), key.into(), value.map(Into::into))
    };
    let timer = |name: &str, data: Option<&str>| {
        let data = data.and_then(|text| text.parse().ok());
        Row::Timer("m".into(), name.into(), Some(Timer { due_at: 1 << 52, order: 0, data }))
    };
    let task = json!({"tell": {"leave": {"player": {"player": 1, "number": 1}}}});
    let waiting = json!({"lane": "own", "task": task, "chain": {"from_timer": false, "depth": 0}});
    let waiting = Some(serde_json::from_value(waiting).expect("it is today's stored form"));
    let (large, long) = ("x".repeat(64 << 10), "k".repeat(256));
    let awkward = ["k", "K", "k ", "k\u{0}", "k\u{0}k", "%", "é", "e\u{301}", "", &long];
    vec![
        (vec![to("join", "ada"), to("join", "Ada"), gift("ada", "first")], vec![]),
        (vec![], awkward.iter().map(|key| value(key, Some(key))).collect()),
        (
            vec![
                json!({"op": "carrying", "player": "Ada", "inventory": [{"item": "ore", "quantity": 2}]}),
                json!({"op": "death", "player": "ada", "position": [0.1, 1e-7, -3.5], "at": 5}),
            ],
            vec![
                timer("bare", None),
                timer("null", Some("null")),
                Row::Waiting("m".into(), 0, waiting),
            ],
        ),
        (vec![], vec![value("k", Some(&large)), value("K", None), value("never there", None)]),
        (crowd().flat_map(|p| [to("join", &p), gift(&p, &p), to("death", &p)]).collect(), vec![]),
        (
            vec![
                json!({"op": "saved", "player": "ada", "order": 1}),
                json!({"op": "tick", "at": 20_000}),
            ],
            vec![Row::Timer("m".into(), "bare".into(), None), Row::Waiting("m".into(), 0, None)],
        ),
        // Only the clock moves.
        (vec![json!({"op": "tick", "at": 20_001})], vec![]),
        // The history is amended, and its oldest deaths go.
        (vec![json!({"op": "return-grave", "grave": "gravestone_1", "by": "\u{1f480}"})], vec![]),
        (vec![to("spawn", "ada"), json!({"op": "death", "player": "ada", "at": 60_000})], vec![]),
        (vec![to("spawn", "ada")], vec![]),
        // One player leaves for another world, and one is taken there.
        (["p0", "p1"].into_iter().flat_map(|p| [to("spawn", p), send(p)]).collect(), vec![]),
        (
            vec![
                errand(json!({"dispatch": {"to": "b", "origin": "a", "players": ["p0", "p1"],
                                           "greeting": {"address": 1, "last_serial": 0}}})),
                errand(json!({"settle": {"verdicts": [
                    [{"player": "p0", "origin": "a", "serial": 1}, "accepted"],
                ]}})),
            ],
            vec![Row::Receipts("b/\u{0}".into(), Some(Box::default()))],
        ),
        // Graves and retry keys expire.
        (vec![json!({"op": "tick", "at": 80_000_000})], vec![value("K", Some("again"))]),
        (vec![to("leave", "ada")], vec![value("k", Some(""))]),
    ]
}
