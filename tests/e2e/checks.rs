//! A gamemode's checks, in each command that loads them.

mod coverage;
mod manifest;
mod samples;
mod scenarios;

use std::fs;

use bardo_tests::{
    Run, bardo,
    network::{Server, eventually},
};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

const MANIFEST: &str = "name = 'mode'\nlanguage = 'lua'\n";
/// Everyone has two lives, but a third death is counted too.
const LIVES: &str = "function player_death(victim)
  local key = 'lives:' .. victim.player
  bardo.storage.set(key, (bardo.storage.get(key) or 2) - 1)
end
function player_leave(player) bardo.storage.remove('lives:' .. player.player) end";
const NO_DEBT: &str = "function check(step)
  for _, key in ipairs(bardo.storage.keys('lives:')) do
    assert(bardo.storage.get(key) >= 0, 'lives are negative')
  end
end";
const ONE_DEATH: &str = r#"{"op": "join", "player": "a"}
{"op": "death", "at": 1000, "player": "a"}"#;

/// A gamemode's folder, with [`MANIFEST`] unless it is given another.
struct Mode(TempDir);

impl Mode {
    fn of(files: &[(&str, &str)]) -> Self {
        let mode = Self(tempdir().unwrap());
        mode.write("gamemode.toml", MANIFEST);
        files.iter().for_each(|(name, text)| mode.write(name, text));
        mode
    }

    fn checked(main: &str, checks: &str) -> Self {
        Self::of(&[
            ("main.lua", main),
            ("tests/checks.lua", checks),
            ("tests/one.jsonl", ONE_DEATH),
        ])
    }

    /// Renamed into place, as editors do.
    fn write(&self, name: &str, text: &str) {
        let (draft, path) = (self.0.path().join(".saving"), self.0.path().join(name));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&draft, text).unwrap();
        fs::rename(draft, path).unwrap();
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.0.path().join(name)).unwrap()).into()
    }

    fn bardo(&self, arguments: &str) -> Run {
        Run::of(bardo().current_dir(self.0.path()).args(arguments.split_whitespace()))
    }
}

fn all(run: &Run, what: &str) -> Vec<Value> {
    run.json_lines().iter().filter_map(|line| line.get(what).cloned()).collect()
}

#[test]
fn a_wrong_rule_is_found_and_its_scenario_fails_until_it_is_mended() {
    let mode = Mode::checked(LIVES, NO_DEBT);
    mode.bardo("test").expect(0, &["1 passed"]);
    mode.bardo("fuzz --runs 30 --no-checks").expect(0, &[]);
    let run = mode.bardo("fuzz --runs 500 --max-findings 1 --out tests --json").expect(1, &[]);
    let finding = &all(&run, "finding")[0];
    assert_eq!(finding["kind"], "check");
    assert_eq!(finding["message"], "./tests/checks.lua:3: lives are negative");
    assert_eq!(finding["commands"].as_array().unwrap().len(), 6, "{finding:#}");
    mode.bardo("test").expect(1, &["FAILED  tests/check-", "checks.lua:3: lives are negative"]);
    mode.write("main.lua", &LIVES.replace("(bardo.storage.get(key) or 2) - 1", "0"));
    mode.bardo("test").expect(0, &["2 passed"]);
}

#[test]
fn a_loose_script_keeps_its_header_and_its_checks_in_a_finding() {
    let script =
        format!("--! api = \"1.1\"\n--! name = \"arena\"\n--! settings = {{ lives = 2 }}\n{LIVES}");
    let checks = NO_DEBT.replace(">= 0", ">= 0 or step.mod ~= 'arena' or step.settings.lives ~= 2");
    let mode = Mode::of(&[("loose.lua", &script), ("my/rules.lua", &checks)]);
    let run = mode.bardo("fuzz loose.lua --checks my/rules.lua --runs 500 --max-findings 1 --json");
    let repeat = all(&run.expect(1, &["my/rules.lua:3"]), "finding")[0]["repeat"].take();
    let repeat = repeat.as_str().unwrap().strip_prefix("bardo ").unwrap();
    mode.bardo(repeat).expect(1, &["FAILED", "lives are negative"]);
}

