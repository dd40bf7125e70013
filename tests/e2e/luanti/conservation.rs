//! No crash and no crossing of messages doubles or loses an item. A census is what the game has,
//! and what Bardo holds.

use bardo_tests::network::eventually;
use serde_json::json;

use super::rig::{DIAMOND, NO_SAVES, REFEREE, Rig};

const TEN_DIAMONDS: &str = "pack('ada'):add_item('main', 'default:diamond 10')";

/// Starts again from all that has happened so far, and saves nothing from here on.
fn restart_without_saves(rig: &mut Rig) {
    rig.stop();
    rig.start(NO_SAVES);
    rig.join(&["ada"]);
}

fn crash_and_return(rig: &mut Rig) {
    rig.crash();
    rig.start("");
    rig.join(&["ada"]);
}

/// Ada has 3 diamonds, and her grave has 7.
fn with_a_grave() -> Rig {
    let mut rig = Rig::with(REFEREE, &["ada"]);
    rig.die_and_respawn("ada", TEN_DIAMONDS);
    assert_eq!(rig.census(DIAMOND), (3, 7));
    rig.until("#headstones() == 1");
    rig
}

#[test]
fn killed_after_the_respawn_before_its_save() {
    let mut rig = Rig::with(REFEREE, &["ada"]);
    rig.lua(TEN_DIAMONDS);
    restart_without_saves(&mut rig);
    rig.die_and_respawn("ada", "");
    rig.until("total('default:diamond') == 3 and #headstones() == 1");
    rig.lua("loot('ada')");
    rig.hears("ada", "This grave is still being dug.");
    crash_and_return(&mut rig);
    assert_eq!(rig.census(DIAMOND), (3, 7));
}

#[test]
fn killed_after_a_death_with_items_just_out_of_a_chest() {
    let mut rig = Rig::with(REFEREE, &["ada"]);
    rig.lua("chest():add_item('main', 'default:diamond 10')");
    restart_without_saves(&mut rig);
    rig.lua("shift(chest(), pack('ada'), 10); P('ada'):set_hp(0, {type = 'fall'})");
    rig.until("total('default:diamond') == 3");
    crash_and_return(&mut rig);
    assert_eq!(rig.census(DIAMOND), (10, 0));
    assert_eq!(rig.graves().len(), 0);
    // The death stands.
    rig.until("P('ada'):get_hp() == 0 and hud('ada', 'wait') ~= ''");
    assert_eq!(rig.events("died").len(), 1);
}

/// As after a kill between the players' save and env_meta.txt, nothing shows that she is saved.
#[test]
fn killed_after_a_player_was_saved_alone() {
    let mut rig = Rig::new(REFEREE);
    rig.start(NO_SAVES);
    rig.join(&["ada"]);
    rig.die_and_respawn("ada", TEN_DIAMONDS);
    rig.leave("ada");
    // Luanti lets her back in only once it has saved and dropped her.
    rig.join(&["ada"]);
    rig.crash();
    rig.start("");
    assert_eq!(rig.held(DIAMOND), 0);
    rig.join(&["ada"]);
    assert_eq!(rig.census(DIAMOND), (3, 7));
}

#[test]
fn killed_after_a_loot() {
    let mut rig = with_a_grave();
    restart_without_saves(&mut rig);
    rig.until("#headstones() == 1");
    rig.lua("loot('ada')");
    rig.until("total('default:diamond') == 10");
    crash_and_return(&mut rig);
    assert_eq!(rig.census(DIAMOND), (10, 0));
}

#[test]
fn items_go_into_a_chest_while_loot_is_in_flight() {
    let mut rig = with_a_grave();
    rig.lua("loot('ada'); shift(pack('ada'), chest(), 3)");
    rig.until("#headstones() == 0");
    assert_eq!(rig.census(DIAMOND), (10, 0));
    assert_eq!(rig.lua("count(chest(), 'default:diamond')"), 3);
}

#[test]
fn the_player_dies_while_loot_is_in_flight() {
    let mut rig = with_a_grave();
    rig.die_and_respawn("ada", "loot('ada')");
    assert_eq!(rig.census(DIAMOND), (3, 7));
    assert_eq!(rig.lua("record('ada').order"), 3);
}

#[test]
fn a_player_who_has_fifty_joins_under_the_rpg_sample() {
    let mut rig = Rig::new("sample-gamemodes/rpg --allow item-loss,give-items");
    rig.start_luanti("");
    rig.connect(&["ada"]);
    rig.lua(
        "pack('ada'):add_item('main', 'default:diamond 50'); P('ada'):set_pos(vector.new(9, 0, 9))",
    );
    rig.sees("ada", "hp 20 at 9,9");
    rig.stop();
    rig.start("");
    rig.join(&["ada"]);
    rig.until("total('bread') == 3");
    assert_eq!(rig.census(DIAMOND), (50, 0));
    rig.sees("ada", "hp 20 at 9,9");
}

