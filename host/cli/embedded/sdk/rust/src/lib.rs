//! Write a Bardo gamemode in Rust: implement [`Gamemode`] and name the type in [`gamemode!`].
//!
//! A call that the host turns down returns a [`Refusal`] and changes nothing. A panic is a fault:
//! the handler's effects are discarded, and the next event goes to a new `Default` value. Keep
//! what must last in [`storage`].

mod env;
mod exports;
pub mod items;
mod json;
pub mod players;
mod refusal;
mod respawn;
pub mod storage;
pub mod timers;
mod types;
pub mod vocabulary;

mod bindings {
    wit_bindgen::generate!({ path: "../../wit", world: "gamemode" });
}

pub use env::{Audience, Level, SpawnPoint, emit, log, now_ms, random, spawn_points};
pub use items::{Grave, Stack};
pub use json::Json;
pub use refusal::Refusal;
pub use types::{Death, JoinChoice, Life, PlayerId, Spawn, SpawnCause, Vec3};

/// A gamemode's handlers. Write only the ones that you need.
#[allow(unused_variables)]
pub trait Gamemode {
    /// Runs first on every fresh instance: at load, and after a fault, a reload or a restart.
    fn start(&mut self, settings: Json) {}

    /// Runs once for each life that ends, before its items are settled.
    fn player_death(&mut self, death: Death) {}

    /// A player came online. For a `returning` one, whom the world kept, the answer is ignored.
    fn player_join(&mut self, player: Life, returning: bool) -> JoinChoice {
        JoinChoice::Usual
    }

    /// A player went offline. They can be read until this returns.
    fn player_leave(&mut self, player: Life) {}

    /// A life started.
    fn player_spawn(&mut self, player: Life, point: Spawn, cause: SpawnCause) {}

    /// A timer from [`timers::set`] fell due.
    fn timer(&mut self, name: &str, data: Option<Json>) {}

    /// The game sent an `event` command. Its `data` can be any JSON.
    fn game_event(&mut self, name: &str, player: Option<Life>, data: Option<Json>) {}

    /// A player took items from a grave or pile.
    fn grave_looted(&mut self, grave: Grave, looter: Life, taken: Vec<Stack>) {}

    /// A grave became a public pile, or a pile was destroyed.
    fn grave_expired(&mut self, grave: Grave) {}
}

/// Makes a type that is [`Gamemode`] and [`Default`] the crate's gamemode.
#[macro_export]
macro_rules! gamemode {
    ($mode:ty) => {
        const _: () = {
            #[cfg_attr(
                target_family = "wasm",
                unsafe(export_name = "add bardo_sdk::gamemode!(YourType) to your crate")
            )]
            #[allow(dead_code)]
            fn new_gamemode() -> ::std::boxed::Box<dyn $crate::Gamemode> {
                ::std::boxed::Box::new(<$mode as ::std::default::Default>::default())
            }
        };
    };
}

/// A JSON literal as a [`Json`]: `json!({ "kills": kills })`.
#[macro_export]
macro_rules! json {
    ($($literal:tt)+) => {
        $crate::Json::new(&$crate::json_value!($($literal)+))
    };
}

#[doc(hidden)]
pub use serde_json::json as json_value;
