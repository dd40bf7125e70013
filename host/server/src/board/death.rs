//! A death as the kill feed shows it.

use bardo::{Answer, Text, Vec3, World, command};
use serde::Serialize;

/// A player as they were at a death, since the key may be someone else's later.
#[derive(Serialize)]
pub struct Party {
    pub key: Text,
    pub name: Text,
    pub team: Option<Text>,
    pub position: Vec3,
}

impl Party {
    pub fn of(key: &Text, world: &World) -> Self {
        match world.peek(command::Player::new(key)) {
            Ok(Answer::Player(info)) => {
                Self { key: info.player, name: info.name, team: info.team, position: info.position }
            }
            _ => {
                Self { key: key.clone(), name: key.clone(), team: None, position: Vec3::default() }
            }
        }
    }
}

#[derive(Serialize)]
pub struct Death {
    pub seq: u64,
    pub at: u64,
    pub victim: Party,
    pub killer: Option<Party>,
    pub killed_by: Text,
    pub weapon: Text,
    pub body_part: Text,
}
