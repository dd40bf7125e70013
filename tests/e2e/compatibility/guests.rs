//! Gamemodes that a release built or signed, and sources that it could build.

use std::{fs, path::Path};

use bardo_tests::{Run, bardo};

use super::{fixtures, in_release};

/// Each with the mods that run beside the gamemode. A release has those of its API.
const SCENARIOS: [(&str, &[&str]); 3] =
    [("conformance.jsonl", &[]), ("dealings.jsonl", &["neighbour.lua"]), ("orders.jsonl", &[])];

fn passes_conformance(release: &Path, guest: &Path) {
    let scenarios = SCENARIOS.iter().filter(|(scenario, _)| release.join(scenario).exists());
    let passed = scenarios.map(|(scenario, others)| {
        let mut run = bardo();
        run.current_dir(release).arg("run").arg(guest).args(*others).args(["--scenario", scenario]);
        Run::of(&mut run).expect(0, &["running"])
    });
    assert_ne!(passed.count(), 0);
}

fn built_guests_pass(languages: &[&str]) {
    for guest in languages.iter().flat_map(|it| fixtures(&format!("conformance-{it}.wasm"))) {
        passes_conformance(guest.parent().unwrap(), &guest);
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &copy),
            false => drop(fs::copy(entry.path(), copy).unwrap()),
        }
    }
}

fn sources_build(languages: &[&str]) {
    for sources in languages.iter().flat_map(|it| fixtures(&format!("sources/{it}"))) {
        let folder = tempfile::tempdir().unwrap();
        copy_folder(&sources, folder.path());
        // Rust guests share a target folder, where today's conformance crate has this name.
        let manifest = folder.path().join("Cargo.toml");
        if let Ok(text) = fs::read_to_string(&manifest) {
            fs::write(manifest, text.replace("\"conformance\"", "\"released\"")).unwrap();
        }
        passes_conformance(sources.ancestors().nth(2).unwrap(), folder.path());
    }
}

#[test]
fn released_guests_pass_their_scenarios() {
    built_guests_pass(&["c", "lua", "js", "rust"]);
}

#[test]
fn released_sources_build_with_todays_sdks() {
    sources_build(&["lua", "js", "rust", "c"]);
}

#[test]
fn the_same_holds_in_the_languages_that_are_slow_to_build() {
    built_guests_pass(&["go"]);
    sources_build(&["ts", "python", "go"]);
}

#[test]
fn released_signatures_still_verify() {
    for config in fixtures("signed.toml") {
        Run::of(in_release(&config, "run --scenario conformance.jsonl --config").arg(&config))
            .expect(0, &["running"]);
    }
}
