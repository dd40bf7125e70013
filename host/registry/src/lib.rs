//! Publishing signed gamemodes to OCI registries, and pulling them. Signatures are verified by `bardo`
//! itself, as they are at every load. This API is the command's own, and may change in any version.

mod changes;
mod fetching;
mod keys;
mod layout;
mod links;
mod login;
mod placing;
mod publishing;
mod pulling;
mod reference;
mod reply;
mod repository;
mod session;
mod transport;

pub use changes::Change;
pub use fetching::{Fetched, version_in};
pub use keys::{SigningKey, read_public_key};
pub use layout::Artifact;
pub use links::follow;
pub use login::Login;
pub use publishing::{Published, Release};
pub use pulling::{Pull, Update, permissions_of};
pub use reference::Reference;
pub use session::Access;
