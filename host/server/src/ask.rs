//! A command of the server's own to any world. No token's limits apply to it.

use bardo::Command;
use serde_json::{Value, json};

use crate::worlds::Server;

/// Why a command got no reply.
#[derive(Debug)]
pub enum Unanswered {
    /// It was never made, or has been deleted.
    NoSuchWorld(String),
    /// The command did not reach the world.
    NotRun(String),
    /// The command may have run.
    Unknown(String),
}

impl Server {
    /// The reply, once its step is durable. It sends nothing twice.
    pub async fn ask(&self, world: &str, command: Command) -> Result<Value, Unanswered> {
        let world = self.world(world).map_err(|it| Unanswered::NoSuchWorld(it.message))?;
        if world.is_stopping() {
            return Err(Unanswered::NotRun("the world is stopping".into()));
        }
        let reply = world.ask(command).await.map(|reply| json!(reply));
        reply.ok_or_else(|| Unanswered::Unknown("the world has stopped".into()))
    }
}
