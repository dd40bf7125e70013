//! Random play, with crashes. `tests/run luanti` runs it.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::rig::{DIAMOND, REFEREE, Rig};

const PLAYERS: [&str; 2] = ["ada", "bob"];
const KILLS: u32 = 24;

/// Each second or so, every living player dies, loots, or moves diamonds. It goes on whatever
/// becomes of Bardo.
fn start_playing(rig: &mut Rig, seed: u32) {
    rig.lua(&format!(
        "local dice = PcgRandom({seed})
         is_playing = true
         core.register_globalstep(function()
           local players = core.get_connected_players()
           for _, player in ipairs(is_playing and players or {{}}) do
             local name, roll, stones = player:get_player_name(), dice:next(1, 60), headstones()
             local other = players[dice:next(1, #players)]:get_inventory()
             if player:get_hp() == 0 then
               if roll <= 10 then press(name) end
             elseif roll <= 2 then player:set_hp(0)
             elseif roll <= 4 then shift(pack(name), chest(), dice:next(1, 10))
             elseif roll <= 8 then shift(chest(), pack(name), dice:next(1, 20))
             elseif roll <= 9 then shift(pack(name), other, dice:next(1, 10))
             elseif roll <= 24 and stones[1] then loot(name, stones[dice:next(1, #stones)])
             end
           end
         end)"
    ));
}

#[test]
#[ignore = "takes minutes: tests/run luanti"]
fn a_hundred_diamonds_outlast_random_play_and_24_kills() {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut dice = Pcg64::seed_from_u64(seed);
    let settings = "server_map_save_interval = 2\nbardo.patience = 2";
    let mut rig = Rig::new(REFEREE);
    rig.start_luanti(settings);
    rig.start_bardo();
    rig.join(&PLAYERS);
    rig.lua("chest():add_item('main', 'default:diamond 60')");
    rig.lua("pack('ada'):add_item('main', 'default:diamond 40')");
    rig.stop();

    let mut pause = {
        let mut dice = Pcg64::seed_from_u64(seed + 1);
        move |most| std::thread::sleep(std::time::Duration::from_millis(dice.random_range(0..most)))
    };
    for _ in 0..KILLS {
        if rig.server.is_none() {
            rig.start_luanti(settings);
            rig.join(&PLAYERS);
            start_playing(&mut rig, dice.random_range(0..1 << 30));
        }
        pause(12_000);
        if dice.random_bool(0.5) {
            rig.crash();
        } else {
            rig.bardo = None;
            pause(5000);
            rig.start_bardo();
        }
    }
    if rig.server.is_some() {
        rig.stop();
    }
    rig.start_luanti("");
    rig.join(&PLAYERS);
    let (in_game, held) = rig.census(DIAMOND);
    let orders = rig.events("item-order");
    let count = |cause| orders.iter().filter(|order| order["cause"] == cause).count();
    let (deaths, loots) = (count("death"), count("loot"));
    println!("{in_game} in the game and {held} held, after {deaths} losses and {loots} loots");
    assert_eq!(in_game + held, 100);
    assert!(deaths >= 10 && loots >= 10, "too little happened");
}
