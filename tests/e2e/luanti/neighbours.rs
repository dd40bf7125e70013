//! Beside Minetest Game's `bones`, `beds` and `spawn`, and the real 3d_armor.

use serde_json::json;

use super::{
    programs,
    rig::{DIAMOND, NO_SAVES, REFEREE, Rig},
};

const HELMET: &str = "3d_armor:helmet_steel";

#[test]
fn armor_goes_to_the_grave_and_back_where_it_was_worn() {
    let mut rig = Rig::new(REFEREE);
    programs::copy(&programs::armor().join("3d_armor"), &rig.world.join("worldmods/3d_armor"));
    rig.start("bones_mode = bones");
    rig.join(&["ada"]);
    let dress = "armor:set_inventory_stack(P('ada'), 2, ItemStack('3d_armor:helmet_steel 1 500'))
        armor:set_player_armor(P('ada'))
        pack('ada'):add_item('main', 'default:diamond 3')";
    rig.die_and_respawn("ada", dress);
    assert_eq!((rig.census(HELMET), rig.census(DIAMOND)), ((0, 1), (3, 0)));
    assert_eq!(rig.lua("armor.def.ada.level"), 0);
    assert_eq!(
        rig.lua("core.find_node_near(vector.new(0, 0, 0), 8, 'bones:bones', true)"),
        json!(null)
    );

    // The loot is lost in a crash, and comes again.
    rig.stop();
    rig.start(NO_SAVES);
    rig.join(&["ada"]);
    rig.until("#headstones() == 1");
    rig.lua("loot('ada')");
    rig.until("armor.def.ada.level > 0");
    rig.crash();
    rig.start("");
    rig.join(&["ada"]);
    assert_eq!(rig.census(HELMET), (1, 0));
    rig.crash();
    rig.start("");
    rig.join(&["ada"]);
    assert_eq!(rig.census(HELMET), (1, 0));
    assert_eq!(rig.lua("worn('ada'):get_stack('armor', 2):get_name()"), HELMET);

    // Nobody wears two helmets.
    rig.die_and_respawn("ada", "");
    assert_eq!(rig.census(HELMET), (0, 1));
    rig.lua("armor:set_inventory_stack(P('ada'), 1, ItemStack('3d_armor:helmet_wood'))");
    rig.loot("ada");
    assert_eq!(rig.lua("count(pack('ada'), '3d_armor:helmet_steel')"), 1);
}

#[test]
fn a_bed_counts_unless_the_gamemode_names_a_point() {
    let mut rig = Rig::new(REFEREE);
    // Without a fixed point, `spawn` places players too.
    rig.start("static_spawnpoint =");
    rig.join(&["ada"]);
    rig.die_and_respawn("ada", "beds.spawn.ada = vector.new(-8, 0, 9)");
    rig.sees("ada", "hp 20 at -8,9");
    rig.lua("P('ada'):set_hp(0, {type = 'fall'})");
    rig.until("hud('ada', 'wait') ~= ''");
    // So far away that the map there has yet to be made.
    rig.ask(json!({"op": "spawn", "player": "ada", "position": [20000, -60, 30000]}));
    rig.sees("ada", "hp 20 at 20000,30000");
    rig.until("math.abs(P('ada'):get_pos().y + 0.5) < 0.1");
}
