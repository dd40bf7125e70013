//! What the game carries out for a gamemode: hits, wishes, kills and transfers.

use std::fs;

use bardo_tests::{network::eventually, repo};
use rustix::process::Signal;
use serde_json::json;

use super::rig::{DIAMOND, NO_SAVES, Rig};

const WARDEN: &str = "tests/e2e/luanti/warden.lua --allow kill,eliminate,move-items,give-items";
const LIFESTEAL: &str = "sample-gamemodes/lifesteal --allow kill,eliminate --set combat_ms=600000";

#[test]
fn under_lifesteal_a_client_that_leaves_in_a_fight_dies_and_its_attacker_gets_the_kill() {
    let mut rig = Rig::new(LIFESTEAL);
    rig.start("");
    // The Luanti mod that docs/luanti.md shows.
    let page = fs::read_to_string(repo("docs/luanti.md")).unwrap();
    rig.lua(page.split("```lua").nth(1).unwrap().split("```").next().unwrap());
    rig.lua("bardo.register_on_emit('hearts', function() error('a broken neighbour') end)");
    rig.join(&["ada", "bob"]);
    rig.lua("pack('ada'):add_item('main', 'default:diamond 10'); hit('bob', 'ada', 3)");
    rig.sees("ada", "hp 17 at 0,0");

    rig.clients["ada"].signal(Signal::INT);
    rig.hears("bob", "ada left in a fight, and died.");
    rig.until("P('bob'):get_properties().hp_max == 22");
    let died = rig.events("died");
    let told = [&died[0]["player"], &died[0]["killer"], &died[0]["by_mod"]];
    assert_eq!((died.len(), json!(told)), (1, json!(["ada", "bob", "lifesteal"])));

    // The death costs her what any other would, once she is back.
    rig.join(&["ada"]);
    rig.until("respawns == 1");
    rig.sees("ada", "hp 18 at 0,0");
    assert_eq!(rig.census(DIAMOND), (3, 7));

    // Nobody has hurt bob.
    rig.leave("bob");
    eventually("Bardo to see him off", || rig.player("bob")["online"] == false);
    assert_eq!(rig.events("died").len(), 1);
    let log = rig.stop();
    assert!(log.contains("a broken neighbour") && !log.contains("needs `"), "{log}");
}

#[test]
fn hits_wishes_and_a_gamemodes_kill() {
    let mut rig = Rig::with(WARDEN, &["ada", "bob", "cy"]);
    rig.say("ada", "/wish by my bed");
    rig.hears("ada", "The gamemode will hear your wish.");
    rig.lua(
        "beds.spawn.ada = vector.new(-8, 0, 9)
         pack('cy'):set_stack('main', 1, 'default:axe_wood')
         pack('ada'):add_item('main', 'default:diamond 10')
         hit('cy', 'ada', 3); hit('cy', 'ada', 4)",
    );
    rig.say("ada", "/nothing");
    rig.hears("ada", "Nothing answered");

    rig.say("bob", "/smite ada");
    rig.hears("bob", "cy did 7 with default:axe_wood");
    rig.sees("ada", "hp 0 at 0,0");
    rig.until("hud('ada', 'wait') == 'You are out of this round'");
    assert_eq!(rig.census(DIAMOND), (3, 7));
    let died = rig.events("died");
    let told = [&died[0]["killer"], &died[0]["by_mod"], &died[0]["assists"]];
    assert_eq!((died.len(), json!(told)), (1, json!(["bob", "warden", ["cy"]])));

    rig.say("bob", "/round");
    rig.sees("ada", "hp 20 at -7,9");

    // The killing blow counts, for no more than the health that was left.
    rig.lua("hit('bob', 'cy', 5); hit('ada', 'cy', 1000)");
    rig.hears("bob", "ada did 15 with default:diamond");
    assert_eq!(rig.events("died")[1]["assists"], json!(["bob"]));
}

#[test]
fn a_transfer_outlasts_a_crash_and_a_gamemodes_pile_can_be_looted() {
    let mut rig = Rig::with(WARDEN, &["ada", "bob"]);
    let diamonds = "{count(pack('ada'), 'default:diamond'), count(pack('bob'), 'default:diamond')}";
    rig.lua("pack('ada'):add_item('main', 'default:diamond 10')");
    rig.stop();
    rig.start(NO_SAVES);
    rig.join(&["ada", "bob"]);
    rig.say("ada", "/pay bob 4");
    eventually("the diamonds to leave", || rig.lua(diamonds) == json!([6, 0]));
    rig.crash();
    rig.start("");
    rig.join(&["ada", "bob"]);
    assert_eq!((rig.census(DIAMOND), rig.lua(diamonds)), ((10, 0), json!([6, 4])));

    rig.say("ada", "/supply all 5");
    rig.until("#headstones() == 1");
    assert_eq!(rig.lua("headstones()[1].object:get_properties().nametag"), "A pile");
    rig.loot("bob");
    assert_eq!((rig.census(DIAMOND), rig.lua(diamonds)), ((15, 0), json!([6, 9])));
}
