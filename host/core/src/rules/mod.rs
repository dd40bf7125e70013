//! The rules, as methods of [`State`](crate::state::State). None of them calls a mod: they queue
//! events, and the engine delivers them. A rule may refuse halfway, since its caller rolls back.

mod arrivals;
mod checks;
mod combat;
mod death;
mod departures;
mod graves;
mod handovers;
mod history;
mod holds;
mod inventory;
mod journeys;
mod loss;
mod mends;
mod moves;
mod orders;
mod players;
mod queries;
mod reported_items;
mod respawn;
mod retry;
mod saves;
mod search;
mod settling;
mod spawn_policy;
mod transfer;
mod views;
mod visits;

pub(crate) use checks::{check_name, normal_heading};
pub(crate) use death::{Dying, Report};
pub(crate) use reported_items::Adoption;
pub(crate) use retry::Attempt;
