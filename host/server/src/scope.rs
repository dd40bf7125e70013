//! Which worlds a token reaches.

use std::sync::Arc;

use axum::http::StatusCode;
use bardo::internal::decode::brief;
use serde::{Deserialize, Serialize};

use crate::problem::Problem;

/// The default is the whole server, as the tokens that it was started with have.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scope(Option<Arc<Reach>>);

/// Each entry is a world's name, or the start of names and a `*`.
#[derive(Serialize, Deserialize)]
pub struct Reach {
    pub worlds: Vec<String>,
    /// Where players may be sent, besides its own worlds.
    pub send_to: Vec<String>,
}

impl From<Reach> for Scope {
    fn from(reach: Reach) -> Self {
        Self(Some(reach.into()))
    }
}

fn any_matches(patterns: &[String], world: &str) -> bool {
    patterns.iter().any(|pattern| match pattern.strip_suffix('*') {
        Some(start) => world.starts_with(start),
        None => pattern == world,
    })
}

impl Scope {
    pub fn is_whole(&self) -> bool {
        self.0.is_none()
    }

    pub fn covers(&self, world: &str) -> bool {
        self.0.as_ref().is_none_or(|reach| any_matches(&reach.worlds, world))
    }

    pub fn may_send_to(&self, world: &str) -> bool {
        self.covers(world) || self.0.iter().any(|reach| any_matches(&reach.send_to, world))
    }

    /// The refusal is the same whether or not there is such a world.
    pub fn require(&self, world: &str) -> Result<(), Problem> {
        match &self.0 {
            Some(reach) if !self.covers(world) => Err(denied(format!(
                "this token is for `{}`, not for `{}`; make one with `bardo token`",
                reach.worlds.join("`, `"),
                brief(world, 64)
            ))),
            _ => Ok(()),
        }
    }

    /// `purpose` is such as "to make a world".
    pub fn require_whole(&self, purpose: &str) -> Result<(), Problem> {
        let why = "a world's token is not enough";
        match self.is_whole() {
            true => Ok(()),
            false => Err(denied(format!("{why} {purpose}; use one the server was started with"))),
        }
    }
}

fn denied(message: String) -> Problem {
    Problem::new(StatusCode::FORBIDDEN, "denied", message)
}
