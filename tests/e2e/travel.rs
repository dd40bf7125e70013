//! `send-player`: between worlds in this process, in one server, and on several nodes.

mod absent;
mod cluster;
mod crowd;
mod relay;
mod rules;
mod served;
mod simulation;
mod verdicts;

use bardo::{Courier, Party, Unanswered};
use bardo_tests::{Game, Output};
use serde_json::{Value, json};

fn send(player: &str, to: &str) -> Value {
    json!({"op": "send-player", "player": player, "to": to})
}

fn keyed(mut command: Value, key: &str) -> Value {
    command["key"] = key.into();
    command
}

fn about(op: &str, player: &str) -> Value {
    json!({"op": op, "player": player})
}

fn give(player: &str, item: &str, quantity: u32) -> Value {
    json!({"op": "give", "player": player, "item": item, "quantity": quantity})
}

fn rpg() -> Game {
    Game::new(json!({"preset": "rpg"}), &[])
}

/// A world in which Ada has 7 gold.
fn with_ada(mut game: Game) -> Game {
    game.join("ada");
    game.ok(give("ada", "gold", 7));
    game
}

/// Her inventory, or the code of the refusal.
fn ada(game: &mut Game) -> Value {
    let mut reply = game.send(about("player", "ada")).reply;
    if reply["ok"] == true { reply["inventory"].take() } else { reply["error"].take() }
}

fn gold(quantity: u32) -> Value {
    json!([{"item": "gold", "quantity": quantity}])
}

/// Runs up to `most` of a courier's commands. Returns the events of both worlds.
fn drive(courier: &mut Courier, from: &mut Game, mut to: Option<&mut Game>, most: usize) -> Output {
    let mut events = Vec::new();
    for _ in 0..most {
        let Some((party, command)) = courier.command() else { break };
        let game = if party == Party::Source { Some(&mut *from) } else { to.as_deref_mut() };
        let step = game.map(|game| game.host.execute(command));
        events.extend(step.iter().flat_map(|step| Output::from(step).events));
        match step {
            Some(step) => courier.hear(step.reply.unwrap().result),
            None => courier.hear_nothing(Unanswered::NoSuchWorld),
        };
    }
    Output { events, reply: Value::Null }
}

/// Sends Ada from one world to the one named `there`. Returns the events, and the final reply.
#[track_caller]
fn trip(from: &mut Game, to: Option<&mut Game>) -> Output {
    let command = keyed(send("ada", "there"), &format!("trip {}", from.host.world().now()));
    let first = from.send(command.clone());
    assert_eq!(first.reply["error"], "in-transit", "{first:#?}");
    let carried = drive(&mut Courier::new("here", "there"), from, to, 20);
    let reply = from.send(command).reply;
    from.wait(1);
    Output { events: [first.events, carried.events].concat(), reply }
}
