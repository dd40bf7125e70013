//! Real Luanti servers and clients, offline and on loopback. `.ci/luanti install` gets them.

mod admin;
mod command;
mod conservation;
mod long;
mod modes;
mod neighbours;
mod outages;
mod play;
mod programs;
mod rig;
mod share;
mod walker;
