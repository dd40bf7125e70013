//! Lua's collector and allocator, with small heaps and with nearly full ones.

use bardo::Gamemode;
use bardo_tests::guests::lua;
use serde_json::{Value, json};

use super::{game, raise};

/// Empty tables are the most objects to a byte, and so the dearest heap to collect.
fn keeper() -> Gamemode {
    let script = r#"local kept = {}
      local function tables(hundreds, into)
        for _ = 1, hundreds do
          local list = {}
          for index = 1, 100 do list[index] = {} end
          into[#into + 1] = list
        end
      end
      function game_event(name, _, data)
        if name == "keep" then tables(data, kept)
        elseif name == "work" then tables(data, {})
        elseif name == "forget" then kept = {}
        elseif name == "text" then kept[#kept + 1] = data:rep(8)
        else collectgarbage() end
        print(collectgarbage("count") // 1024 | 0)
      end"#;
    lua("keeper", script)
}

#[test]
fn a_collection_ends_no_handler_at_any_live_heap() {
    let mut game = game(keeper());
    let mut live = 0;
    for mebibytes in [8, 30, 54] {
        while live < mebibytes {
            (0..8).for_each(|_| drop(raise(&mut game, "keep", json!(25))));
            live += 1;
        }
        // Enough garbage for a whole cycle, or to fill the memory twice.
        let calls = mebibytes.min(64 - mebibytes) * 2 * 8 + 16;
        let dearest = (0..calls).map(|_| raise(&mut game, "work", json!(25)).1).max().unwrap();
        assert!(dearest > 20_000_000, "no collection landed at {mebibytes} MiB: {dearest}");
        // The host needs room for its text as well, however full of garbage the memory is.
        raise(&mut game, "text", json!("x".repeat(60_000)));
    }
    (0..30).for_each(|_| drop(raise(&mut game, "work", json!(0))));
    let kept: u64 = raise(&mut game, "collect", Value::Null).0.log()[0].parse().unwrap();
    assert!(kept >= 50, "{kept} MiB");

    // What small blocks had is used again for large ones.
    raise(&mut game, "forget", Value::Null);
    (0..100).for_each(|_| drop(raise(&mut game, "text", json!("x".repeat(60_000)))));
}

#[test]
fn blocks_of_every_size_keep_their_contents_and_memory_levels_off() {
    let script = r#"local slots = {}
      function game_event()
        for _ = 1, 150 do
          local slot, size = math.random(200), math.random(1 << math.random(14))
          local old = slots[slot]
          if old then assert(old.text == old.letter:rep(#old.text) and #old.list == #old.text // 64) end
          local letter = string.char(math.random(255))
          slots[slot] = { letter = letter, text = letter:rep(size), list = { letter:rep(size // 64):byte(1, -1) } }
        end
      end"#;
    let mut game = game(lua("m", script));
    let mut after = |calls| {
        (0..calls).for_each(|_| drop(raise(&mut game, "churn", Value::Null)));
        game.mod_info(0).memory.used
    };
    let (early, late) = (after(100), after(400));
    assert!(late < 6 << 20 && late <= early * 3 / 2, "{early} grew to {late}");
}

#[test]
fn errors_and_yields_stay_cheap() {
    let script = r#"function game_event(name)
      local step = coroutine.wrap(function() while true do coroutine.yield() end end)
      for _ = 1, 10000 do if name == "yield" then step() else pcall(error) end end
    end"#;
    let mut game = game(lua("m", script));
    for name in ["yield", "error"] {
        assert!(raise(&mut game, name, Value::Null).1 < 18_000_000, "{name}");
    }
}

#[test]
fn a_small_script_keeps_little_garbage_and_can_still_steer_the_collector() {
    let script = r#"
      local live, most = collectgarbage("count"), 0
      for n = 1, 5000 do
        local _ = { n }
        most = math.max(most, collectgarbage("count"))
      end
      assert(most < live * 1.5, most / live)
      repeat until collectgarbage("step")
      assert(collectgarbage("generational") == "incremental")
      function game_event() print("ran") end"#;
    let mut game = game(lua("small", script));
    assert_eq!(raise(&mut game, "go", Value::Null).0.one("log")["message"], "ran");
}
