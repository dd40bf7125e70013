//! What was never reached, in the summary and as Debian's `lcov` reads it.

use std::{collections::BTreeMap, process::Command};

use bardo_tests::Run;
use serde_json::json;

use super::{MANIFEST, Mode, ONE_DEATH, all};

// In each source, a line's last comment says whether one death reaches it.
const LUA: &str = "local names = require('names') -- yes

function player_death(victim, killer) -- yes
  local point = { -- yes
    x = 1, y = 2, z = 3,
  }
  if killer then -- yes
    bardo.emit('kill', names.of(killer)) -- no
  elseif victim.number == 1 then -- yes
    bardo.emit('first') -- yes
  elseif victim.number == 2 then -- no
    return -- no
  end
  for _ = 1, 0 do -- yes
    point.x = 2 -- no
  end
  victim:set_respawn(point) -- yes
end

function game_event(name) -- yes
  print(name) -- no
end";
const NAMES: &str =
    "return { of = function(life) -- yes\r\n  return life:info().name -- no\r\nend }";

const TYPESCRIPT: &str = r#"import { type Death, emit } from "bardo";

interface Tally {
  deaths: number;
}

const tally: Tally = { deaths: 0 }; // yes

export function playerDeath({ victim, killer }: Death): void {
  tally.deaths += 1; // yes
  if (killer) { // yes
    emit("kill"); // no
    return; // no
  }
  for (let each = 1; each < tally.deaths; each++) // yes
    emit("again"); // no
  victim.setRespawn({ delayMs: 1000 }); // yes
}

export function playerLeave(): void {
  tally.deaths = 0; // no
}"#;

const PYTHON: &str = "from bardo import Death, emit  # yes

def player_death(death: Death) -> None:  # yes
    if death.killer:  # yes
        emit('kill')  # no
    else:
        import late  # yes
        late.mourn()  # yes

def player_leave(player: object) -> None:  # yes
    emit('gone')  # no
";
const LATE: &str = "def mourn() -> None:  # yes\n    print('alas')  # yes\n";

/// Has `lcov` merge the tracefile and write it again, and compares that with the sources' comments.
fn lines_match_the_sources(mode: &Mode, files: &[&str]) {
    mode.write("tests/one.jsonl", ONE_DEATH);
    mode.bardo("test --lcov build/test.info").expect(0, &["never reached", "emits: "]);
    let mut lcov = Command::new("lcov");
    lcov.args(["--add-tracefile", "build/test.info", "--output-file", "build/read.info"]);
    Run::of(lcov.current_dir(mode.0.path())).expect(0, &["lines......"]);
    let (read, mut seen) = (mode.read("build/read.info"), Vec::new());
    for record in read.split("SF:").skip(1) {
        let file = record.lines().next().unwrap().rsplit('/').next().unwrap();
        let counts = record.lines().filter_map(|line| line.strip_prefix("DA:")?.split_once(','));
        let mut counts: BTreeMap<usize, _> =
            counts.map(|(at, n)| (at.parse().unwrap(), n != "0")).collect();
        let source = mode.read(file);
        // Whether an import leaves any code is up to the bundler.
        counts.retain(|at, _| !source.lines().nth(at - 1).unwrap().starts_with("import {"));
        let marked =
            (1..).zip(source.lines()).filter(|(_, it)| it.ends_with(" yes") || it.ends_with(" no"));
        assert_eq!(
            counts,
            marked.map(|(at, line)| (at, line.ends_with("yes"))).collect(),
            "{file}"
        );
        seen.push(file);
    }
    seen.sort_unstable();
    assert_eq!(seen, files);
}

#[test]
fn lcov_reads_lua() {
    let mode = Mode::of(&[("main.lua", LUA), ("names.lua", NAMES)]);
    lines_match_the_sources(&mode, &["main.lua", "names.lua"]);
}

#[test]
fn lcov_reads_typescript() {
    let mode = Mode(tempfile::tempdir().unwrap());
    mode.bardo("new . --lang ts").expect(0, &[]);
    std::fs::remove_dir_all(mode.0.path().join("tests")).unwrap();
    mode.write("main.ts", TYPESCRIPT);
    lines_match_the_sources(&mode, &["main.ts"]);
}

#[test]
#[ignore = "builds Python twice: tests/run release"]
fn lcov_reads_python() {
    let manifest = MANIFEST.replace("lua", "python");
    let mode = Mode::of(&[("gamemode.toml", &manifest), ("main.py", PYTHON), ("late.py", LATE)]);
    lines_match_the_sources(&mode, &["late.py", "main.py"]);
}

#[test]
fn the_summary_says_what_was_never_reached() {
    let manifest = format!("{MANIFEST}events = ['shout']");
    let files = [("main.lua", LUA), ("names.lua", NAMES), ("tests/one.jsonl", ONE_DEATH)];
    let mode = Mode::of(&files);
    mode.write("gamemode.toml", &manifest);
    let summary = "reached 10 of 16 lines; never reached:
  handlers: game-event
  events: shout
  emits: kill
  lines of main.lua: 8, 11-12, 15, 21
  lines of names.lua: 2\n";
    mode.bardo("test --lcov test.info").expect(0, &[summary]);

    mode.write("gamemode.toml", &format!("{manifest}\nemits = ['k*', 'first', 'promised']"));
    let run = mode.bardo("fuzz --runs 60 --json --lcov fuzz.info").expect(0, &[]);
    let expected = json!({ "handlers": [], "events": [], "emits": ["promised"],
        "lines": { "main.lua": [[15, 15]] }, "lines_reached": 15, "lines_of_code": 16 });
    assert_eq!(all(&run, "unreached")[0], expected);
    assert!(
        mode.read("fuzz.info").contains("SF:main.lua\n")
            && mode.read("fuzz.info").contains("DA:15,0\n")
    );

    mode.bardo("fuzz --lcov main.lua").expect(2, &["is no LCOV file"]);
    assert_eq!(
        all(&mode.bardo("fuzz --runs 5 --json --no-probes"), "unreached")[0]["lines"],
        json!(null)
    );
}
