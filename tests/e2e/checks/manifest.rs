//! A manifest's `[fuzz]` table, and what the fuzzer does with API 1.1.

use super::{LIVES, MANIFEST, Mode, NO_DEBT, all};

fn mode(main: &str, keys: &str) -> Mode {
    Mode::of(&[("main.lua", main), ("gamemode.toml", &format!("{MANIFEST}{keys}"))])
}

const GOLD: &str =
    "permissions = ['give-items', 'take-items', 'item-loss']\n[fuzz]\nconserve = ['gold']";

#[test]
fn conserve_blames_the_mod_for_its_own_doing_alone() {
    let theft = "function game_event(name, thief)
      local victim, coin = bardo.players.find('a'), { item = 'gold', quantity = 1 }
      if not (thief and victim) then return end
      thief:give{ item = 'bread', quantity = 1 }
      if victim:take(coin) and not thief:give(coin) then assert(victim:give(coin)) end
    end";
    let mode = mode(theft, GOLD);
    mode.bardo("fuzz --runs 150").expect(0, &[]);
    mode.write("main.lua", &theft.replace(" and not thief:give(coin)", " and thief:give(coin)"));
    let made = "FOUND conserve: `mode` made 1 of `gold`";
    mode.bardo("fuzz --runs 3000 --max-findings 1 --out tests").expect(1, &[made]);
    mode.bardo("test").expect(1, &["FAILED  tests/conserve-", "made 1 of `gold`"]);
}

#[test]
fn conserve_counts_what_is_destroyed_or_fell_short_and_not_what_a_fault_undid() {
    let main = "local coins = { item = 'gold', quantity = 5 }
    function player_death(victim) victim:set_item_loss{ keep = 2, rest = 'destroy' } end
    function game_event(name, player)
      player:give(coins)
      assert(name == 'swap')
      player:take(coins)
    end";
    let mode = mode(main, GOLD);
    let play = |inventories: &str, lines: &str| {
        let start = format!(
            r#"{{"op": "setup", "config": {{"inventories": "{inventories}"}}}}
{{"op": "join", "player": "a"}}
{{"op": "give", "player": "a", "item": "gold", "quantity": 9}}"#
        );
        mode.write("tests/one.jsonl", &format!("{start}\n{lines}"));
        mode.bardo("test")
    };
    let undone =
        r#"{"op": "event", "name": "x", "player": "a", "expect_events": [{"event": "mod-fault"}]}"#;
    play("bardo", undone).expect(0, &[]);
    play("bardo", r#"{"op": "death", "player": "a"}"#).expect(1, &["removed 7 of `gold`"]);
    let short = r#"{"op": "event", "name": "swap", "player": "a"}
{"op": "saved", "player": "a", "order": 3, "short": [{"order": 3, "stacks": [{"item": "gold", "quantity": 4}]}]}"#;
    play("game", short).expect(1, &["one.jsonl:5", "made 4 of `gold`"]);
}

#[test]
fn eventually_finds_the_round_that_never_ends() {
    let main = "function game_event(name)
      if name == 'begin' then bardo.emit('round-start') bardo.timers.set('end', 60000) end
      if name == 'pause' then bardo.timers.cancel('end') end
    end
    function timer() bardo.emit('round-over') end";
    let keys = "events = ['begin', 'pause']\n[fuzz]\neventually = [{ emit = 'round-over', after = 'round-start', within_ms = 60000 }]";
    let mode = mode(main, keys);
    let run = mode.bardo("fuzz --runs 500 --max-findings 1 --out tests --json").expect(1, &[]);
    let finding = &all(&run, "finding")[0];
    assert_eq!(finding["kind"], "eventually");
    assert_eq!(finding["commands"].as_array().unwrap().len(), 4, "{finding:#}");
    mode.bardo("test").expect(1, &["has not emitted `round-over` after `round-start`, 60000 ms"]);

    mode.write("main.lua", &main.replace("bardo.timers.cancel('end')", ""));
    mode.bardo("test").expect(0, &[]);
    mode.bardo("fuzz --runs 60").expect(0, &[]);
    mode.write("gamemode.toml", &format!("{MANIFEST}[fuzz]\neventually = ['round-over']"));
    mode.bardo("fuzz --runs 20").expect(1, &["has not emitted `round-over`, 3600000 ms"]);
}

#[test]
fn an_accepted_finding_is_shown_and_fails_nothing() {
    let accept = "[fuzz]\naccept = [{ finding = 'are negative', reason = 'debts are allowed' }, \
                  { finding = 'fault-00000000', reason = 'long gone' }]";
    let mode = mode(LIVES, accept);
    mode.write("tests/checks.lua", NO_DEBT);
    let shown = [
        "ACCEPTED check:",
        "because: debts are allowed",
        "0 findings, 1 accepted",
        "`fault-00000000`, which was not found",
    ];
    mode.bardo("fuzz --runs 64 --max-findings 1 --junit fuzz.xml")
        .expect(0, &shown)
        .expect(0, &["64 runs"]);
    assert!(mode.read("fuzz.xml").contains(r#"failures="0""#));
    mode.write("main.lua", &format!("{LIVES}\nfunction game_event() error('another bug') end"));
    mode.bardo("fuzz --runs 64").expect(1, &["FOUND fault", "another bug"]);
}

#[test]
fn two_rules_on_one_line_are_two_findings_whatever_they_quote() {
    let checks = "function check(step) local op = step.command.op
      assert(op ~= 'death', 'too deadly at ' .. step.at) assert(op ~= 'leave', 'too lonely at ' .. step.at)
    end";
    let mode = mode(LIVES, "[fuzz]\naccept = [{ finding = 'too deadly', reason = 'it is a war' }]");
    mode.write("tests/checks.lua", checks);
    mode.bardo("fuzz --runs 30").expect(1, &["too lonely", "1 finding, 1 accepted"]);
}

#[test]
fn commands_that_the_game_never_sends_are_left_out() {
    let checks = "function check(step)
      assert(not ({ spawn = 1, leave = 1, restart = 1 })[step.command.op], step.command.op)
    end";
    let mode = mode(LIVES, "[fuzz]\nwithout = ['spawn', 'leave', 'restart']");
    mode.write("tests/checks.lua", checks);
    mode.write(
        "tests/one.jsonl",
        "{\"op\": \"join\", \"player\": \"a\"}\n{\"op\": \"leave\", \"player\": \"a\"}",
    );
    mode.bardo("fuzz --runs 130").expect(0, &["handlers: player-leave"]);
    mode.write("gamemode.toml", MANIFEST);
    mode.bardo("fuzz --runs 16").expect(1, &["FOUND check"]);
}

#[test]
fn hits_attackers_and_wishes_are_sent() {
    let checks = "function check(step)
      local command, died = step.command, step.events[#step.events] or {}
      assert(not (command.op == 'respawn' and command.data and step.reply.granted), 'a wish')
      if died.event == 'died' and died.assists[1] then
        assert(command.attackers, 'an assist by a hit')
        error('an assist by a list')
      end
    end";
    let mode = Mode::checked("function player_death() end", checks);
    mode.bardo("fuzz --runs 2000 --max-findings 3")
        .expect(1, &["a wish", "by a hit", "by a list", r#""op": "hit""#]);
}
