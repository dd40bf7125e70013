//! `bardo fuzz`, on gamemodes with one planted bug each. Runs are counted, never timed.

use std::{fs, path::Path};

use bardo_tests::{Run, bardo};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

struct Campaign {
    run: Run,
    out: TempDir,
}

impl Campaign {
    fn on(gamemode: impl AsRef<Path>, options: &str) -> Self {
        let (out, mut bardo) = (tempdir().unwrap(), bardo());
        bardo.arg("fuzz").arg(gamemode.as_ref()).arg("--out").arg(out.path()).arg("--json");
        Self { run: Run::of(bardo.args(options.split_whitespace())), out }
    }

    fn on_script(script: &str, options: &str) -> Self {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("mode.lua"), script).unwrap();
        Self::on(folder.path().join("mode.lua"), options)
    }

    fn all(&self, what: &str) -> Vec<Value> {
        self.run.json_lines().iter().filter_map(|line| line.get(what).cloned()).collect()
    }

    #[track_caller]
    fn ends(self, code: i32) -> Self {
        Self { run: self.run.expect(code, &[]), out: self.out }
    }
}

fn play(gamemode: &Path, finding: &Value) -> Run {
    Run::of(bardo().arg("run").arg(gamemode).args([
        "--quiet",
        "--scenario",
        finding["file"].as_str().unwrap(),
    ]))
}

/// The finding is of this kind and has at most these `commands`. Its scenario fails, and passes once
/// the gamemode is mended.
fn finds(gamemode: &str, kind: &str, commands: usize, words: &str, mend: Option<[&str; 2]>) {
    let gamemode = bardo_tests::repo("tests/planted").join(gamemode);
    let campaign = Campaign::on(&gamemode, "--runs 6000 --seed 1 --max-findings 1").ends(1);
    let finding = &campaign.all("finding")[0];
    assert_eq!(finding["kind"], kind, "{finding:#}");
    assert!(finding["commands"].as_array().unwrap().len() <= commands, "{finding:#}");
    let scenario = fs::read_to_string(finding["file"].as_str().unwrap()).unwrap();
    assert!(
        scenario.contains(words) && scenario.contains("Repeat it with: bardo run"),
        "{scenario}"
    );
    play(&gamemode, finding).expect(1, &["FAILED"]);
    if let Some([bug, cure]) = mend {
        let mended = campaign.out.path().join(gamemode.file_name().unwrap());
        fs::write(&mended, fs::read_to_string(&gamemode).unwrap().replace(bug, cure)).unwrap();
        play(&mended, finding).expect(0, &[]);
    }
}

macro_rules! planted {
    ($($test:ident: $gamemode:literal, $kind:literal, $commands:literal, $words:literal $(, $mend:expr)?;)*) => {$(
        #[test]
        fn $test() {
            finds($gamemode, $kind, $commands, $words, None$(.or(Some($mend)))?);
        }
    )*};
}

planted! {
    planted_weapon: "weapon.lua", "fault", 2, "weapon.lua:7: in function", ["[weapon]", ".sniper"];
    planted_tenth_death: "tenth-death.lua", "fault", 20, "tenth-death.lua:7";
    planted_rejoin: "rejoin.lua", "fault", 4, r#""op": "leave""#, ["not returning", "true"];
    planted_stale_timer: "stale-timer.lua", "fault", 4, "player-not-dead", ["assert", "print"];
    planted_restart: "restart.lua", "fault", 4, r#""op": "restart""#;
    planted_held: "held.lua", "held-to-cap", 4, "team", ["hold_respawn", "set_respawn"];
    planted_off_the_map: "off-the-map.lua", "invalid-point", 2, "set-respawn", [" + 50", ""];
    planted_endless_loop: "endless-loop.lua", "fault", 2, "out-of-fuel";
    planted_storage_leak: "storage-leak.lua", "storage-growth", 5, "repeat", ["number", "number % 500"];
    planted_timer_leak: "timer-leak.lua", "timer-growth", 5, "repeat", ["number", "player"];
    planted_memory_leak: "memory-leak.lua", "memory-growth", 5, "repeat", ["#feed + 1", "victim.number % 50"];
    planted_vault: "vault.lua", "fault", 5, "flee";
    planted_full_inventory: "full-inventory", "fault", 4, "no room for the trophy";
    planted_rust_weapon: "rust-weapon", "fault", 2, "harpoon";
    planted_rust_backoff: "rust-backoff", "invalid-delay", 12, "4096000 ms";
    planted_c_same_instant: "c-same-instant", "fault", 4, "divide by zero";
    planted_c_combo: "c-combo", "fault", 10, "torch";
    planted_js_siege: "js-siege", "fault", 6, "loot";
}

#[test]
fn feedback_finds_what_chance_does_not() {
    for gamemode in ["tests/planted/vault.lua", "tests/planted/c-combo"] {
        let guided = Campaign::on(gamemode, "--runs 6000 --seed 1 --max-findings 1").ends(1);
        let runs = &guided.all("summary")[0]["runs"];
        Campaign::on(gamemode, &format!("--runs {runs} --seed 1 --no-feedback")).ends(0);
    }
}

/// The same number of runs, with all the other feedback, does not find it.
fn branches_find(gamemode: &str) {
    let guided = Campaign::on(gamemode, "--runs 6000 --seed 1 --max-findings 1").ends(1);
    assert!(guided.all("finding")[0]["message"].to_string().contains("to summon"));
    let runs = &guided.all("summary")[0]["runs"];
    Campaign::on(gamemode, &format!("--runs {runs} --seed 1 --no-probes")).ends(0);
}

#[test]
fn feedback_from_branches_finds_what_is_only_in_variables_in_javascript() {
    branches_find("tests/planted/js-ritual");
}

