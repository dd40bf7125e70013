//! What a world keeps for the console.

mod death;
mod record;
mod screen;
mod view;

pub use record::Board;
pub use view::View;