#[test]
fn checks_read_the_world_and_outlast_faults_and_restarts() {
    let main = "function player_death(victim, _, weapon)
      assert(weapon ~= 'bug')
      bardo.storage.set('last', victim)
      bardo.timers.set('mourn', 60000)
    end";
    let checks = "local ops = {}
    function check(step)
      table.insert(ops, step.command.op)
      if step.command.op ~= 'event' then return end
      local last, player = bardo.storage.get('last'), step.players.a
      print('on my way')
      error(table.concat({ table.concat(ops, ','), last:info().key, bardo.timers.remaining_ms('mourn'),
        player.state, player.wait_ms, step.at, step.config.preset, tostring(step.reply.ok) }, ' '))
    end";
    let mode = Mode::checked(main, checks);
    let scenario = r#"{"op": "join", "player": "b"}
{"op": "death", "player": "b", "weapon": "bug", "expect_events": [{"event": "mod-fault"}]}
{"op": "restart"}
{"op": "event", "at": 2000, "name": "look", "player": "a"}"#;
    mode.write("tests/one.jsonl", &format!("{ONE_DEATH}\n{scenario}"));
    let seen = "checks.lua:7: start,join,death,join,death,tick,restart,event a 59000 dead 2000 2000 arena true";
    mode.bardo("test").expect(1, &[seen, "printed: on my way"]);
}

#[test]
fn checks_read_graves_even_under_a_gamemode_that_cannot() {
    let checks = "function check(step)
      local grave = bardo.items.graves()[1]
      assert(not grave, grave and grave.contents[1].quantity .. ' ' .. grave.contents[1].item)
    end";
    let mode =
        Mode::checked("function player_death(victim) victim:set_item_loss{ keep = 2 } end", checks);
    mode.write("gamemode.toml", &format!("{MANIFEST}permissions = ['item-loss']"));
    let gift = r#"{"op": "give", "player": "a", "item": "gold", "quantity": 9}"#;
    mode.write("tests/one.jsonl", &ONE_DEATH.replace('\n', &format!("\n{gift}\n")));
    mode.bardo("test").expect(1, &["one.jsonl:3", "checks.lua:3: 7 gold"]);
}

#[test]
fn checks_change_nothing() {
    let main = "function player_death(victim) victim:set_respawn{ delay_ms = math.random(9000) }
      bardo.emit('luck', bardo.random()) end";
    let mode = Mode::checked(main, "function check() print(bardo.random(), math.random()) end");
    let play =
        |flags| mode.bardo(&format!("run . --minutes 1 --json {flags}")).expect(0, &["luck"]);
    assert_eq!(play("").stdout, play("--no-checks").stdout);

    for call in
        ["bardo.storage.set('a', 1)", "bardo.emit('a')", "bardo.players.all()[1]:set_team('a')"]
    {
        mode.write(
            "tests/checks.lua",
            &format!("function check(step) if step.at > 0 then {call} end end"),
        );
        mode.bardo("test")
            .expect(2, &["the checks are broken", "checks.lua:1", "can change nothing"]);
    }
}

#[test]
fn broken_checks_are_not_the_gamemodes_bug() {
    for (checks, words) in [
        ("function check(step", "checks.lua:1:"),
        ("local function check(step) end", "no `function check(step)`"),
        ("assert(false, 'too soon') function check() end", "checks.lua:1: too soon"),
        (
            "function check(step)\n if step.at > 0 then return step.no.such end end",
            "checks.lua:2: attempt",
        ),
        ("function check(step) while true do end end", "endless loop"),
    ] {
        let mode = Mode::checked(LIVES, checks);
        for command in ["test", "run . --quiet", "fuzz --runs 2"] {
            let run = mode.bardo(command).expect(2, &["the checks are broken", words]);
            assert!(!run.stdout.contains("FOUND"), "{}", run.stdout);
        }
    }
    let mode = Mode::checked(LIVES, "return { 'a helper of some other test runner' }");
    mode.bardo("test").expect(0, &["warning", "is ignored"]);
    mode.bardo("test --checks tests/checks.lua").expect(2, &["no `function check(step)`"]);
    mode.bardo("test --checks gamemode.toml").expect(2, &["name a .lua file"]);
    mode.bardo("test --checks missing.lua").expect(2, &["cannot be read"]);
}

#[test]
fn a_file_as_users_save_it_gives_the_same_line() {
    let checks = "\u{feff}local rules = require('rules')\r\n\r\nfunction check(step)\r\n  rules.calm(step)\r\nend";
    let mode = Mode::checked(LIVES, checks);
    mode.write(
        "tests/rules.lua",
        "return { calm = function(step)\n assert(step.at == 0, 'ещё\\xff\\27[2J') end }",
    );
    let words = ["tests/rules.lua:2: ещё?\\u{1b}[2J", "called from ./tests/checks.lua:4"];
    mode.bardo("test").expect(1, &words);
}

