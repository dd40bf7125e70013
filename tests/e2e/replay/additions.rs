//! What may differ from the recording of an earlier version, and what may not.

use std::fs;

use bardo_tests::{Served, repo};
use serde_json::{Value, json};

use super::{Folder, replay};

type Edit = fn(&mut Value);

/// Replays a recording with each line of its output changed by `edit`, which must change some.
#[track_caller]
fn replay_edited(recording: &str, edit: Edit, code: i32) {
    let text = fs::read_to_string(recording).unwrap();
    let before: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut after = before.clone();
    let outputs = after.iter_mut().filter_map(|entry| entry.get_mut("output")?.as_array_mut());
    outputs.flatten().for_each(edit);
    assert_ne!(before, after);
    let folder = Folder::new();
    let lines: String = after.iter().map(|entry| format!("{entry}\n")).collect();
    replay(&[&folder.write("edited", lines)], code);
}

fn in_mods(line: &mut Value, edit: Edit) {
    line.get_mut("mods").and_then(Value::as_array_mut).into_iter().flatten().for_each(edit);
}

fn without_a_nested_field(line: &mut Value) {
    in_mods(line, |info| drop(info["storage"].as_object_mut().unwrap().remove("peak")));
}

fn with_other_fuel(line: &mut Value) {
    in_mods(line, |info| info["fuel_total"] = json!(1));
}

/// As it stands, this recording lacks today's `respawn-ready` events, warnings and fields.
#[test]
fn an_earlier_versions_recording_forgives_additions_and_nothing_else() {
    let recording = repo("tests/released/0.1.0/season.rec").display().to_string();
    replay_edited(&recording, without_a_nested_field, 0);
    replay_edited(&recording, with_other_fuel, 0);
    let real_differences: [Edit; 3] = [
        |line| in_mods(line, |info| info["calls"] = json!(1)),
        |line| {
            if line["event"] == "grave-removed" {
                line["seq"] = json!(line["seq"].as_u64().unwrap() + 1);
            }
        },
        |line| {
            if line["balanced"] == true {
                line["items"] = json!({});
            }
        },
    ];
    real_differences.into_iter().for_each(|edit| replay_edited(&recording, edit, 1));
}

#[test]
fn this_versions_recording_is_compared_exactly_even_after_an_earlier_ones() {
    let folder = Folder::new();
    let script = folder.write("m.lua", "function player_join() end");
    let earlier = "{\"recording\":\"bardo\",\"format\":1,\"bardo\":\"0.1.0\"}\n";
    for (name, start) in [("fresh", ""), ("resumed", earlier)] {
        let (recording, database) = (folder.write(name, start), folder.path(&format!("{name}.db")));
        let mut served = Served::start(&[
            &script, "--clock", "manual", "--db", &database, "--record", &recording,
        ]);
        served.send(json!({"op": "join", "player": "a"}));
        served.send(json!({"op": "mods"}));
        served.stdin.take();
        served.child.wait().unwrap();
        replay(&[&recording], 0);
        replay_edited(&recording, without_a_nested_field, 1);
        replay_edited(&recording, with_other_fuel, 1);
    }
}
