//! `bardo admin`: explaining and mending a loss, on a running server.

mod asking;
mod story;
mod tables;

use std::{env, path::PathBuf};

use anyhow::{Context, Result};
use asking::{Refused, ask, find_key, find_players};
use bardo::{Text, Vec3, command};
use bardo_server::{Remote, read_token};
use serde_json::Value;

use crate::{serve::MAIN_WORLD, terminal::say_json, verdict::Verdict};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// The server: a port on loopback, HOST:PORT or an http:// or https:// address
    #[arg(long, global = true, value_name = "ADDR", default_value = "7450")]
    server: String,
    /// For https: a PEM file with the authorities to trust [default: the system's]
    #[arg(long, global = true, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// The world
    #[arg(long, global = true, value_name = "NAME", default_value = MAIN_WORLD)]
    world: String,
    /// A file with the admin's token [default: $BARDO_ADMIN_TOKEN, or else $BARDO_TOKEN]
    #[arg(long, global = true, value_name = "FILE")]
    token_file: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List players, or find them by part of a key or a name
    Players {
        search: Option<String>,
        /// Only those who are online
        #[arg(long)]
        online: bool,
        #[command(flatten)]
        page: Page,
    },
    /// Show a player's state and what they carry
    Player {
        /// A key, or a name that only one player has
        player: String,
    },
    /// Tell a player's latest deaths, and what became of their items
    History {
        /// A key, or a name that only one player has
        player: String,
        #[command(flatten)]
        page: Page,
    },
    /// List graves and piles
    Graves {
        /// Only this player's: a key, or a name that only one player has
        #[arg(long, value_name = "PLAYER")]
        owner: Option<String>,
        #[command(flatten)]
        page: Page,
    },
    /// Show what a grave holds
    Grave {
        #[arg(value_parser = grave_id)]
        grave: Text,
    },
    /// List a mod's keys and values
    Storage {
        #[arg(value_name = "MOD")]
        name: String,
        /// Only the keys that start so
        #[arg(long, value_name = "TEXT", default_value = "")]
        prefix: String,
        /// Go on after this key
        #[arg(long, value_name = "KEY", allow_hyphen_values = true)]
        after: Option<String>,
        #[command(flatten)]
        size: Size,
    },
    /// Give a grave's items to its owner
    ReturnGrave(Mend),
    /// Put a grave somewhere else
    MoveGrave {
        #[command(flatten)]
        mend: Mend,
        /// Where to [default: where its owner stands]
        #[arg(long, value_name = "X,Y,Z", value_parser = position, allow_hyphen_values = true)]
        to: Option<Vec3>,
        /// Into this interior
        #[arg(long, value_name = "N")]
        interior: Option<u32>,
    },
}

#[derive(clap::Args)]
struct Page {
    /// Go on from where an earlier page ended
    #[arg(long, value_name = "NEXT")]
    after: Option<u64>,
    #[command(flatten)]
    size: Size,
}

#[derive(clap::Args)]
struct Size {
    /// The most to list
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..=1000))]
    limit: u32,
}

#[derive(clap::Args)]
struct Mend {
    /// Its id, such as gravestone_7, or only the number
    #[arg(value_parser = grave_id)]
    grave: Text,
    /// Who you are, for the audit event [default: $USER]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Why, such as a ticket's number
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
}

impl Mend {
    fn signature(&self) -> (Option<Text>, Option<Text>) {
        let user = || ["USER", "USERNAME"].iter().find_map(|name| env::var(name).ok());
        let by = self.by.clone().or_else(user).unwrap_or_else(|| "a terminal".into());
        (Some(by.into()), self.reason.as_ref().map(Text::from))
    }
}

fn grave_id(text: &str) -> Result<Text, String> {
    Ok(text.parse::<u64>().map_or_else(|_| text.into(), |n| format!("gravestone_{n}").into()))
}

fn position(text: &str) -> Result<Vec3, &'static str> {
    let numbers = text.trim_matches(['[', ']', '(', ')']).split([',', ' ']);
    let numbers = numbers.filter(|part| !part.is_empty()).map(|part| part.parse().ok());
    let numbers = numbers.collect::<Option<Vec<f64>>>().and_then(|all| all.try_into().ok());
    numbers.map(<Vec3 as From<[f64; 3]>>::from).ok_or("use three numbers, as in 10,2.5,-40")
}

pub fn run(args: &Args, json: bool) -> Result<Verdict> {
    let token = match read_token(args.token_file.as_deref(), "BARDO_ADMIN_TOKEN")? {
        None => read_token(None, "BARDO_TOKEN")?,
        token => token,
    };
    let remote = Remote::new(&args.server, &args.world, token, args.ca_file.as_deref())?;
    match act(&args.action, &remote) {
        Ok(reply) if json => say_json(&reply)?,
        Ok(reply) => {
            let answer = serde_json::from_value(reply).context("cannot read the server's reply")?;
            tables::print(&answer)?;
        }
        Err(error) => {
            let refused = error.downcast::<Refused>()?;
            refused.print(json)?;
            return Ok(Verdict::Failed);
        }
    }
    Ok(Verdict::Fine)
}

fn act(action: &Action, remote: &Remote) -> Result<Value> {
    match action {
        Action::Players { search, online, page } => {
            let mut op = command::Players::new().search(search.as_deref().unwrap_or_default());
            (op.online, op.after) = (online.then_some(true), page.after);
            find_players(remote, op, page.size.limit)
        }
        Action::Player { player } => ask(remote, command::Player::new(find_key(remote, player)?)),
        Action::History { player, page } => {
            let mut op = command::History::new(find_key(remote, player)?).limit(page.size.limit);
            op.after = page.after;
            ask(remote, op)
        }
        Action::Graves { owner, page } => {
            let mut op = command::Graves::new().limit(page.size.limit);
            op.owner = owner.as_ref().map(|owner| find_key(remote, owner)).transpose()?;
            op.after = page.after;
            ask(remote, op)
        }
        Action::Grave { grave } => ask(remote, command::InspectGrave::new(grave)),
        Action::Storage { name, prefix, after, size } => {
            let mut op = command::Storage::new(name).prefix(prefix).limit(size.limit);
            op.after = after.as_ref().map(Text::from);
            ask(remote, op)
        }
        Action::ReturnGrave(mend) => {
            let mut op = command::ReturnGrave::new(&mend.grave);
            (op.by, op.reason) = mend.signature();
            ask(remote, op)
        }
        Action::MoveGrave { mend, to, interior } => {
            let mut op = command::MoveGrave::new(&mend.grave);
            ((op.by, op.reason), op.position, op.interior) = (mend.signature(), *to, *interior);
            ask(remote, op)
        }
    }
}
