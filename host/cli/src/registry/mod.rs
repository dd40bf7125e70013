//! `bardo keygen`, `bardo publish` and `bardo pull`.

mod access;
pub mod keygen;
mod meter;
pub mod publish;
pub mod pull;
mod report;
mod secrets;