#[test]
fn checks_are_no_part_of_what_is_built_or_served() {
    let mode = Mode::checked(LIVES, "function check(step) error('a secret rule') end");
    mode.bardo("build").expect(0, &[]);
    let built = mode.read("build/gamemode.wasm");
    assert!(built.contains("lives:") && !built.contains("a secret rule"));
    mode.write("tests/checks.lua", "function check(step");
    mode.bardo("build").expect(0, &[]);
    assert_eq!(mode.bardo("serve . --stdio").expect(0, &[]).stderr.find("check"), None);

    mode.write("main.lua", &format!("require('tests.checks').check()\n{LIVES}"));
    mode.write("tests/checks.lua", "return { check = function() end }");
    mode.bardo("test").expect(0, &["is part of the gamemode", "1 passed"]);
}

#[test]
fn run_shows_a_failed_check_and_is_strict_when_asked() {
    let mode = Mode::checked(LIVES, NO_DEBT);
    mode.bardo("run . --quiet").expect(0, &["CHECK FAILED", "checks.lua:3", "1 check FAILED"]);
    let run = mode.bardo("run . --quiet --json --strict").expect(1, &[]);
    assert_eq!(all(&run, "failed_check")[0]["kind"], "check");
    assert_eq!(all(&run, "summary")[0]["failed_checks"], 1);
    mode.bardo("run . --quiet --strict --no-checks").expect(0, &[]);
    mode.write("main.lua", "function player_death() error('no') end");
    mode.bardo("run . --quiet").expect(0, &[]);
    mode.bardo("run . --quiet --strict").expect(1, &[]);
}

#[test]
fn a_match_is_quiet_once_the_maximum_delay_has_passed_with_no_command() {
    let main = "function player_death(victim, killer)
      bardo.storage.set('mourning', true)
      if killer ~= victim then bardo.timers.set('mourn', 3000000) end
    end
    function timer() bardo.storage.remove('mourning') end";
    let checks = "function check(step) assert(not (step.quiet and bardo.storage.get('mourning')), 'for ever') end";
    let mode = Mode::checked(main, checks);
    let run =
        mode.bardo("fuzz --runs 300 --max-findings 1 --out tests --json").expect(1, &["for ever"]);
    let commands = all(&run, "finding")[0]["commands"].take();
    assert!(commands[1].as_str().unwrap().contains(r#""killer": "a""#), "{commands:#}");
    assert_eq!(commands[2], r#"{"op": "tick", "at": 3600000}"#);
    mode.bardo("test").expect(1, &["for ever", "1 passed, 1 failed"]);
    mode.write("main.lua", &main.replace("killer ~= victim", "true"));
    mode.bardo("fuzz --runs 30").expect(0, &[]);
}

#[test]
fn checks_hear_that_a_gamemode_is_behind_with_its_timers() {
    let main = "function start() bardo.timers.set('beat', 1000) end
    function timer() for _ = 1, 100000 do end bardo.timers.set('beat', 1000) end";
    let checks = "function check(step)
      assert(step.behind == (step.at > 5000) and not step.quiet, 'it is not as late as it seems')
    end";
    let mode = Mode::checked(main, checks);
    mode.write(
        "tests/one.jsonl",
        "{\"op\": \"tick\", \"at\": 5000}\n{\"op\": \"tick\", \"at\": 86400000}",
    );
    mode.bardo("test").expect(0, &["1 passed"]);
}

#[test]
fn dev_shows_a_failed_check_until_a_save_mends_it() {
    let mode = Mode::checked(LIVES, "function check(step) assert(step.at < 1000, 'too late') end");
    let mut dev = bardo();
    dev.args(["dev", "--json", "--listen", "0", "--speed", "20", "--players", "2"]);
    let server = Server::spawn(dev.current_dir(mode.0.path()));
    let status = || server.http("GET /console/status", &[], "").lines().remove(0)["dev"].take();
    eventually("the failure", || {
        status()["failed_check"].to_string().contains("checks.lua:1: too late")
    });
    mode.write("tests/checks.lua", "function check(step) end");
    eventually("a new match", || status()["version"] == 2 && status()["failed_check"].is_null());
    mode.write("tests/checks.lua", "function check(step");
    eventually("the error", || status()["error"].to_string().contains("the checks are broken"));
}

#[test]
fn a_new_gamemode_has_checks_that_catch_a_wrong_count() {
    let mode = Mode(tempdir().unwrap());
    mode.bardo("new .").expect(0, &[]);
    let workflow = mode.read(".github/workflows/gamemode.yml");
    assert!(workflow.contains("--lcov build/reports/fuzz.info") && workflow.contains("build/fuzz"));
    let main = mode.read("main.lua");
    mode.write("main.lua", &main.replace(" and killer ~= victim", ""));
    mode.bardo("fuzz --runs 2000 --max-findings 1").expect(1, &["someone who had not just killed"]);
}
