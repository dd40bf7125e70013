//! A benchmark: the adapter's share of a server step, with 50 busy players. `.ci/luanti bench` runs it.

use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use bardo_tests::repo;
use serde::Deserialize;

use super::{programs, rig::Rig, walker::Walker};

const PLAYERS: u32 = 50;
const MODS: &str = "sample-gamemodes/survival tests/e2e/luanti/scorer.lua";
/// The saves are as far apart as Luanti's own default has them.
const SETTINGS: &str = "max_users = 100\nsecure.trusted_mods = stopwatch\n\
                        server_map_save_interval = 5.3\nmax_block_generate_distance = 3";

/// Each player has 20 stacks, four of them worn tools. Once a second their items change, every two
/// seconds they are hit, and once a minute they are killed, and then fetch what they lost.
const PLAY: &str = "
local dice, players = PcgRandom(1), core.get_connected_players()
for _, player in ipairs(players) do
  for slot = 1, 20 do
    local stack = slot <= 4 and 'default:pick_steel 1 100' or 'default:cobble 50'
    player:get_inventory():set_stack('main', slot, stack)
  end
end
done = { changes = 0, hits = 0, deaths = 0 }
core.register_globalstep(function(seconds)
  local function once_in(period) return dice:next(1, 1e4) <= 1e4 * seconds / period end
  for index, player in ipairs(players) do
    local name, rival = player:get_player_name(), players[index % #players + 1]:get_player_name()
    if player:get_hp() > 0 then
      if once_in(1) then
        pack(name):set_stack('main', 32, 'default:dirt ' .. dice:next(1, 99))
        done.changes = done.changes + 1
      end
      if once_in(2) then
        player:set_hp(20)
        hit(rival, name, 1)
        done.hits = done.hits + 1
      end
      if once_in(60) then
        hit(rival, name, 100)
        done.deaths = done.deaths + 1
      elseif once_in(3) then
        for _, stone in ipairs(headstones()) do
          if stone.object:get_properties().nametag == name .. \"'s grave\" then loot(name, stone) end
        end
      end
    end
  end
end)";

#[derive(Deserialize)]
struct Spent {
    processor_ms: f64,
    wall_ms: f64,
}

#[derive(Deserialize)]
struct Lap {
    steps: Vec<Spent>,
    #[serde(flatten)]
    thread: Spent,
    period_ms: f64,
}

/// Until the channel closes. They join one by one.
fn walk(port: u16, stop: &Receiver<()>) {
    let (started, mut walkers) = (Instant::now(), Vec::new());
    for turn in 0.. {
        if stop.recv_timeout(Duration::from_millis(20)) != Err(RecvTimeoutError::Timeout) {
            return;
        }
        walkers.iter_mut().for_each(Walker::listen);
        if turn % 5 == 0 {
            let number = turn / 5;
            let join =
                || Walker::connect(port, format!("p{number}"), 5.0 + f64::from(number) / 2.0);
            walkers.extend((number < PLAYERS).then(join));
            walkers.iter().for_each(|walker| walker.speak(started.elapsed()));
        }
    }
}

fn report(Lap { steps, thread, period_ms }: &Lap) {
    println!(
        "{} steps in {:.0} s; a step's period is {period_ms} ms",
        steps.len(),
        thread.wall_ms / 1e3
    );
    println!("the adapter, in a step    mean ms   of the period   99th percentile ms   most ms");
    let show = |clock: &str, read: fn(&Spent) -> f64| {
        let mut times: Vec<_> = steps.iter().map(read).collect();
        times.sort_by(f64::total_cmp);
        let (sum, last) = (times.iter().sum::<f64>(), times.len() - 1);
        let mean = sum / times.len() as f64;
        let (share, high, most) = (100.0 * mean / period_ms, times[last * 99 / 100], times[last]);
        println!("{clock:22} {mean:10.2} {share:14.1}% {high:20.2} {most:9.2}");
        sum
    };
    show("by the wall clock", |spent| spent.wall_ms);
    let share = 100.0 * show("in processor time", |spent| spent.processor_ms) / thread.processor_ms;
    let busy = thread.processor_ms / steps.len() as f64;
    println!(
        "the server's thread works for {busy:.2} ms in a step, {share:.0}% of it in the adapter"
    );
}

#[test]
#[ignore = "a benchmark: .ci/luanti bench"]
fn fifty_players() {
    let seconds = std::env::var("BARDO_BENCH_SECONDS").map_or(120, |text| text.parse().unwrap());
    let mut rig = Rig::new(MODS);
    programs::copy(&repo("tests/e2e/luanti/stopwatch"), &rig.world.join("worldmods/stopwatch"));
    rig.start(SETTINGS);
    rig.lua("core.emerge_area(vector.new(-48, -16, -48), vector.new(48, 16, 48))");
    let ((stop, stopped), port) = (mpsc::channel(), rig.game_port);
    let walkers = thread::spawn(move || walk(port, &stopped));
    let all_are_here = format!("#core.get_connected_players() == {PLAYERS}");
    rig.until(&all_are_here);
    rig.until(&format!("record('p{}').world ~= nil", PLAYERS - 1));
    rig.lua(PLAY);
    rig.lua("lap()");
    thread::sleep(Duration::from_secs(seconds));
    let lap = serde_json::from_value(rig.lua("lap()")).unwrap();

    let (done, orders) = (rig.lua("done"), rig.events("item-order"));
    let count = |cause| orders.iter().filter(|order| order["cause"] == cause).count();
    let (losses, loots) = (count("death"), count("loot"));
    println!("{PLAYERS} players: {done}; Bardo ordered {losses} losses and {loots} loots");
    report(&lap);
    assert!(losses > 0 && loots > 0 && rig.lua(&all_are_here) == true, "too little happened");
    assert!(!rig.server().log().contains("without Bardo"), "the link fell behind");
    drop::<mpsc::Sender<()>>(stop);
    walkers.join().unwrap();
}
