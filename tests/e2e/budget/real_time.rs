//! The wall clock's part of the budget. Nothing here is timed: a handler that takes over the
//! smallest `step_ms` on any machine stands for a slow one.

use bardo::{Answer, Config, EventKind, Step, World, WorldBuilder, command, store::MemoryStore};
use bardo_lab::recording::{Recorder, Recording};
use bardo_tests::guests::{lua, runtime};
use serde_json::json;

use super::patient;

const SLOW: &str = "function start() bardo.timers.set('t', 1) end
  function timer() for _ = 1, 400000 do end print('slow') bardo.timers.set('t', 1) end";
const STEADY: &str =
    "function start() bardo.timers.set('t', 5) end function timer() print('steady') end";

fn lines(step: &Step) -> Vec<&str> {
    let logs = step.events.iter().filter_map(|event| match &event.kind {
        EventKind::Log { message, .. } => Some(message.as_str()),
        _ => None,
    });
    logs.collect()
}

#[test]
fn a_slow_mod_rests_while_commands_and_other_mods_go_on_and_it_replays_exactly() {
    let config = patient(json!({"limits": {"step_ms": 1}, "mod_limits": {"fuel": 1_000_000_000}}));
    let config = Config::from_json(config, "config").unwrap();
    let builder = || {
        World::builder(config.clone()).gamemode(&lua("slow", SLOW)).gamemode(&lua("steady", STEADY))
    };
    let by_fuel = builder().open().unwrap().execute(10, command::Tick::new());
    assert_eq!(lines(&by_fuel).len(), 11, "a manual clock never looks at the wall");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match");
    let recorder = Recorder::create(&path, |error| panic!("{error}")).unwrap();
    let mut world = builder().real_time().observer(recorder.observer()).open().unwrap();
    assert_eq!(lines(&world.execute(10, command::Tick::new())), ["slow"]);
    let joined = world.execute(10, command::Join::new("a"));
    assert!(lines(&joined).is_empty() && joined.reply.unwrap().result.is_ok());
    let mut heard = Vec::new();
    for _ in 0..4 {
        let step = world.execute(world.next_deadline().unwrap(), command::Tick::new());
        heard.extend(lines(&step).into_iter().map(String::from));
    }
    assert!(heard.contains(&"steady".into()) && heard.contains(&"slow".into()), "{heard:?}");
    drop((world, recorder));

    let replay = Recording::open(&path).unwrap().replay(runtime(), &[], |_| {}).unwrap();
    assert!(replay.first_difference.is_none() && replay.commands == 6, "{replay:#?}");
}

#[test]
fn only_a_lockstep_world_that_stores_nothing_has_a_fixed_id() {
    let plain = || World::builder(Config::default());
    let id = |builder: WorldBuilder| {
        let reply = builder.open().unwrap().execute(0, command::Hello::new()).reply.unwrap();
        let Ok(Answer::Hello { world, .. }) = reply.result else { panic!("{reply:?}") };
        world
    };
    assert_eq!(id(plain()), "unstored");
    assert_ne!(id(plain().real_time()), id(plain().real_time()));
    assert_ne!(id(plain().store(MemoryStore::new())), id(plain().store(MemoryStore::new())));
}
