use std::{fs, path::Path};

use bardo::{Gamemode, Package};
use bardo_tests::{guests, run};
use serde_json::json;

use super::{Project, answer, answers, faults, follows_the_seed, probe, world};

/// Where Debian's packages, which `.ci/guests install` fetches, keep the one copy that
/// serves every version of Lua.
const INSTALLED: &str = "/usr/share/lua/5.1";

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir(to).unwrap();
        for name in fs::read_dir(from).unwrap().map(|entry| entry.unwrap().file_name()) {
            copy(&from.join(&name), &to.join(&name));
        }
    } else if let Err(error) = fs::copy(from, to) {
        panic!("{}: {error}; run `.ci/guests install`", from.display());
    }
}

/// A gamemode whose every game event runs `body`, after `top` has run once.
fn script(api: &str, top: &str, body: &str) -> Gamemode {
    guests::lua("m", &format!("--! api = {api:?}\n{top}\nfunction game_event(name)\n{body}\nend"))
}

#[test]
fn runs_with_five_published_libraries() {
    let project = Project::new("ordinary", "lua");
    project.take_ordinary("main.lua");
    for library in ["pl", "inspect.lua", "dkjson.lua", "moses.lua", "binaryheap.lua"] {
        copy(&Path::new(INSTALLED).join(library), &project.dir.join(library));
    }
    for api in ["1.0", "1.1"] {
        let mut game = world(&project.load(api), 1);
        let absent = "module 'absent' not found: no absent.lua or absent/init.lua in the \
                      gamemode's folder (links are not followed); nor made up";
        let expected = json!({
            "penlight": ["1-3", "b", "{1}"],
            "inspect": "{ 1, 2 }",
            "dkjson": "[1,true]",
            "moses": [[1, 1], [2]],
            "heap": 2,
            "load": ["string", "no more"],
            "package": ["/", true, "pl/List.lua", true],
            "searcher": ["MADE.UP", absent],
        });
        answers(&mut game, expected);
        assert_eq!(probe(&mut game, "stream").log(), ["to the log"]);
    }
}

#[test]
fn the_names_of_lua_5_1_work_or_name_their_replacement() {
    let calls = [
        ("unpack({ 3 })", "table.unpack"),
        ("loadstring('return 3')()", "use load"),
        ("table.getn({ 1, 2, 3 })", "#list"),
    ];
    for (call, mend) in calls {
        let body = format!("bardo.emit(name, {call})");
        assert_eq!(answer(&mut world(&script("1.1", "", &body), 1), "e"), 3, "{call}");
        faults(&mut world(&script("1.0", "", &body), 1), "e", &["m.lua:4", mend]);
    }
    for (call, mend) in
        [("setfenv(1, {})", "_ENV"), ("bit.band(1, 2)", "&"), ("io.open('a')", "storage")]
    {
        faults(&mut world(&script("1.1", "", call), 1), "e", &["m.lua:4", mend]);
    }
}

#[test]
fn a_seed_from_the_clock_is_replaced_or_warned_of() {
    let pick = "bardo.emit(name, { math.random(1 << 40) })";
    let warnings = |api, top| {
        let output = probe(&mut world(&script(api, top, pick), 1), "e");
        output.log().iter().filter(|line| line.starts_with("m.lua:2: math.randomseed")).count()
    };
    for plain in ["os.time()", "os.clock()", "bardo.now_ms()"] {
        let top = format!("math.randomseed({plain})");
        follows_the_seed(&script("1.1", &top, pick), "e");
        let logs = ["1.0", "1.1"].map(|api| probe(&mut world(&script(api, &top, pick), 1), "e"));
        assert_eq!(logs.map(|output| output.log().len()), [1, 0], "{plain}");
    }
    assert_eq!(warnings("1.1", "math.randomseed(tonumber(tostring(os.time()):reverse()))"), 1);
    assert_eq!(warnings("1.1", "local now = os.time() math.randomseed(now)"), 1);

    // A seed of the author's own is kept, even one that equals the time.
    let own = script("1.1", "started = os.time()\nfunction start() math.randomseed(0) end", pick);
    let [first, other] = [1, 2].map(|seed| probe(&mut world(&own, seed), "e"));
    assert_eq!(first.one("emitted")["data"], other.one("emitted")["data"]);
    assert!(first.log().is_empty(), "{first:?}");
}

#[test]
fn dofile_finds_the_file_beside_the_script() {
    let folder = tempfile::tempdir().unwrap();
    let write = |file: &str, text: &str| {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    };
    let idle = write("idle.lua", "dofile = nil -- no dofile('a.lua')\nfunction start() end");
    let digest = Package::read(&idle).unwrap().sha256();
    write("top.lua", "return 1");
    write("lib/inner.lua", "return 2");
    write(
        "lib/outer.lua",
        "return dofile('inner.lua') + loadfile('../top.lua')() + dofile('top.lua')",
    );
    let main = write("m.lua", "function start() error('got ' .. dofile('./lib/outer.lua')) end");
    run(&["check", main.to_str().unwrap()]).expect(1, &["got 4"]);
    assert_eq!(Package::read(&idle).unwrap().sha256(), digest);
}

#[test]
fn the_memory_limit_buys_what_lua_counts_and_leaves_room_for_errors() {
    let body = r#"if name == "keep" then
        for _ = 1, 10000 do kept = { kept } end
      elseif name == "litter" then
        collectgarbage("stop")
        for index = 1, 200 do local _ = text .. index end
      elseif name == "overreach" then
        assert(select(2, pcall(string.rep, "x", 1 << 27)) == "not enough memory")
      else
        local step = coroutine.wrap(function() while true do coroutine.yield() end end)
        for _ = 1, 3000 do assert(not step() and not pcall(error)) end
      end
      bardo.emit(name, collectgarbage("count") * 1024)"#;
    let mut game = world(&script("1.1", "local text = ('x'):rep(5000)", body), 1);
    let limit = f64::from(64 << 20);
    while answer(&mut game, "keep").as_f64().unwrap() < 0.85 * limit {}
    (0..20).for_each(|_| drop(answer(&mut game, "litter")));
    assert!(game.mod_info(0).memory.used as f64 > 0.99 * limit, "the heap did not touch the cap");
    (0..12).for_each(|_| drop(answer(&mut game, "throw")));
    answer(&mut game, "overreach");
}