#[test]
#[ignore = "takes minutes: tests/run release"]
fn feedback_from_branches_finds_what_is_only_in_variables_in_python() {
    branches_find("tests/planted/py-ritual");
}

#[test]
fn a_name_is_found_in_a_component_with_no_source() {
    let folder = tempdir().unwrap();
    let component = folder.path().join("mode.wasm");
    Run::of(bardo().args(["build", "tests/planted/rust-weapon", "-o"]).arg(&component))
        .expect(0, &[]);
    Campaign::on(component, "--runs 3000 --max-findings 1").run.expect(1, &["harpoon"]);
}

#[test]
fn runs_with_a_seed_repeat_on_any_number_of_cores() {
    let two_bugs = "function player_death(_, killer, weapon)
      if weapon == 'axe' then error('no axes, ' .. bardo.random()) end
      if weapon == 'bow' and not killer then error('whose bow?') end
    end";
    let [one, three, other] =
        ["--seed 5 --jobs 1", "--seed 5 --jobs 3", "--seed 6"].map(|options| {
            let campaign = Campaign::on_script(two_bugs, &format!("--runs 90 {options}")).ends(1);
            let (findings, summary) = (campaign.all("finding"), &campaign.all("summary")[0]);
            assert_eq!(findings.len(), 2, "each is reported once: {findings:#?}");
            assert_eq!(fs::read_dir(campaign.out.path()).unwrap().count(), 2);
            let found: Vec<_> =
                findings.iter().map(|f| [f["run"].clone(), f["commands"].clone()]).collect();
            (found, ["runs", "commands", "corpus", "features"].map(|key| summary[key].clone()))
        });
    assert_eq!(one, three);
    assert_ne!(one, other);
}

#[test]
fn refusals_and_capped_growth_are_no_findings_and_high_fuel_is_a_warning() {
    let script = "function player_death(victim)
      victim:set_respawn{} victim:set_respawn{} victim:give{ item = 'x', quantity = 1 }
      bardo.storage.set('recent:' .. victim.number % 300, true)
      bardo.timers.set('fade:' .. victim.number, 1200000)
    end
    function timer() end";
    assert_eq!(Campaign::on_script(script, "--runs 100").ends(0).all("warning").len(), 0);

    let folder = tempdir().unwrap();
    let config = folder.path().join("tight.toml");
    fs::write(&config, "[mod_limits]\nfuel = 1000000").unwrap();
    let options = format!("--runs 8 --config {}", config.display());
    let busy = "function player_death() for _ = 1, 12000 do end end";
    assert_eq!(Campaign::on_script(busy, &options).ends(0).all("warning")[0]["resource"], "fuel");
}

#[test]
fn a_finding_carries_its_config_and_drops_into_the_tests() {
    let folder = tempdir().unwrap();
    let (mode, config) = (folder.path().join("mode"), folder.path().join("small.toml"));
    Run::of(bardo().arg("new").arg(&mode)).expect(0, &[]);
    let workflow = fs::read_to_string(mode.join(".github/workflows/gamemode.yml")).unwrap();
    assert!(workflow.contains("bardo test") && workflow.contains("bardo fuzz"), "{workflow}");
    Campaign::on(&mode, "--runs 100").ends(0);

    // The template respawns players at a height of 10.
    fs::write(&config, "[bounds]\nmax = [100, 5, 100]").unwrap();
    let junit = folder.path().join("fuzz.xml");
    let mut fuzz = bardo();
    fuzz.arg("fuzz")
        .arg(&mode)
        .args(["--runs", "20", "--config"])
        .arg(config)
        .arg("--junit")
        .arg(&junit);
    Run::of(fuzz.arg("--out").arg(mode.join("tests")))
        .expect(1, &["FOUND invalid-point", "shrunk to 2 commands"]);
    assert!(fs::read_to_string(junit).unwrap().contains(r#"failures="1""#));
    Run::of(bardo().arg("test").arg(&mode))
        .expect(1, &["FAILED  tests/invalid-point-", "1 passed, 1 failed"]);
}

#[test]
fn the_corpus_gives_the_next_campaign_a_head_start() {
    let (folder, vault) = (tempdir().unwrap(), "tests/planted/vault.lua");
    let corpus = folder.path().join("corpus.json");
    let options = |more: &str| format!("--max-findings 1 --corpus {} {more}", corpus.display());
    let first = Campaign::on(vault, &options("--runs 6000 --seed 1")).ends(1);
    let kept = &first.all("summary")[0]["corpus"];
    Campaign::on(vault, &options(&format!("--runs {kept} --seed 2"))).ends(1);

    for (text, words) in [("{", "is not a corpus"), (r#"{"format": 2, "cases": 0}"#, "upgrade it")]
    {
        fs::write(&corpus, text).unwrap();
        Campaign::on(vault, &options("--runs 1")).run.expect(2, &[words]);
    }
}

#[test]
fn a_mod_that_cannot_start_is_a_finding_and_bad_usage_is_not() {
    Campaign::on_script("function (", "--runs 5").run.expect(1, &["failed to start", "mode.lua:1"]);
    for options in ["--runs 0", "--seconds nan", "--db x.db", "--record x", "--jobs 0"] {
        Campaign::on_script("", options).ends(2);
    }
    Campaign::on("no-such-mode.lua", "").run.expect(2, &["cannot be read"]);
}

#[test]
fn the_samples_survive() {
    for sample in fs::read_dir(bardo_tests::repo("sample-gamemodes")).unwrap().flatten() {
        if sample.path().is_dir() {
            // A second build of each script would double the time.
            Campaign::on(sample.path(), "--runs 90 --no-probes").ends(0);
        }
    }
}
