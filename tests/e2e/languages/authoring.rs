//! From `bardo new` to one tested file, in each language.

use std::collections::BTreeSet;
use std::fs;

use super::{Project, read, run};

fn new_to_one_file(language: &str) -> Project {
    let project = Project::new(&format!("first-{language}"), language);
    let shipped = project.dir.with_file_name("shipped.wasm");
    let shipped = shipped.to_str().unwrap();
    project.run("build", &["-o", shipped]).expect(0, &["shipped.wasm"]);
    run(&["check", shipped]).expect(0, &[&format!("first-{language}"), "respawn_ms = 5000"]);
    let tested = project.run("test", &[]).expect(0, &["1 passed, 0 failed"]);
    assert!(!tested.stderr.contains("Building"), "a fresh build was made again");
    let scenario = project.dir.join("tests/respawn.jsonl");
    run(&["run", shipped, "--scenario", scenario.to_str().unwrap()]).expect(0, &[]);
    project
}

/// The probe prints its language's own clock and a pick from its own random, and then faults.
fn own_print_clock_and_random(project: &Project, file: &str, probe: &str) {
    project.write(file, &read(format!("tests/e2e/languages/probes/{probe}")));
    let step = r#"{"op":"event","at":7000,"name":"x","expect_events":[{"event":"mod-fault"}]}"#;
    project.write("tests/probe.jsonl", &[step; 4].join("\n"));
    let scenario = project.dir.join("tests/probe.jsonl");
    let picks = |seed| -> Vec<String> {
        let options = ["--json", "--seed", seed, "--scenario", scenario.to_str().unwrap()];
        let lines = project.run("run", &options).expect(0, &[]).json_lines();
        let logs = lines.iter().filter(|line| line["event"] == "log");
        logs.map(|line| line["message"].as_str().unwrap().to_owned()).collect()
    };
    let first = picks("1");
    assert!(first.iter().all(|line| line.starts_with("at 7 pick ")), "{first:?}");
    assert_eq!(BTreeSet::from_iter(&first).len(), 4, "instances repeat a pick: {first:?}");
    assert_eq!(picks("1"), first);
    assert_ne!(picks("2"), first);
}

#[test]
fn lua() {
    own_print_clock_and_random(&new_to_one_file("lua"), "main.lua", "probe.lua");
}

#[test]
fn rust() {
    let project = new_to_one_file("rust");
    // The other route, wasm32-unknown-unknown, has no standard output or clock to try.
    if project.run("check", &[]).stdout.contains("WASI") {
        own_print_clock_and_random(&project, "src/lib.rs", "probe.rs");
    }
}

#[test]
fn js() {
    own_print_clock_and_random(&new_to_one_file("js"), "main.js", "probe.js");
}

#[test]
fn ts() {
    new_to_one_file("ts");
}

#[test]
fn python() {
    own_print_clock_and_random(&new_to_one_file("python"), "main.py", "probe.py");
}

#[test]
fn c() {
    own_print_clock_and_random(&new_to_one_file("c"), "main.c", "probe.c");
}

#[test]
fn go() {
    own_print_clock_and_random(&new_to_one_file("go"), "main.go", "probe.go");
}

#[test]
fn a_change_in_an_inner_folder_named_target_is_noticed() {
    let project = Project::new("inner-target", "c");
    fs::create_dir_all(project.dir.join("ai/target")).unwrap();
    project.write("ai/target/pick.h", "#define PICK 1\n");
    project.run("build", &[]).expect(0, &[]);
    assert!(!project.run("check", &[]).expect(0, &[]).stderr.contains("has changed"));
    project.write("ai/target/pick.h", "#define PICK 2\n");
    project.run("check", &[]).expect(0, &["has changed since it was built"]);
}

#[test]
fn c_plus_plus_beside_the_json_readers() {
    let project = Project::new("plus", "c");
    fs::remove_file(project.dir.join("main.c")).unwrap();
    project.write("main.cpp", &read("tests/e2e/languages/probes/json.cpp"));
    project.run("build", &[]).expect(0, &[]);
    project.run("check", &[]).expect(0, &[]);
    let scenario = r#"{"op":"event","name":"x","expect_events":[{"name":"checked"}]}"#;
    project.write("tests/respawn.jsonl", scenario);
    project.run("test", &[]).expect(0, &["1 passed"]);
}

#[test]
fn only_an_author_builds_a_changed_folder() {
    let project = Project::new("changing", "js");
    project.run("check", &[]).expect(1, &["is not built", "bardo build"]);
    project.run("test", &[]).expect(0, &["Building"]);
    project.write("notes.md", "not a source");
    assert_eq!(project.run("check", &[]).expect(0, &[]).stderr, "");

    project.replace("main.js", "y: 10", "y: 11");
    let checked = project.run("check", &[]).expect(0, &["has changed since it was built"]);
    assert!(!checked.stderr.contains("Building"));
    project.run("test", &[]).expect(1, &["Building", "respawn.jsonl:9"]);
}

#[test]
fn a_change_to_a_file_outside_the_folder_is_built() {
    for (language, file, point, imported, shared) in [
        ("js", "main.js", "y: 10", "y: require('../shared data.json')", "../shared data.json"),
        ("rust", "src/lib.rs", "10.0", "include!(\"../../shared data\") as f64", "../shared data"),
        ("c", "main.c", " 10,", "\n#include \"../shared data\"\n,", "../shared data"),
    ] {
        let project = Project::new(&format!("sharing-{language}"), language);
        project.replace(file, point, imported);
        if language == "c" {
            // zig treats its flags differently once it has two files.
            project.write("second.c", "int second;\n");
        }
        project.write(shared, "10");
        project.run("test", &[]).expect(0, &["Building"]);
        assert!(!project.run("test", &[]).stderr.contains("Building"), "{language}");
        project.write(shared, "11");
        project.run("test", &[]).expect(1, &["Building", "respawn.jsonl:9"]);
    }
}

#[test]
fn a_file_outside_the_folder_that_is_saved_during_a_build_is_built_again() {
    let project = Project::new("saved-meanwhile", "rust");
    project.replace("src/lib.rs", "10.0", "include!(\"../../saved meanwhile\") as f64");
    project.write("../saved meanwhile", "9");
    let save_once = r#"fn main() {
        println!("cargo::rerun-if-changed=build.rs");
        std::fs::write("../saved meanwhile", "10").unwrap();
    }"#;
    project.write("build.rs", save_once);
    project.run("test", &[]).expect(0, &["Building"]);
    project.run("test", &[]).expect(0, &["Building"]);
    assert!(!project.run("test", &[]).stderr.contains("Building"));
}
