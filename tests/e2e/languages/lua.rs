//! The Lua engine's own behaviour, beyond what the conformance gamemode covers.

use bardo_tests::{Game, guests};
use serde_json::{Value, json};

use super::Project;

/// Runs `body` in a death handler, and returns the fault's message if there is one.
fn fault_of(body: &str) -> Option<String> {
    let script = format!("function player_death(victim, killer, ...)\n{body}\nprint('ran') end");
    let mut game = Game::new(json!({}), &[guests::lua("test", &script)]);
    game.join("ann");
    let output = game.kill("ann");
    let fault = output.all("mod-fault").first().map(|fault| fault["message"].to_string());
    assert!(fault.is_some() || output.log().contains(&"ran"));
    fault
}

#[track_caller]
fn passes(body: &str) {
    assert_eq!(fault_of(body), None);
}

#[test]
fn it_is_real_lua_5_4() {
    passes(
        r##"assert(_VERSION == "Lua 5.4" and 7 // 2 == 3 and math.type(2 ^ 53 | 0) == "integer")
        assert(select(2, pcall(error, { code = 1 })).code == 1)
        local closed
        local step = coroutine.wrap(function()
          local _ <close> = setmetatable({}, { __close = function() closed = true end })
          pcall(coroutine.yield, 1)
        end)
        assert(step() == 1 and not closed and not step() and closed)
        local function deep() return 1 + string.gsub("a", ".", deep) end
        assert(not pcall(deep))
        assert(("%5.2f"):format(math.pi) == " 3.14" and utf8.len("é😀") == 2)
        assert(select("#", ...) == 3 and select(3, ...).position.y == 0)"##,
    );
}

#[test]
fn it_has_no_machine_and_loads_no_bytecode() {
    passes(
        r#"assert(not (io.open or os.execute or os.getenv or os.remove or package.loadlib))
        local chunk, why = load(string.dump(function() end))
        assert(not chunk and why:find("compiled Lua"))
        assert(load("return 1")() == 1 and not loadfile("/etc/hostname"))
        assert(os.date("!%Y") == "1970" and os.clock() == bardo.now_ms() / 1000)"#,
    );
}

#[test]
fn the_tables_that_it_makes_are_ordinary_through_collections() {
    for mode in ["incremental", "generational"] {
        passes(&format!(
            r#"collectgarbage("{mode}")
            local kept = {{}}
            for index = 1, 600 do
              local life = bardo.players.find("ann")
              life["extra" .. index % 7] = {{ index }}
              kept[index % 50] = life
            end
            collectgarbage()
            for _, life in pairs(kept) do
              life.number = nil
              local fields = 0
              for _ in pairs(life) do fields = fields + 1 end
              assert(fields == 2 and life.player == victim.player)
            end"#
        ));
    }
}

#[test]
fn refusals_are_values() {
    passes(
        r#"local ok, code = victim:set_respawn{ delay_ms = -1 }
        assert(ok == nil and code == "invalid-delay")
        assert(select(2, victim:give{ item = "gem" }) == "denied")
        assert(victim:set_respawn(setmetatable({}, { __index = { delay_ms = 10 / 4 } })) == true)
        assert(select(2, victim:set_respawn()) == "already-decided")"#,
    );
}

#[test]
fn a_wrong_argument_is_named_with_its_line() {
    let cases = [
        ("victim:set_respawn{ delay = 1 }", "no field 'delay'"),
        ("victim:set_respawn{ 1, 2, 3 }", "no field '1'"),
        ("victim:set_respawn{ heading = 90 }", "needs x, y and z"),
        ("victim:set_respawn{ position = { 1, 2, 3 } }", "named fields"),
        ("bardo.emit('e', nil, 'ann')", "a life or a player id"),
        ("victim.hold_respawn()", "with a colon"),
        ("bardo.timers.set('t', -5)", "must be from 0"),
        ("bardo.emit(('é'):sub(1, 1))", "not UTF-8"),
        ("bardo.storage.set('k', { [5] = true })", "tostring(id)"),
        ("bardo.storage.set('k', { print })", "a function cannot"),
        ("bardo.emit('e', 0 / 0)", "JSON has no number"),
        ("local t = {} t.t = t bardo.emit('e', t)", "holds itself"),
        ("bardo.json.decode('[1,]')", "bad JSON at byte 4"),
        ("require('absent')", "no absent.lua or absent/init.lua"),
    ];
    for (body, words) in cases {
        let message = fault_of(body).unwrap_or_else(|| panic!("no fault from {body}"));
        assert!(message.contains(":2:") && message.contains(words), "{body}: {message}");
    }
}

