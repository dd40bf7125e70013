//! `requires`, `conflicts` and `needs`.

use bardo::{Config, Gamemode, World};
use bardo_tests::Game;
use serde_json::json;

use super::{Folder, gamemode, script};

const IDLE: &str = "function player_death() end";

fn refusal(gamemodes: &[&Gamemode]) -> Option<String> {
    let builder = World::builder(Config::default());
    let opened = gamemodes.iter().fold(builder, |builder, each| builder.gamemode(each)).open();
    opened.err().map(|error| error.to_string())
}

#[test]
fn a_world_opens_only_with_mods_that_fit_each_other_in_any_order() {
    let add_on = gamemode("add-on", "requires = [\"base >=1.2, <2\"]", IDLE);
    let rival = gamemode("rival", "conflicts = [\"base <1.2\"]", IDLE);
    let [old, new] = ["1.1.9", "1.2"].map(|v| gamemode("base", &format!("version = {v:?}"), IDLE));
    let unnumbered = gamemode("base", "", IDLE);
    assert_eq!(refusal(&[&add_on, &new, &rival]), None);
    assert_eq!(refusal(&[&new, &add_on]), None);
    for (gamemodes, words) in [
        (vec![&add_on], "run that mod too"),
        (vec![&old, &add_on], "its version is 1.1.9"),
        (vec![&unnumbered, &add_on], "its version is not stated"),
        (vec![&rival, &old], "run only one of the two"),
    ] {
        let error = refusal(&gamemodes).unwrap();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn no_load_or_unload_can_break_a_relation() {
    let mods = [gamemode("base", "", IDLE), gamemode("add-on", "requires = [\"base\"]", IDLE)];
    let mut game = Game::new(json!({}), &mods);
    let mut change = |op: &str, name: &str| game.send(json!({"op": op, "mod": name})).reply;
    assert_eq!(change("unload", "base")["error"], "denied");
    assert_eq!(change("reload", "base")["ok"], true);
    assert_eq!(change("unload", "add-on")["ok"], true);
    assert_eq!(change("unload", "base")["ok"], true);
    assert_eq!(change("load", "add-on")["error"], "load-failed");
    assert_eq!(change("load", "base")["ok"], true);
    assert_eq!(change("load", "add-on")["ok"], true);
}

#[test]
fn an_authors_commands_find_what_an_add_on_requires_and_a_hosts_do_not() {
    let manifest = "name = \"add-on\"\nlanguage = \"lua\"\nrequires = [\"base\"]";
    let scenario = r#"{"op": "mods", "expect": {"mods": [{"name": "core"}, {"name": "base"}, {"name": "add-on"}]}}"#;
    let config = "mods = [{ name = \"base\", path = \"../base.lua\" }, { name = \"core\", path = \"../core.lua\" }]";
    let folder = Folder::with(&[
        ("core.lua", IDLE),
        ("base.lua", &script("requires = [\"core\"]", IDLE)),
        ("add-on/gamemode.toml", manifest),
        ("add-on/main.lua", IDLE),
        ("add-on/bardo.toml", config),
        ("add-on/tests/all.jsonl", scenario),
    ]);
    folder.run("test add-on").expect(0, &["1 passed"]);
    folder.run("build add-on").expect(0, &[]);
    folder.run("check add-on").expect(1, &["`add-on` requires `base`"]);
    folder.run("check add-on --config add-on/bardo.toml").expect(0, &["would load it"]);
    folder.run("serve --stdio add-on").expect(2, &["`add-on` requires `base`"]);
}

#[test]
fn a_permission_implies_what_the_game_must_do_and_a_later_load_is_warned_of_too() {
    let needy = gamemode("m", "permissions = [\"move-items\"]\nneeds = [\"wishes\"]", IDLE);
    let mut game = Game::new(json!({"mods": [{"name": "m", "allow": ["move-items"]}]}), &[needy]);
    assert!(game.ok(json!({"op": "hello"})).events.is_empty());
    assert_eq!(game.ok(json!({"op": "hello", "can": []})).log().len(), 2);
    game.ok(json!({"op": "hello", "can": ["wishes"]}));
    let reloaded = game.ok(json!({"op": "reload", "mod": "m"}));
    assert!(matches!(reloaded.log()[..], [line] if line.contains("`m` needs `transfers`")));
}
