//! The game's side of item orders, as `docs/item-orders.md` describes it, for whatever stands in
//! for a game that keeps the inventories.

mod census;
mod inventory;
mod pack;
mod units;

pub use census::{Census, Count};
pub use inventory::{Books, Inventory};
pub use pack::Pack;
pub use units::Units;