#[test]
fn a_fault_at_a_limit_has_its_line() {
    let cases = [
        ("while true do end", "out-of-fuel"),
        ("for _ = 1, math.huge do end", "out-of-fuel"),
        ("local function again() return again() end again()", "out-of-fuel"),
        ("local function deep() return 1 + deep() end deep()", "out-of-fuel"),
        ("coroutine.wrap(function() repeat until false end)()", "out-of-fuel"),
        ("local _ = ('x'):rep(1 << 27)", "out-of-memory"),
    ];
    for (body, reason) in cases {
        let script = format!("function player_death()\nfor _ = 1, 5000 do end\n{body}\nend");
        let mut game = Game::new(json!({}), &[guests::lua("test", &script)]);
        game.join("ann");
        let death = game.kill("ann");
        let fault = death.one("mod-fault");
        let place = fault["backtrace"].as_str().unwrap().lines().next();
        assert_eq!((&fault["reason"], place), (&json!(reason), Some("near test.lua:3")), "{body}");
    }
}

#[test]
fn a_bad_answer_to_a_join_names_its_handler() {
    let script = "\nfunction player_join() return 5 end";
    let joined = Game::new(json!({}), &[guests::lua("test", script)]).join("ann");
    let fault = joined.one("mod-fault");
    assert!(fault["message"].as_str().unwrap().starts_with("test.lua:2: player_join"), "{fault}");
    assert_eq!(fault["backtrace"], "");
}

#[test]
fn json_comes_back_as_it_went() {
    let script = "function game_event(_, _, data) bardo.emit('echo', data) end";
    let mut game = Game::new(json!({}), &[guests::lua("echo", script)]);
    let nested = (0..30).fold(json!(1), |inner, _| json!([inner]));
    let values: [Value; 5] = [
        json!([i64::MAX, i64::MIN, -7, 0.1, 1.0 / 3.0, 5e-324, 1.7e308, null, false]),
        json!({ "": [], "empty": {}, "\u{0}\"\\": "\u{1f}\u{7f}é😀", "player": 1 }),
        json!("long ".repeat(5000)),
        json!(vec![7; 10_000]),
        nested,
    ];
    for data in values {
        let output = game.ok(json!({ "op": "event", "name": "e", "data": data }));
        assert_eq!(output.one("emitted")["data"], data);
    }
}

#[test]
fn show_emits_the_standard_vocabulary() {
    let script = r#"function game_event(_, player)
      local show = bardo.show
      assert(show.chat("hi") and show.announce("Go", player) and show.hud("flag", "Red"))
      assert(show.hud("flag") and show.countdown("round", "Ends in", 500))
      assert(show.scoreboard("Kills", { { name = "Ann", score = 3, id = 1 } }) and show.scoreboard())
      assert(select(2, show.chat("hi", 99)) == "unknown-player")
      assert(not pcall(show.chat) and not pcall(show.scoreboard, "Kills", { Ann = 3 }))
      bardo.show = "a script's own"
    end"#;
    let mut game = Game::new(json!({}), &[guests::lua("m", script)]);
    game.join("ann");
    let output = game.ok(json!({"op": "event", "at": 1000, "name": "e", "player": "ann"}));
    let emitted: Vec<_> =
        output.all("emitted").iter().map(|e| json!([e["name"], e["data"], e["to"]])).collect();
    let expected = json!([
        ["bardo:chat", {"text": "hi"}, null],
        ["bardo:announce", {"text": "Go"}, "ann"],
        ["bardo:hud", {"id": "flag", "text": "Red"}, null],
        ["bardo:hud", {"id": "flag"}, null],
        ["bardo:hud", {"id": "round", "text": "Ends in", "ends_at": 1500}, null],
        ["bardo:scoreboard", {"title": "Kills", "rows": [{"name": "Ann", "score": 3}]}, null],
        ["bardo:scoreboard", {"rows": []}, null],
    ]);
    assert_eq!(json!(emitted), expected, "{output:?}");
}

#[test]
fn modules_and_windows_files_load() {
    let project = Project::new("modules", "lua");
    std::fs::create_dir(project.dir.join("lib")).unwrap();
    project.write(
        "lib/init.lua",
        "\u{feff}loads = (loads or 0) + 1\r\nreturn require('lib.deep')\r\n",
    );
    project.write("lib/deep.lua", "#!/usr/bin/lua\r\nreturn function()\r\nerror('deep')\r\nend");
    project.write(
        "main.lua",
        "\u{feff}start = require('lib')\r\nrequire('lib')\r\nprint(loads)\r\nassert(loads == 1)",
    );
    project.run("check", &[]).expect(1, &["lib/deep.lua:3: deep"]);
}
