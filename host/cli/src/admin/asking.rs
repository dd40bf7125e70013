//! Questions that take more than one command.

use std::{fmt, io};

use anyhow::Result;
use bardo::{Op, Text, command};
use bardo_server::Remote;
use serde_json::{Value, json};

use crate::terminal::{safe, say_json};

/// How many namesakes an error lists.
const CANDIDATES: u32 = 10;

/// A reply that says no.
#[derive(Debug)]
pub struct Refused(Value);

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [code, message] =
            ["error", "message"].map(|it| self.0[it].as_str().unwrap_or_default());
        write!(f, "{message} ({code})")
    }
}

impl std::error::Error for Refused {}

impl Refused {
    pub fn print(&self, json: bool) -> io::Result<()> {
        if json {
            return say_json(&self.0);
        }
        eprintln!("error: {}", safe(&self.to_string()));
        Ok(())
    }
}

pub fn ask(remote: &Remote, op: impl Into<Op>) -> Result<Value> {
    let reply = remote.send(op)?;
    if reply["ok"] == true { Ok(reply) } else { Err(Refused(reply).into()) }
}

fn take_list(list: &mut Value) -> Vec<Value> {
    list.as_array_mut().map(std::mem::take).unwrap_or_default()
}

/// One page of a search may be short, so this reads on until it has `limit` or all.
pub fn find_players(remote: &Remote, mut op: command::Players, limit: u32) -> Result<Value> {
    let mut found = Vec::new();
    loop {
        let mut reply = ask(remote, op.clone().limit(limit - found.len() as u32))?;
        found.extend(take_list(&mut reply["players"]));
        op.after = reply["next"].as_u64();
        if op.after.is_none() || found.len() >= limit as usize {
            reply["players"] = found.into();
            return Ok(reply);
        }
    }
}

/// A key is taken as it is, even that of a player who has been forgotten. A name must be whole,
/// and one player's alone: nothing is guessed.
pub fn find_key(remote: &Remote, text: &str) -> Result<Text> {
    let has = |op: Op, list: &str| anyhow::Ok(ask(remote, op)?[list][0].is_object());
    if has(command::Graves::new().owner(text).limit(1).into(), "graves")?
        || has(command::History::new(text).limit(1).into(), "deaths")?
        || remote.send(command::Player::new(text))?["ok"] == true
    {
        return Ok(text.into());
    }
    let mut reply = find_players(remote, command::Players::new().search(text), 1000)?;
    let (found, wanted) = (take_list(&mut reply["players"]), text.trim().to_lowercase());
    let field = |player: &Value, name: &str| Text::from(player[name].as_str().unwrap_or_default());
    let named: Vec<_> =
        found.iter().filter(|it| field(it, "name").to_lowercase() == wanted).collect();
    if let ([only], true) = (&named[..], reply["next"].is_null()) {
        return Ok(field(only, "player"));
    }
    let near = if named.is_empty() { found.iter().collect() } else { named };
    let shown = near.iter().take(CANDIDATES as usize);
    let shown = shown.map(|it| format!("`{}` ({})", field(it, "player"), field(it, "name")));
    let more = if near.len() > CANDIDATES as usize { ", and more" } else { "" };
    let message = match near.is_empty() {
        true => format!("no player has `{text}` in their key or name"),
        false => {
            format!(
                "`{text}` names no one player; use a key: {}{more}",
                Vec::from_iter(shown).join(", ")
            )
        }
    };
    let reply = json!({"reply": null, "ok": false, "error": "unknown-player", "message": message});
    Err(Refused(reply).into())
}
