//! JavaScript, whose runtime TypeScript shares.

use std::process::Command;

use bardo::Gamemode;
use bardo_tests::Run;
use serde_json::json;

use super::{
    Project, answer, answers, faults, follows_the_seed, place, probe, spawns_raised, world,
};

const STEAM_ID: u64 = 76_561_190_000_000_001;

#[test]
fn runs_with_five_packages_from_npm() {
    let project = Project::new("ordinary", "js");
    project.take_ordinary("main.js");
    project.take_ordinary("package.json");
    project.run("build", &[]).expect(2, &["Could not resolve \"zod\"", "npm install"]);
    let install = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"];
    Run::of(Command::new("npm").args(install).current_dir(&project.dir)).expect(0, &[]);
    project.run("build", &[]).expect(0, &[]);

    let gamemode = project.load("1.1");
    packages_work(&gamemode);
    promises_go_on_within_the_call(&gamemode);
    long_integers_are_exact(&gamemode);
    the_webs_globals_work_or_name_their_replacement(&gamemode);
    follows_the_seed(&gamemode, "random");
    api_1_0_sees_what_it_saw_and_is_warned(&project.load("1.0"));
}

fn packages_work(gamemode: &Gamemode) {
    let expected = json!({
        "lodash": {"0": [2], "1": [1, 3]},
        "immer": {"kills": [1, 2]},
        "zod": [true, false],
        "dates": "2026-11-01",
        "nanoid": [21, 2],
    });
    answers(&mut world(gamemode, 1), expected);
}

fn promises_go_on_within_the_call(gamemode: &Gamemode) {
    let mut game = world(gamemode, 1);
    let order = json!(["top", "awaited", "now", "task", 1, 2]);
    assert_eq!(answer(&mut game, "order"), json!([order, ["rejected", "fulfilled"], 3, [1, 2]]));
    assert!(game.join("ann").all("spawned").is_empty(), "the awaited `hold` was lost");

    assert!(probe(&mut game, "sleep").all("emitted").is_empty());
    assert_eq!(game.wait(5).one("emitted")["data"], "woken");

    let thrown_at = place("main.js", "nobody waits");
    let fault = faults(&mut game, "unhandled", &[&thrown_at, "Error: nobody waits"]);
    assert!(fault["backtrace"].as_str().unwrap().starts_with(&thrown_at), "{fault}");
    assert_eq!(answer(&mut game, "lost"), false, "the fault did not undo the write");
    faults(&mut game, "rejected", &[&place("main.js", "no stack"), "no stack"]);
    assert_eq!(faults(&mut game, "endless", &[])["reason"], "out-of-fuel");
}

fn long_integers_are_exact(gamemode: &Gamemode) {
    let mut game = world(gamemode, 1);
    let text = format!(":{STEAM_ID}");
    for (id, kind) in
        [(json!(STEAM_ID), "bigint"), (json!(i64::MIN), "bigint"), (json!(1_u64 << 52), "number")]
    {
        let output =
            game.ok(json!({"op": "event", "name": "id", "data": {"id": id, "text": text}}));
        assert_eq!(output.one("emitted")["data"], json!([kind, id, text, u64::MAX.to_string()]));
    }
    faults(&mut game, "huge", &["64 bits", "as a string"]);
}

fn the_webs_globals_work_or_name_their_replacement(gamemode: &Gamemode) {
    let mut game = world(gamemode, 1);
    let expected = json!([
        [0xc3, 0xa9, 0xf0, 0x9f, 0x98, 0x80],
        ["é", "😀"],
        "a\u{fffd}\u{fffd}",
        [5, 1, "https://example.com/b%20c?x=1&n=%C3%A9#y", "hi", "production"],
    ]);
    assert_eq!(answer(&mut game, "web"), expected);
    let expected = [
        "Map(1) { 'ann' => 3 } { why: [Error: no base] } \
         { set: Set(1) { 1n }, loop: [Circular] } { plain: 'a' }",
        &format!("ann has 3 RangeError: late (at {})", place("main.js", "RangeError")),
    ];
    assert_eq!(probe(&mut game, "console").log(), expected);
    faults(&mut game, "timeout", &[&place("main.js", "setTimeout"), "use `timers`"]);
    assert!(answer(&mut game, "fetch").as_str().unwrap().contains("`emit` an event"));
    faults(&mut game, "buffer", &["Buffer", "use Uint8Array"]);
}

