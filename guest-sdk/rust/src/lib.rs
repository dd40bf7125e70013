//! Write a Bardo gamemode in Rust: implement [`Gamemode`] and name the type in [`gamemode!`].
//!
//! A call that the host turns down returns a [`Refusal`] and changes nothing. A panic is a fault:
//! the handler's effects are discarded, and the next event goes to a new `Default` value. Keep
//! what must last in [`storage`].

mod by_hand;
mod generated;
mod json;
mod mode;
pub mod vocabulary;

pub use generated::api::*;
pub use generated::handlers::Gamemode;
pub use generated::refusal::Refusal;
pub use items::{Grave, Stack};
pub use json::Json;

/// A player. Unlike the game's own key, an id is never reused.
pub type PlayerId = u64;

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
