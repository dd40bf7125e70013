//! The calls and handlers of API 1.1: moving items, ending lives, and mods that hear each other.

mod fights;
mod levels;
mod messages;
mod transfers;

use bardo_tests::{Game, Output, guests::lua};
use serde_json::{Value, json};

const HEADER: &str = "--! api = \"1.1\"\n--! subscribes = [\"*\"]\n";
/// Runs the Lua in an event's `data` for the event's player, in the mod that the event names.
const PUPPET: &str = r#"
function game_event(name, life, source)
  if name == NAME then
    local answers = table.pack(assert(load("local life = ... " .. source))(life))
    print(bardo.json.encode({ value = answers[1], refusal = answers[2] }))
  end
end
"#;

/// A world of mods with every permission, each a name and its handlers, and of ann, bob and cy.
fn world(mut config: Value, mods: &[(&str, &str)]) -> Game {
    let allow = ["item-loss", "give-items", "take-items", "move-items", "kill", "eliminate"];
    config["mods"] = mods.iter().map(|(name, _)| json!({"name": name, "allow": allow})).collect();
    let script = |&(name, handlers): &(&str, &str)| {
        lua(name, &format!("{HEADER}local NAME = '{name}'\n{PUPPET}{handlers}"))
    };
    let mut game = Game::new(config, &mods.iter().map(script).collect::<Vec<_>>());
    for player in ["ann", "bob", "cy"] {
        game.join(player);
    }
    game
}

/// Has the mod `m` run `source`, with ann's life as `life`.
fn act(game: &mut Game, source: &str) -> Output {
    game.ok(json!({"op": "event", "name": "m", "player": "ann", "data": source}))
}

/// What `source` returned: its value, or else the refusal.
#[track_caller]
fn answer(game: &mut Game, source: &str) -> Value {
    let output = act(game, &format!("return {source}"));
    let line = output.log().into_iter().find(|line| line.starts_with('{'));
    let mut both: Value =
        serde_json::from_str(line.unwrap_or_else(|| panic!("{output:#?}"))).unwrap();
    if both["value"].is_null() { both["refusal"].take() } else { both["value"].take() }
}

fn player(game: &mut Game, key: &str) -> Value {
    game.ok(json!({"op": "player", "player": key})).reply
}