fn api_1_0_sees_what_it_saw_and_is_warned(gamemode: &Gamemode) {
    let mut game = world(gamemode, 1);
    let output = game.ok(json!({"op": "event", "name": "id", "data": {"id": STEAM_ID}}));
    assert_eq!(output.one("emitted")["data"][0], "number");
    assert!(output.log()[0].contains(&format!("{STEAM_ID} does not fit a number")), "{output:?}");

    assert!(probe(&mut game, "unhandled").log()[0].starts_with("unhandled rejection: main.js:"));
    assert_eq!(answer(&mut game, "lost"), true);

    let output = probe(&mut game, "console");
    assert!(output.log()[0].starts_with("Map(1) { 'ann' => 3 }"), "{output:?}");
    assert!(output.log()[0].ends_with(r#" {"plain":"a"}"#), "{output:?}");
    assert_eq!(output.log()[1], "%s has %d ann 3 RangeError: late");
    faults(&mut game, "timeout", &["setTimeout is not defined", "use `timers`"]);
}

#[test]
fn values_are_plain_and_a_missing_handler_is_not_raised() {
    let project = Project::new("values", "js");
    let script = r#"import { emit, Life } from "bardo";
    export let playerLeave;
    export function playerDeath(death) {
      playerLeave = () => emit("left");
      const { victim } = death;
      const described = (it) => JSON.stringify(Object.getOwnPropertyDescriptors(it));
      const inherited = { point: Object.create({ headin: 90 }) };
      const wrong = [inherited, { delay: undefined }, JSON.parse('{"__proto__": 1}'), null];
      const mistakes = wrong.map((decision) => {
        try {
          victim.setRespawn(decision);
        } catch (thrown) {
          return thrown.message;
        }
      });
      emit("death", {
        fields: Object.entries(death).map(([name, value]) => `${name} ${typeof value}`).join(),
        plain: [death, death.position].map((it) => Object.getPrototypeOf(it) === Object.prototype),
        life: victim instanceof Life && described(victim) === described(new Life(victim.player, 1)),
        answers: [victim.setRespawn({ delayMs: 0.5 }), victim.setRespawn()].map(Object.keys),
        mistakes,
      });
    }"#;
    project.write("main.js", script);
    project.run("build", &[]).expect(0, &[]);
    let gamemode = project.load("1.1");
    let mut game = world(&gamemode, 1);
    game.join("ann");
    let expected = json!({
        "fields": "victim object,killer undefined,weapon string,bodyPart string,\
                   position object,interior number,atMs number",
        "plain": [true, true],
        "life": true,
        "answers": [["ok", "value"], ["ok", "error"]],
        "mistakes": [
            "a point has no field 'headin'; its fields are position, heading, interior, data, team",
            "a respawn has no field 'delay'; its fields are delayMs, point",
            "a respawn has no field '__proto__'; its fields are delayMs, point",
            "a respawn must be an object, not null",
        ],
    });
    assert_eq!(game.kill("ann").one("emitted")["data"], expected);
    assert_eq!(game.ok(json!({"op": "leave", "player": "ann"})).one("emitted")["name"], "left");
    assert_eq!([spawns_raised(&gamemode), spawns_raised(&project.load("1.0"))], [0, 1]);
}

#[test]
fn the_contract_can_be_imported_and_takes_its_own_records() {
    let project = Project::new("contract", "js");
    let script = r#"import { emit } from "bardo";
    import { setRespawn } from "bardo:gamemode/respawn@1.0.0";
    import players from "bardo:gamemode/players";
    export function playerDeath({ victim }) {
      const { life } = players.get(BigInt(victim.player));
      const point = { position: { x: 1, y: 2, z: 3 }, heading: 4, interior: 5, data: "[6]" };
      setRespawn(life, 7, point);
      try {
        setRespawn(life, null, null);
      } catch (thrown) {
        emit("again", thrown.payload.tag);
      }
    }"#;
    project.write("main.js", script);
    project.run("build", &[]).expect(0, &[]);
    let mut game = world(&project.load("1.1"), 1);
    game.join("ann");
    assert_eq!(game.kill("ann").one("emitted")["data"], "already-decided");
    assert_eq!(game.respawn("ann")["wait_ms"], 7);
    game.wait(7);
    let granted = game.respawn("ann");
    assert_eq!(
        json!(["position", "heading", "interior", "data"].map(|field| &granted[field])),
        json!([[1.0, 2.0, 3.0], 4.0, 5, [6]])
    );
}

#[test]
fn typescript_knows_the_webs_globals_and_an_earlier_contract() {
    let project = Project::new("typed", "ts");
    let script = r#"import { zoneAt } from "bardo:gamemode/items@1.0.0";
    import type {} from "bardo";
    export async function gameEvent(name: string): Promise<void> {
      console.log(zoneAt({ x: 1, y: 2, z: 3 }));
      const bytes: Uint8Array = crypto.getRandomValues(new TextEncoder().encode(btoa(name)));
      const host: string = structuredClone(await { host: new URL(name).host }).host;
      queueMicrotask(() => console.table([new TextDecoder().decode(bytes), host]));
    }"#;
    project.write("main.ts", script);
    project.run("build", &[]).expect(0, &[]);
}
