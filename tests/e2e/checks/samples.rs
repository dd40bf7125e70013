//! The samples' checks, against the wrong rules of `tests/planted/logic.toml`. Runs are counted, never
//! timed.

use std::{fs, path::Path};

use bardo_tests::repo;
use toml::{Table, Value};

use super::{Mode, all};

fn bugs() -> Table {
    fs::read_to_string(repo("tests/planted/logic.toml")).unwrap().parse().unwrap()
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        let (path, name) = (entry.path(), entry.file_name());
        if path.is_file() {
            fs::copy(path, to.join(name)).unwrap();
        } else if ![".bardo", "build", "target"].iter().any(|made| name == *made) {
            copy(&path, &to.join(name));
        }
    }
}

fn sample(name: &str) -> Mode {
    let mode = Mode(tempfile::tempdir().unwrap());
    copy(&repo("sample-gamemodes").join(name), mode.0.path());
    mode
}

fn plant(bug: &Value) -> Mode {
    let [name, file, right, wrong] =
        ["sample", "file", "right", "wrong"].map(|key| bug[key].as_str().unwrap());
    let mode = sample(name);
    let source = mode.read(file);
    assert_eq!(source.matches(right).count(), 1, "{bug}");
    mode.write(file, &source.replace(right, wrong));
    mode
}

fn is_found(name: &str) -> bool {
    let mode = plant(&bugs()[name]);
    let run = mode.bardo("fuzz --runs 2000 --seed 1 --max-findings 1 --json");
    if run.code == 0 {
        return false;
    }
    let run = run.expect(1, &[]);
    let finding = &all(&run, "finding")[0];
    assert_eq!(finding["kind"], "check", "{finding:#}");
    let scenario = format!("run . --quiet --scenario {}", finding["file"].as_str().unwrap());
    mode.bardo(&scenario).expect(1, &["expected every check to hold"]);
    mode.bardo(&format!("{scenario} --no-checks")).expect(0, &[]);
    true
}

#[test]
fn every_sample_has_checks_and_every_bug_still_fits() {
    for sample in fs::read_dir(repo("sample-gamemodes")).unwrap().flatten() {
        assert!(
            sample.path().is_file() || sample.path().join("tests/checks.lua").is_file(),
            "{sample:?}"
        );
    }
    bugs().values().for_each(|bug| drop(plant(bug)));
}

#[test]
fn two_wrong_rules_are_found() {
    assert!(is_found("score-past-the-limit") && is_found("deaths-do-not-add-up"));
}

/// One test, since two builds of the Rust sample must not share their folder at once.
#[test]
#[ignore = "takes minutes: tests/run release"]
fn all_wrong_rules_but_one_are_found_and_no_right_one() {
    let missed: Vec<_> = bugs().keys().filter(|name| !is_found(name)).cloned().collect();
    assert!(missed.len() <= 1, "{missed:?}");
    for sample in fs::read_dir(repo("sample-gamemodes")).unwrap().flatten() {
        if sample.path().is_dir() {
            let out = Mode(tempfile::tempdir().unwrap());
            let mut fuzz = bardo_tests::bardo();
            fuzz.arg("fuzz").arg(sample.path()).args(["--runs", "2000", "--out"]).arg(out.0.path());
            bardo_tests::Run::of(&mut fuzz).expect(0, &[]);
        }
    }
}
