//! The core with a plain Rust mod, for what no component can bring about.

use std::sync::Arc;

use super::Engine;
use crate::{
    config::{Config, ModLimits, Permission, Preset},
    mods::{Guest, Handler, JoinChoice, ModEvent, ModSetup, Outcome, Program},
    protocol::{Answer, Code, Command, PlayerState, Step, command},
    state::State,
};

/// Stands for a bug in the host: it panics after the death has committed.
struct PanicsOnKnives;

impl Program for PanicsOnKnives {
    fn handles(&self, handler: Handler) -> bool {
        handler == Handler::Death
    }

    fn instance(&self, _: &ModLimits) -> Box<dyn Guest> {
        Box::new(Self)
    }
}

impl Guest for PanicsOnKnives {
    fn call(&mut self, state: &mut Box<State>, event: &ModEvent, _: u64) -> Outcome {
        if let ModEvent::Death(death) = event {
            state.api().set_respawn(death.victim, Some(1), None).unwrap();
            assert!(death.weapon != "knife");
        }
        Outcome { fuel_used: 0, memory_bytes: 0, lacks: 0, result: Ok(JoinChoice::Usual) }
    }
}

fn run(engine: &mut Engine, command: impl Into<Command>) -> Step {
    engine.step(0, &command.into())
}

#[test]
fn if_the_host_fails_midway_the_victim_is_alive_where_they_stood_with_their_items() {
    let mut engine =
        Engine::new(State::new(Config::preset(Preset::Rpg).into(), false), "test".into());
    let (program, permissions) = (Arc::new(PanicsOnKnives), vec![Permission::Respawn]);
    let (settings, limits) = (0.into(), ModLimits::default());
    engine.offer(ModSetup {
        name: "m".into(),
        program,
        permissions,
        settings,
        limits,
        terms: Default::default(),
    });
    engine.open(&["m".into()]).unwrap();
    run(&mut engine, command::Join::new("a").position([1.0, 2.0, 3.0]));
    run(&mut engine, command::Give::new("a", "coins", 10));
    let look = |engine: &Engine| engine.query(&command::Player::new("a").into()).unwrap();
    let before = look(&engine);

    let failed =
        run(&mut engine, command::Death::new("a").weapon("knife").position([9.0, 9.0, 9.0]));
    assert_eq!(
        (failed.events, failed.reply.unwrap().result.unwrap_err().code),
        (vec![], Code::Internal)
    );
    assert_eq!(look(&engine), before);

    run(&mut engine, command::Death::new("a"));
    let Answer::Player(player) = look(&engine) else { unreachable!() };
    assert_eq!((player.state, player.wait_ms), (PlayerState::Dead, Some(1)));
}
