//! The floor: the same guest on bare wasmtime, with fuel on and nothing else.

use self::bardo::gamemode::{
    respawn,
    types::{self, Life, Spawn, Vec3},
};
use wasmtime::{
    Config, Engine, Store, StoreContextMut,
    component::{Component, Linker},
};

wasmtime::component::bindgen!({ path: "../wit", world: "minimal" });

/// The sum of the delays that the guest asked for, which shows that it ran.
struct Delays(u64);

fn set_respawn(
    mut store: StoreContextMut<Delays>,
    (_, delay_ms, point): (Life, Option<u32>, Option<Spawn>),
) -> wasmtime::Result<(Result<(), respawn::Error>,)> {
    std::hint::black_box(point);
    store.data_mut().0 += u64::from(delay_ms.unwrap_or(0));
    Ok((Ok(()),))
}

/// Returns a function that makes `calls` calls.
pub fn caller(guest: &[u8]) -> impl FnMut(usize) + use<> {
    let engine = Engine::new(Config::new().consume_fuel(true)).unwrap();
    let component = Component::new(&engine, guest).unwrap();
    let mut linker = Linker::new(&engine);
    linker.allow_shadowing(true).define_unknown_imports_as_traps(&component).unwrap();
    let interface = format!("bardo:gamemode/respawn@{}", ::bardo::WIT_VERSION);
    linker.instance(&interface).unwrap().func_wrap("set-respawn", set_respawn).unwrap();
    let mut store = Store::new(&engine, Delays(0));
    store.set_fuel(20_000_000).unwrap();
    let instance = Minimal::instantiate(&mut store, &component, &linker).unwrap();
    let death = types::Death {
        victim: Life { player: 1, number: 1 },
        killer: Some(Life { player: 2, number: 2 }),
        weapon: "rifle".into(),
        body_part: "torso".into(),
        position: Vec3 { x: 1.0, y: 2.0, z: 3.0 },
        interior: 0,
        at_ms: 0,
    };
    move |calls| {
        for _ in 0..calls {
            store.set_fuel(20_000_000).unwrap();
            instance.bardo_gamemode_death_events().call_player_death(&mut store, &death).unwrap();
        }
        assert_eq!(std::mem::take(&mut store.data_mut().0), calls as u64 * 10_000);
    }
}
