//! Each language's route from a folder to a component. The SDK is already unpacked.

pub mod c;
mod compiled;
mod contract;
pub mod go;
pub mod js;
pub mod lua;
pub mod other;
pub mod pyproject;
pub mod python;
pub mod rust;

pub use compiled::Compiled;
