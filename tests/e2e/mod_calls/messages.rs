//! Mods that hear each other, and what must stay secret from players.

use serde_json::json;

use super::{act, world};

#[test]
fn a_message_reaches_the_others_after_the_handler_and_not_after_a_fault() {
    let hear = "function message(sender, topic, life, data) print(NAME, sender, topic, life.player, data) end";
    let mut game = world(json!({}), &[("m", hear), ("other", hear)]);
    let heard = act(&mut game, "bardo.publish('won', life, 3) print('first')");
    assert_eq!(heard.log(), ["first", "{}", "other\tm\twon\t1\t3"]);
    assert!(act(&mut game, "bardo.publish('won', life, 3) error('late')").log().is_empty());
}

#[test]
fn mods_that_answer_each_other_come_to_an_end() {
    let twice = "function message() bardo.publish('a') bardo.publish('b') end";
    let swap = "function team_changed(life, _, team) life:set_team(team == 'a' and 'b' or 'a') end";
    for (handlers, first) in [(twice, "bardo.publish('a')"), (swap, "life:set_team('a')")] {
        let mut game = world(json!({}), &[("m", handlers), ("other", handlers)]);
        act(&mut game, first);
        let mut calls = 0;
        // What a step's budget has no room for is heard in later ones.
        let has_ended = (0..1000).any(|_| {
            game.wait(1000);
            let so_far = game.mod_info(0).calls + game.mod_info(1).calls;
            std::mem::replace(&mut calls, so_far) == so_far
        });
        assert!(has_ended && calls > 10, "{first}: {calls} calls");
        assert_eq!(game.mod_info(0).faults + game.mod_info(1).faults, 0);
    }
}

#[test]
fn a_secret_team_is_in_no_event_for_all() {
    let mut game = world(json!({}), &[("m", "")]);
    let told = act(
        &mut game,
        "life:set_secret_team('traitor') bardo.emit_to_team('traitor', 'hint', 'traitor')",
    );
    assert_eq!(told.one("emitted")["to"], "ann");
    let rest = [
        game.kill("ann"),
        game.wait(60_000),
        game.ok(json!({"op": "leave", "player": "ann"})),
        game.join("ann"),
    ];
    for event in rest.iter().chain([&told]).flat_map(|output| &output.events) {
        assert!(!event.to_string().contains("traitor") || event["to"] == "ann", "{event}");
    }
}
