//! What the console shows of `bardo dev`.

use std::sync::{Mutex, MutexGuard};

use bardo::internal::lock;
use serde::Serialize;

pub fn parse_speed(text: &str) -> Result<f64, &'static str> {
    let in_range = |speed: &f64| *speed == 0.0 || (0.01..=100.0).contains(speed);
    let speed = text.trim().parse().ok().filter(in_range).map(f64::abs);
    speed.ok_or("a speed is a number from 0.01 to 100, or 0 to pause")
}

/// What the page shows of the session.
#[derive(Clone, Default, Serialize)]
pub struct Status {
    pub speed: f64,
    pub is_building: bool,
    /// Why the latest save is not what runs.
    pub error: Option<String>,
    /// The first of the gamemode's checks to fail in this match.
    pub failed_check: Option<String>,
    /// How many saves have been taken up, the first build included.
    pub version: u64,
}

pub struct Session(Mutex<Status>);

impl Session {
    /// It begins with the first build.
    pub fn new(speed: f64) -> Self {
        Self(Status { speed, is_building: true, ..Status::default() }.into())
    }

    pub fn status(&self) -> MutexGuard<'_, Status> {
        lock(&self.0)
    }
}