/// Gives a stack of books with `text`, which is Lua, and remembers it.
fn write_books(slots: u32, text: &str) -> String {
    format!(
        "books = {{}}
         for slot = 1, {slots} do
           books[slot] = ItemStack('default:book_written')
           books[slot]:get_meta():from_table({{fields = {{title = 'Vol. ' .. slot, text = {text}}}}})
           pack('ada'):set_stack('main', slot, books[slot])
         end"
    )
}

const BOOKS_ARE_BACK: &str = "for slot, book in ipairs(books) do
      local now = pack('ada'):get_stack('main', slot)
      if now:get_count() ~= 1 or not now:get_meta():equals(book:get_meta()) then return false end
    end
    return true";

#[test]
fn books_survive_a_death_whatever_their_size_and_bytes() {
    let mut rig = Rig::with(REFEREE, &["ada"]);
    let book = "default:book_written";
    rig.die_and_respawn("ada", &write_books(1, r#"('Ж😀"\\\n '):rep(500)"#));
    assert_eq!((rig.census(book), rig.lua(BOOKS_ARE_BACK)), ((1, 0), json!(true)));

    let mixed =
        r#"({'', '', '', ('Ж😀"\\\n '):rep(500), '\255\0\237\160\128', ('x'):rep(40000)})[slot]"#;
    rig.die_and_respawn("ada", &write_books(6, mixed));
    assert_eq!(rig.census(book), (4, 2));
    rig.server().says("ada keeps their default:book_written");
    rig.loot("ada");
    assert_eq!(rig.lua(BOOKS_ARE_BACK), true);

    // Together, these are more than a line of the protocol holds.
    let more = "for slot = 1, 9 do pack('ada'):set_stack('craft', slot, books[slot]) end";
    rig.die_and_respawn("ada", &format!("{} {more}", write_books(32, "('x'):rep(30000)")));
    let (kept, buried) = rig.census(book);
    assert!(kept + buried == 41 && buried >= 25, "{kept} and {buried}");
    rig.server().says("ada carries more than one report can hold");
    rig.loot("ada");
    assert_eq!((rig.census(book), rig.lua(BOOKS_ARE_BACK)), ((41, 0), json!(true)));
}

#[test]
fn what_does_not_fit_goes_back_to_bardo() {
    let mut rig = with_a_grave();
    rig.lua(
        "for slot = 1, 32 do pack('ada'):set_stack('main', slot, 'default:dirt 99') end
         pack('ada'):set_stack('main', 8, 'default:diamond 97')",
    );
    rig.loot("ada");
    assert_eq!(rig.census(DIAMOND), (99, 5));

    // A gamemode's `data` need not be in the adapter's shape, and must still be named exactly.
    let data = json!({"a": [], "b": {}, "c": null, "d": 9_007_199_254_740_993_u64, "data": 1.5});
    let gift = |op| json!({"op": op, "player": "ada", "item": "default:mese", "quantity": 150, "data": data});
    rig.lua("pack('ada'):set_stack('main', 2, '')");
    assert_eq!(rig.ask(gift("give"))["ok"], true);
    assert_eq!(rig.census("default:mese"), (99, 51));
    assert_eq!(rig.ask(gift("take"))["ok"], true);
    assert_eq!(rig.census("default:mese"), (0, 51));
    rig.until("record('ada').shorts[1] == nil");
}

#[test]
fn a_save_is_told_without_its_player() {
    // She leaves before the save.
    let mut rig = Rig::with(REFEREE, &["ada"]);
    let applied =
        |number| format!("core.get_player_by_name('ada') and record('ada').order == {number}");
    rig.lua(&format!(
        "core.register_globalstep(function() if {} then core.kick_player('ada') end end)",
        applied(1)
    ));
    rig.lua(&format!("{TEN_DIAMONDS}; P('ada'):set_hp(0)"));
    eventually("the grave to fill", || rig.held(DIAMOND) == 7);
    rig.stop();

    // The server stops before any other save.
    rig.start(NO_SAVES);
    rig.join(&["ada"]);
    rig.until("P('ada'):get_hp() > 0");
    rig.die_and_respawn("ada", TEN_DIAMONDS);
    rig.until(&applied(2));
    assert_eq!(rig.held(DIAMOND), 7);
    rig.stop();
    rig.start_bardo();
    assert_eq!(rig.held(DIAMOND), 17);

    // The server is killed just after a save, before it can tell.
    rig.start_luanti("");
    rig.join(&["ada"]);
    rig.lua(&format!(
        "local function stamp() return Settings(core.get_worldpath() .. '/env_meta.txt'):get('game_time') end
         local before
         table.insert(core.registered_globalsteps, 1, function()
           if before and stamp() ~= before then halt() end
         end)
         core.register_globalstep(function() before = before or ({} and stamp()) end)
         {TEN_DIAMONDS}; P('ada'):set_hp(0)",
        applied(3)
    ));
    rig.kill_when_frozen();
    assert_eq!(rig.held(DIAMOND), 17);
    rig.start_luanti("");
    eventually("the grave to fill", || rig.held(DIAMOND) == 27);
    assert_eq!(rig.player("ada")["online"], false);
}
