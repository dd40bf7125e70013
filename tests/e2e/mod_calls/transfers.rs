//! `items.transfer`, `items.graves` and `items.drop_pile`, counted from outside.

use bardo_tests::Game;
use serde_json::{Value, json};

use super::{act, answer, player, world};

const BOB: &str = "{ player = bardo.players.find('bob') }";

fn gems(stacks: &Value) -> u64 {
    let stacks = stacks.as_array().into_iter().flatten().filter(|stack| stack["item"] == "gem");
    stacks.map(|stack| stack["quantity"].as_u64().unwrap()).sum()
}

/// The gems of ann, of bob, and of all graves.
fn count(game: &mut Game) -> [u64; 3] {
    let graves = game.ok(json!({"op": "graves"})).reply["graves"].take();
    let buried = graves.as_array().unwrap().iter().map(|grave| gems(&grave["items"])).sum();
    [gems(&player(game, "ann")["inventory"]), gems(&player(game, "bob")["inventory"]), buried]
}

fn with_ten_gems(config: Value, handlers: &str) -> Game {
    let mut game = world(config, &[("m", handlers)]);
    game.ok(json!({"op": "give", "player": "ann", "item": "gem", "quantity": 10}));
    game
}

fn transfer(from: &str, to: &str, quantities: &[u32]) -> String {
    let stacks = quantities.iter().map(|it| format!("{{ item = 'gem', quantity = {it} }},"));
    let stacks: String = stacks.collect();
    format!("bardo.items.transfer{{ from = {from}, to = {to}, stacks = {{ {stacks} }} }}")
}

#[test]
fn a_transfer_moves_all_or_nothing() {
    let mut game = with_ten_gems(json!({}), "");
    assert_eq!(answer(&mut game, &transfer("life", BOB, &[4])), true);
    assert_eq!(count(&mut game), [6, 4, 0]);
    for (from, to, quantities, refusal) in [
        ("life", BOB, &[4, 4][..], "not-enough-items"),
        ("life", BOB, &[0], "invalid-item"),
        ("life", BOB, &[], "invalid-item"),
        ("life", "{ player = 99 }", &[1], "unknown-player"),
        ("{ grave = 'gravestone_9' }", BOB, &[1], "unknown-grave"),
        ("life", "{ pile = { position = { x = 0/0, y = 0, z = 0 } } }", &[1], "invalid-point"),
        ("{ pile = { position = { x = 0, y = 0, z = 0 } } }", BOB, &[1], "invalid-item"),
    ] {
        assert_eq!(answer(&mut game, &transfer(from, to, quantities)), refusal, "{from} {to}");
        assert_eq!(count(&mut game), [6, 4, 0]);
    }
    answer(&mut game, &transfer("life", "life", &[6]));
    assert_eq!(count(&mut game), [6, 4, 0]);
}

#[test]
fn a_fault_undoes_transfers_and_piles() {
    let mut game = with_ten_gems(json!({}), "");
    let pile = "{ position = { x = 0, y = 0, z = 0 } }";
    let source = format!(
        "assert({}) assert({}) assert(bardo.items.drop_pile({{ {{ item = 'gem' }} }}, {pile})) error('late')",
        transfer("life", BOB, &[4]),
        transfer("life", &format!("{{ pile = {pile} }}"), &[4]),
    );
    let output = act(&mut game, &source);
    assert!(output.one("mod-fault")["message"].as_str().unwrap().contains("late"));
    assert!(output.all("grave").is_empty());
    assert_eq!(count(&mut game), [10, 0, 0]);
}

const LOOT_TO_BOB: &str = "
function player_death(victim) victim:set_item_loss{ keep = 0 } end
function death_settled(victim, id)
  local grave = bardo.items.graves(victim)[1]
  assert(grave.id == id and grave.owner == victim and not grave.pending)
  assert(bardo.items.transfer{
    from = { grave = id }, to = { player = bardo.players.find('bob') }, stacks = grave.contents })
end";

#[test]
fn a_settled_death_can_go_to_the_killer() {
    let mut game = with_ten_gems(json!({}), LOOT_TO_BOB);
    assert!(game.kill("ann").all("mod-fault").is_empty());
    assert_eq!(count(&mut game), [0, 10, 0]);
}

#[test]
fn the_grave_of_a_player_who_fled_and_is_forgotten_can_be_read() {
    let punish = "function player_leave(life) life:kill() end";
    let mut game = with_ten_gems(json!({}), &format!("{LOOT_TO_BOB} {punish}"));
    assert!(game.ok(json!({"op": "leave", "player": "ann"})).all("mod-fault").is_empty());
    game.join("ann");
    assert_eq!(count(&mut game), [0, 10, 0]);
}

#[test]
fn where_the_game_keeps_items_only_what_it_removed_arrives() {
    let heard = "function order_short(_, stacks, adding) print(stacks[1].quantity, adding) end";
    let mut game =
        world(json!({"inventories": "game"}), &[("m", &format!("{LOOT_TO_BOB} {heard}"))]);
    let ten = json!([{"item": "gem", "quantity": 10}]);
    game.ok(json!({"op": "carrying", "player": "ann", "order": 0, "inventory": ten}));

    let ordered = act(&mut game, &transfer("life", BOB, &[7]));
    assert_eq!(gems(&ordered.one("item-order")["remove"]), 7);
    let short = json!([{"order": 1, "stacks": [{"item": "gem", "quantity": 2}]}]);
    let saved = game.ok(json!({"op": "saved", "player": "ann", "order": 1, "short": short}));
    let onward = saved.one("item-order");
    assert_eq!((&onward["player"], gems(&onward["add"])), (&json!("bob"), 5));
    assert!(saved.log().contains(&"2\tfalse"), "{saved:#?}");

    let life = player(&mut game, "ann")["life"].take();
    let three = json!([{"item": "gem", "quantity": 3}]);
    let died = game.ok(json!({"op": "death", "player": "ann", "life": life, "position": [0, 0, 0], "order": 1, "inventory": three}));
    assert_eq!(gems(&died.one("item-order")["remove"]), 3);
    let early = transfer("{ grave = 'gravestone_1' }", BOB, &[1]);
    assert_eq!(answer(&mut game, &early), "not-saved");
    let settled = game.ok(json!({"op": "saved", "player": "ann", "order": 2}));
    assert_eq!(gems(&settled.one("item-order")["add"]), 3);
}

#[test]
fn a_mistaken_holder_is_an_error_that_names_the_mend() {
    let mut game = with_ten_gems(json!({"mod_limits": {"faults_in_a_row": 100}}), "");
    for (source, words) in [
        (transfer("{ slot = 'hand' }", BOB, &[1]), "one of player"),
        (transfer("{ player = life, grave = 'x' }", BOB, &[1]), "one of player"),
        (transfer("{ palyer = life }", BOB, &[1]), "no field 'palyer'"),
        ("bardo.items.drop_pile({ item = 'gem' }, {})".into(), "must be a list"),
    ] {
        let output = act(&mut game, &source);
        assert!(
            output.one("mod-fault")["message"].as_str().unwrap().contains(words),
            "{output:#?}"
        );
    }
}
