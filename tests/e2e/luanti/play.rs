//! What players do and see.

use bardo_tests::network::eventually;
use serde_json::json;

use super::rig::{DIAMOND, REFEREE, Rig};

#[test]
fn a_kill_a_wait_a_grave_and_a_loot() {
    let mut rig = Rig::with(REFEREE, &["ada", "bob"]);
    rig.lua(
        "pack('ada'):set_stack('main', 5, 'default:diamond 10')
         pack('ada'):set_stack('main', 9, 'default:pick_steel 1 1234')
         pack('ada'):set_stack('craft', 4, 'default:torch 7')
         pack('bob'):set_stack('main', 1, 'default:sword_steel')
         P('ada'):set_pos(vector.new(5, -0.5, 6))",
    );
    rig.sees("ada", "hp 20 at 5,6");
    let whole = "core.serialize({pack('ada'):get_stack('main', 5):to_string(),
        pack('ada'):get_stack('main', 9):to_string(), pack('ada'):get_stack('craft', 4):to_string()})";
    let before = rig.lua(whole);

    rig.lua("hit('bob', 'ada', 1000)");
    rig.until("hud('ada', 'wait') == 'Waiting for the gamemode'");
    let died = &rig.events("died")[0];
    let cause = [&died["player"], &died["killer"], &died["weapon"]];
    assert_eq!(cause, ["ada", "bob", "default:sword_steel"]);

    // Too early: she stays dead where she fell, and no other mod hears of a respawn.
    rig.lua("press('ada')");
    rig.until("presses == 1");
    rig.sees("ada", "hp 0 at 5,6");
    assert_eq!(rig.lua("respawns"), 0);
    assert_eq!(rig.player("ada")["state"], "dead");

    // The gamemode's point is 8 nodes under the ground.
    rig.say("bob", "/release");
    rig.sees("ada", "hp 20 at 12,-7");
    rig.until("math.abs(P('ada'):get_pos().y + 0.5) < 0.1 and P('ada'):get_look_dir().x > 0.9");
    rig.until("hud('ada', 'wait') == ''");
    assert_eq!(rig.lua("respawns"), 1);

    assert_eq!(rig.census(DIAMOND), (3, 7));
    rig.until("#headstones() == 1");
    let stone = rig.lua("local it = headstones()[1].object return {it:get_properties().nametag, it:get_pos():round().x}");
    assert_eq!(stone, json!(["ada's grave", 5]));
    rig.lua("loot('bob')");
    rig.hears("bob", "This is not yours to take.");
    assert_eq!(rig.census(DIAMOND), (3, 7));

    // A client without a window has no keys to hold.
    let expiry = rig.graves()[0]["expires_at"].as_u64().unwrap();
    rig.lua(
        "local methods = getmetatable(P('bob'))
         local real = methods.get_player_control
         methods.get_player_control = function() return {sneak = true} end
         loot('bob')
         methods.get_player_control = real",
    );
    rig.hears("bob", "You bless the grave.");
    assert_eq!(rig.graves()[0]["expires_at"], expiry + 3_600_000);

    rig.loot("ada");
    assert_eq!(rig.lua(whole), before);
    assert_eq!(rig.census(DIAMOND), (10, 0));
    rig.until("#headstones() == 0");

    // Leaving does not end a wait, and Bardo's own `spawn` does.
    rig.lua("P('bob'):set_hp(0, {type = 'fall'})");
    let is_counting = "hud('bob', 'wait'):match('^Respawn in %d:%d%d$') ~= nil";
    rig.until(is_counting);
    rig.leave("bob");
    eventually("bob to be offline", || rig.player("bob")["online"] == false);
    rig.join(&["bob"]);
    rig.until(is_counting);
    rig.ask(json!({"op": "spawn", "player": "bob", "position": [-4, 30, 2]}));
    rig.sees("bob", "hp 20 at -4,2");
    rig.until("P('bob'):get_pos().y < 0");
    assert_eq!(rig.lua("P('bob'):get_hp()"), 20);
}

#[test]
fn a_leaver_may_come_back_only_once_luanti_has_saved_them() {
    let mut rig = Rig::with(REFEREE, &["ada"]);
    rig.lua(
        "function knock(name) return core.run_callbacks(core.registered_on_prejoinplayers, 5, name, '') end
         core.register_on_leaveplayer(function() answers = {knock('ada'), knock('bob') or false} end)
         pack('ada'):add_item('main', 'default:diamond 10')",
    );
    rig.leave("ada");
    let refusal = "Your last visit is still being saved. Join again in a moment.";
    assert_eq!(rig.lua("answers"), json!([refusal, false]));
    rig.join(&["ada"]);
    assert_eq!(rig.census(DIAMOND), (10, 0));
}

#[test]
fn the_vocabulary_reaches_its_audience_as_plain_text() {
    let mut rig = Rig::with(REFEREE, &["ada"]);
    rig.say("ada", "/SHOW a  b");
    rig.hears("ada", " (c@#f00)args a+b");
    rig.until("hud('ada', 'scoreboard') == 'Kills\\nbob  1\\nada  0'");
    assert_eq!(rig.lua("hud('ada', 'announcement')"), "Round 2");
    rig.until("hud('ada', 'lines'):match('^[é]+…\\nEnds in %d:%d%d$') ~= nil");
    rig.server().says("`referee`'s bardo:scoreboard has the wrong shape");
    rig.say("ada", "/nonsense");
    rig.hears("ada", "Nothing answered /nonsense.");
    rig.say("ada", "/me waves");
    rig.hears("ada", "* ada waves");

    // Someone who comes later sees what lasts and is for all, even after a restart.
    rig.stop();
    rig.start("");
    rig.join(&["bob"]);
    rig.until("hud('bob', 'lines'):match('^Ends in %d:%d%d$') ~= nil");
    assert_eq!(rig.lua("hud('bob', 'scoreboard')"), "Kills\nbob  1\nada  0");
    assert_eq!(rig.lua("hud('bob', 'announcement')"), "");
    rig.say("bob", "/hide");
    rig.until("hud('bob', 'scoreboard') == ''");
}

#[test]
fn the_survival_sample_runs_as_the_readme_says() {
    let args = "sample-gamemodes/survival --config sample-gamemodes/survival/bardo.toml";
    let readme = std::fs::read_to_string(bardo_tests::repo("README.md")).unwrap();
    assert!(readme.contains(&format!("luanti {args} --world")));
    let mut rig = Rig::with(args, &["ada"]);
    rig.lua(
        "pack('ada'):set_list('main', {'default:dirt 20', 'default:diamond 3'})
         beds.spawn.ada = vector.new(-8, 0, 9)
         P('ada'):set_hp(0)
         press('ada')",
    );
    rig.until("respawns == 1");
    assert!(rig.lua("dead_for").as_f64().unwrap() >= 5.0);
    assert_eq!((rig.census(DIAMOND), rig.census("default:dirt")), ((3, 0), (0, 20)));
    rig.sees("ada", "hp 20 at -8,9");
    eventually("the grant to be confirmed", || rig.player("ada")["state"] == "alive");
    rig.say("ada", "/graves");
    rig.hears("ada", "Your grave at (0, ");
}
