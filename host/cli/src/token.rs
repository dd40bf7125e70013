//! `bardo token`: a token for some worlds only.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bardo_server::{Issuer, Reach, Rights, WorldToken, read_token};
use serde_json::json;

use crate::{
    terminal::{say, say_json},
    verdict::Verdict,
};

#[derive(clap::Args)]
pub struct Args {
    /// The worlds that it reaches, which need not exist yet; 'arena-*' is all that start so
    #[arg(value_name = "WORLD", required = true, value_delimiter = ',')]
    worlds: Vec<String>,
    /// What it may do there
    #[arg(long, value_enum, ignore_case = true, default_value = "game")]
    role: Role,
    /// Another world to which it may send players; repeat for more
    #[arg(long, value_name = "WORLD", value_delimiter = ',')]
    send_to: Vec<String>,
    /// A file with the game's token that the server is started with [default: $BARDO_TOKEN]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Role {
    /// Every command
    Game,
    /// Read everything, and mend
    Admin,
    /// Read what is no one player's own
    Viewer,
}

pub fn run(args: &Args, json: bool) -> Result<Verdict> {
    let games_token = read_token(args.token_file.as_deref(), "BARDO_TOKEN")?.context(
        "the game's token signs the new one; pass `--token-file FILE` or set BARDO_TOKEN",
    )?;
    ensure!(
        !Issuer::is_a_worlds(&games_token),
        "a world's token cannot sign another; use the game's token that the server is started with"
    );
    let rights = match args.role {
        Role::Game => Rights::Game,
        Role::Admin => Rights::Admin,
        Role::Viewer => Rights::Viewer,
    };
    ensure!(
        args.send_to.is_empty() || rights == Rights::Game,
        "only the role `game` sends players; leave out `--send-to`"
    );
    let reach = Reach { worlds: args.worlds.clone(), send_to: args.send_to.clone() };
    let claims = WorldToken::new(rights, reach)?;
    let token = Issuer::new(&games_token).sign(&claims)?;
    match json {
        true => say_json(&json!({ "token": token, "id": format!("{:016x}", claims.id) }))?,
        false => say(token)?,
    }
    Ok(Verdict::Fine)
}
