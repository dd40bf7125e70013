//! Joins, deaths, graves, faults, reloads and new links, for a long time: does anything grow?
//! Every other world is under item orders.

use std::{
    collections::BTreeMap,
    fs,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use bardo_tests::network::Server;
use serde_json::{Value, json};

use crate::load::{self, Storage};

const WORLDS: usize = 4;
const PLAYERS: u64 = 500;
const DEATH_EVERY: Duration = Duration::from_millis(10);
const SAMPLES: u32 = 20;
const GAMEMODE: &str = include_str!("soak.lua");
/// A mod does not hear its own messages and changes of team.
const LISTENER: &str = "--! api = '1.1'
--! subscribes = ['*']
function message() bardo.emit('heard') end
function team_changed() bardo.emit('team-heard') end";

/// What is kept for an hour by default is kept for seconds, so that pruning shows in a short run.
const CONFIG: &str = "preset = 'rpg'
graves = { lifetime_ms = 5000, pile_lifetime_ms = 5000 }
limits = { retry_key_ms = 10000, audit_rows = 1000, deaths = 5000 }
mod_limits = { faults_in_a_row = 100 }
mods = [
  { name = 'rule', allow = ['kill', 'move-items', 'publish'] },
  { name = 'listener', path = '../listener.lua' },
]";

fn has_orders(world: usize) -> bool {
    world % 2 == 1
}

fn config(world: usize) -> String {
    format!("inventories = '{}'\n{CONFIG}", if has_orders(world) { "game" } else { "bardo" })
}

fn visit(n: u64, has_orders: bool) -> Vec<Value> {
    let [player, rival] = [n, n + PLAYERS - 1].map(|n| format!("p{}", n % PLAYERS));
    let mut commands = vec![
        json!({"op": "join", "player": player}),
        json!({"op": "spawn", "player": player}),
        json!({"op": "give", "player": player, "item": "ore", "quantity": 10, "key": format!("k{n}")}),
    ];
    if has_orders {
        let ore = [json!({"item": "ore", "quantity": 10})];
        commands.push(json!({"op": "carrying", "player": player, "inventory": ore}));
    }
    if n > 1 && n % 3 != 1 {
        commands.push(json!({"op": "hit", "player": player, "attacker": rival}));
    }
    commands.push(match n % 4 {
        0 => json!({"op": "event", "name": "sacrifice", "player": player}),
        _ => json!({"op": "death", "player": player, "position": [n % 100, 0, 0]}),
    });
    commands.extend(n.is_multiple_of(3).then(|| json!({"op": "leave", "player": player})));
    commands.extend(n.is_multiple_of(200).then(|| json!({"op": "reload", "mod": "rule"})));
    commands
}

/// What a game that saves at once, or an admin, sends on hearing this.
fn response_to(event: &Value, n: u64) -> Option<Value> {
    let is_to_mend = event["kind"] == "grave" && event["pending"] != true;
    match event["event"].as_str()? {
        "item-order" => {
            Some(json!({"op": "saved", "player": event["player"], "order": event["order"]}))
        }
        "grave" if is_to_mend && n.is_multiple_of(7) => {
            Some(json!({"op": "return-grave", "grave": event["grave"], "by": "an admin"}))
        }
        _ => None,
    }
}

/// Returns how often each event, emit and refusal came.
fn play(server: &Server, world: usize, until: Instant) -> BTreeMap<String, u64> {
    let name = format!("w{world}");
    let (mut link, mut due) = (server.link(&name), Instant::now());
    let (mut seen, mut responses) = (BTreeMap::new(), Vec::new());
    for n in (1..).take_while(|_| Instant::now() < until) {
        let mut commands = std::mem::take(&mut responses);
        commands.extend(visit(n, has_orders(world)));
        link.write(commands.iter().map(|command| format!("{command}\n")).collect::<String>());
        for command in commands {
            let output = link.output();
            let may_fail = command["op"] == "return-grave" && output.reply["error"] != "internal";
            assert!(output.reply["ok"] == true || may_fail, "{command}: {output:?}");
            responses.extend(output.events.iter().filter_map(|event| response_to(event, n)));
            let kinds = output.events.iter().map(|event| match event["event"].as_str() {
                Some("emitted" | "audit") => &event["name"],
                _ => &event["event"],
            });
            for kind in kinds.chain([&output.reply["error"]]).filter_map(Value::as_str) {
                *seen.entry(kind.into()).or_default() += 1;
            }
        }
        if n.is_multiple_of(500) {
            link = server.link(&name);
        }
        due += DEATH_EVERY;
        thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    assert_eq!(link.ok(json!({"op": "ledger"})).reply["balanced"], true);
    seen
}

fn report(server: &Server, data: &Path, elapsed: Duration) {
    let metrics = server.http("GET /metrics", &[], "").body;
    let total = |name: &str| -> u64 {
        let lines = metrics.lines().filter(|line| line.starts_with(name));
        lines.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum()
    };
    let files = fs::read_dir(data).unwrap().map(|file| file.unwrap().metadata().unwrap().len());
    let (held, stored) = (server.footprint(), files.sum::<u64>());
    println!(
        "{:7.1} {:9} {:8} {:8} {:14.1} {:9} {:13} {:14.1}",
        elapsed.as_secs_f64() / 60.0,
        total("bardo_deaths_total"),
        total("bardo_mod_faults_total"),
        server.log().matches("mods changed").count(),
        held.resident_kib as f64 / 1024.0,
        held.threads,
        held.descriptors,
        stored as f64 / 1_048_576.0,
    );
}

pub fn run(length: Duration) {
    let folder = load::scratch();
    fs::write(folder.path().join("listener.lua"), LISTENER).unwrap();
    let server = load::serve_with(&folder, WORLDS, Storage::Database, GAMEMODE, config);
    println!("\n{WORLDS} stored worlds, a death in each every {DEATH_EVERY:?}");
    println!(
        "minutes    deaths   faults  reloads   resident MiB   threads   descriptors   database MiB"
    );
    let (server, started) = (&server, Instant::now());
    thread::scope(|scope| {
        let start = |world| scope.spawn(move || play(server, world, started + length));
        let games: Vec<_> = (0..WORLDS).map(start).collect();
        for sample in 1..=SAMPLES {
            thread::sleep((length * sample / SAMPLES).saturating_sub(started.elapsed()));
            report(server, &folder.path().join("data"), started.elapsed());
        }
        for (world, game) in games.into_iter().enumerate() {
            let seen = game.join().unwrap();
            println!("w{world}: {seen:?}");
            let calls = ["transferred", "killed", "held", "heard", "team-heard", "chosen"];
            let orders = has_orders(world).then_some("item-order");
            for what in calls.into_iter().chain(orders).chain(["grave-returned", "mod-fault"]) {
                assert!(seen.contains_key(what), "w{world} never met `{what}`");
            }
        }
    });
}
