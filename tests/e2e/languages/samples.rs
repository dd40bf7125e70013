//! Each sample passes its scenarios, and plays a match with no config and no fault.

use super::run;

const ADD_ON: &str = "sample-gamemodes/kill-streaks";

fn passes_and_plays(name: &str) {
    let folder = format!("sample-gamemodes/{name}");
    run(&["test", &folder]).expect(0, &[" 0 failed"]);

    let lines =
        run(&["run", &folder, ADD_ON, "--minutes", "6", "--json"]).expect(0, &[]).json_lines();
    let summary = &lines.last().unwrap()["summary"];
    assert_eq!(summary["faults"], 0, "{summary}");
    assert!(summary["respawns"].as_u64().unwrap() > 10, "{summary}");
    let announced =
        |line: &serde_json::Value| line["mod"] == "kill-streaks" && line["name"] == "streak";
    assert!(lines.iter().any(announced), "the add-on never spoke beside {name}");
    let shows = |source: &str| {
        let is_standard = |emit: &str| emit.starts_with("bardo:");
        let mut own = lines.iter().filter(|line| line["mod"] == source);
        own.any(|line| line["name"].as_str().is_some_and(is_standard))
    };
    assert!(shows(name) && shows("kill-streaks"), "{name} or the add-on shows players nothing");
}

#[test]
fn team_deathmatch() {
    passes_and_plays("team-deathmatch");
}

#[test]
fn race() {
    passes_and_plays("race");
}

#[test]
fn rpg() {
    passes_and_plays("rpg");
}

#[test]
fn survival() {
    passes_and_plays("survival");
}

#[test]
fn hospital() {
    passes_and_plays("hospital");
}

#[test]
fn elimination() {
    passes_and_plays("elimination");
}

#[test]
fn bed_defence() {
    passes_and_plays("bed-defence");
}

#[test]
fn battle_royale() {
    passes_and_plays("battle-royale");
}

#[test]
fn lifesteal() {
    passes_and_plays("lifesteal");
}

#[test]
fn gun_game_and_its_announcer() {
    passes_and_plays("gun-game");
    run(&["test", "sample-gamemodes/gun-game-announcer"]).expect(0, &[" 0 failed"]);
}

#[test]
fn bounty() {
    passes_and_plays("bounty");
}

#[test]
fn kill_streaks() {
    run(&["test", ADD_ON]).expect(0, &[" 0 failed"]);
}
