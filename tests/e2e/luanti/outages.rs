//! Luanti, started by hand, while Bardo is away.

use std::fs;

use bardo_tests::network::eventually;
use rustix::process::Signal;
use serde_json::json;

use super::{
    programs,
    rig::{DIAMOND, REFEREE, Rig},
};

const TEN_DIAMONDS: &str = "pack('ada'):add_item('main', 'default:diamond 10')";

const IMPATIENT: &str = "bardo.patience = 8";

#[test]
fn without_bardo_players_respawn_and_lose_nothing() {
    let mut rig = Rig::new(REFEREE);
    rig.start_luanti(IMPATIENT);
    rig.connect(&["ada"]);
    rig.die_and_respawn("ada", TEN_DIAMONDS);
    rig.server().says("ada respawns without Bardo, which is unreachable: no connection");
    assert_eq!(rig.lua("total('default:diamond')"), 10);
    rig.say("ada", "/graves");
    rig.hears("ada", "The gamemode cannot be reached");

    rig.start_bardo();
    rig.until("record('ada').world ~= nil and not record('ada').is_ahead");
    assert_eq!((rig.census(DIAMOND), rig.events("died").len()), ((10, 0), 0));

    // Bardo hangs. Whether or not the report has left, the death must cost nothing.
    rig.bardo.as_ref().unwrap().signal(Signal::STOP);
    rig.die_and_respawn("ada", "P('ada'):set_hp(0, {type = 'fall'})");
    rig.server().says("unreachable: it does not answer");
    rig.lua("P('ada'):set_pos(vector.new(7, 0, 7))");
    rig.sees("ada", "hp 20 at 7,7");
    rig.bardo.as_ref().unwrap().signal(Signal::CONT);
    rig.until("not record('ada').is_ahead");
    assert_eq!((rig.census(DIAMOND), rig.graves().len()), ((10, 0), 0));
    assert_eq!(rig.player("ada")["state"], "alive");
    rig.sees("ada", "hp 20 at 7,7");
}

#[test]
fn a_death_that_bardo_took_but_never_answered_costs_nothing() {
    let mut rig = Rig::new(REFEREE);
    rig.start_luanti(IMPATIENT);
    rig.start_bardo();
    rig.join(&["ada"]);
    let life = rig.player("ada")["life"].take();
    rig.bardo = None;
    rig.server().says("Bardo is unreachable");
    rig.die_and_respawn("ada", TEN_DIAMONDS);
    rig.stop();

    // The same report, as if it had arrived just before Bardo went.
    rig.start_bardo();
    let inventory = json!([{"item": DIAMOND, "quantity": 10}]);
    let report = json!({"op": "death", "player": "ada", "life": life, "weapon": "fall", "inventory": inventory});
    assert_eq!(rig.ask(report)["order"], 1);
    rig.start_luanti("");
    rig.join(&["ada"]);
    assert_eq!((rig.census(DIAMOND), rig.graves().len()), ((10, 0), 0));
    eventually("her next life", || rig.player("ada")["state"] == "alive");
    assert_eq!(rig.lua("P('ada'):get_hp()"), 20);

    // The next one costs what it should.
    rig.until("not record('ada').is_ahead");
    rig.die_and_respawn("ada", "");
    assert_eq!(rig.census(DIAMOND), (3, 7));
}

#[test]
fn a_restart_or_a_new_database_costs_nothing_more() {
    let mut rig = Rig::new(REFEREE);
    rig.start_luanti("");
    rig.start_bardo();
    rig.join(&["ada"]);
    rig.bardo = None;
    rig.lua(&format!("{TEN_DIAMONDS}; P('ada'):set_hp(0)"));
    rig.server().says("Bardo is unreachable at http://127.0.0.1:");
    rig.start_bardo();
    rig.until("respawns == 1 and #headstones() == 1");
    assert_eq!((rig.census(DIAMOND), rig.events("died").len()), ((3, 7), 1));

    // Another world knows neither her number nor her grave.
    let world = rig.lua("record('ada').world");
    rig.bardo = None;
    for entry in fs::read_dir(rig.world.join("bardo")).unwrap().flatten() {
        if entry.file_name().to_string_lossy().starts_with("main.db") {
            fs::remove_file(entry.path()).unwrap();
        }
    }
    rig.start_bardo();
    rig.until(&format!("record('ada').world ~= {world} and #headstones() == 0"));
    rig.server().says("one of them was restored or replaced");
    rig.die_and_respawn("ada", TEN_DIAMONDS);
    assert_eq!(rig.census(DIAMOND), (3, 10));

    // A game that has crashed takes its players offline when it is back.
    rig.crash();
    assert_eq!(rig.player("ada")["online"], true);
    rig.start_luanti("");
    eventually("ada to be offline", || rig.player("ada")["online"] == false);
}

#[test]
fn the_log_names_what_is_set_up_wrong() {
    let mut rig = Rig::new(REFEREE);
    rig.start_luanti("");
    rig.start_bardo();
    rig.stop();
    let (path, usual) =
        (rig.folder.path().join("by-hand.conf"), programs::server_settings(rig.game_port));

    fs::write(&path, format!("{usual}secure.http_mods = bardo\nbardo.token = wrong\n")).unwrap();
    rig.start_luanti_under(path.clone());
    rig.server().says("HTTP 401, wrong token");
    rig.stop();

    fs::write(&path, format!("{usual}enable_damage = true\n")).unwrap();
    rig.start_luanti_under(path.clone());
    rig.server().says("add `secure.http_mods = bardo`");
    rig.connect(&["ada"]);
    rig.die_and_respawn("ada", TEN_DIAMONDS);
    assert_eq!(rig.lua("total('default:diamond')"), 10);

    // An error within the adapter is logged, and the server goes on.
    rig.lua("P('ada'):get_meta():set_string('bardo:record', '{')");
    rig.leave("ada");
    rig.connect(&["ada"]);
    rig.server().says("the adapter failed, and goes on");
    assert_eq!(rig.lua("total('default:diamond')"), 10);
    rig.server = None;
}
