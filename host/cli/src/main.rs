//! The `bardo` command.

mod admin;
mod author;
mod check;
mod checks;
mod container;
mod coverage;
mod database;
mod dev;
mod feed;
mod fuzz;
mod fuzz_target;
mod junit;
mod luanti;
mod manual;
mod network;
mod options;
mod place;
mod registry;
mod replay;
mod required;
mod run;
mod schema;
mod serve;
mod settings;
mod summary;
mod terminal;
mod test;
mod token;
mod verdict;
mod warnings;

use std::{io, process::ExitCode};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use verdict::Verdict;

/// A WebAssembly gamemode sandbox for multiplayer game servers.
///
/// MOD is a .wasm component, a .lua script, or a folder with a gamemode.toml.
/// Exit status: 0 fine, 1 a check failed, 2 bad usage or input.
#[derive(Parser)]
#[command(name = "bardo", version)]
struct Cli {
    #[command(subcommand)]
    action: Action,
    /// Print JSON only, one object a line
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Let bots or a scenario play a match
    Run(run::Args),
    /// Serve a game's commands
    Serve(serve::Args),
    /// Run a Luanti server under gamemodes
    Luanti(luanti::Args),
    /// Show what a gamemode exports, imports and asks for, and whether this host would load it
    Check(check::Args),
    /// Start a gamemode: a working one, with a scenario
    New(author::NewArgs),
    /// Build a gamemode into one self-contained component
    Build(author::BuildArgs),
    /// Watch bots play a gamemode in the console, and reload it on every save
    Dev(dev::Args),
    /// Run a gamemode's scenarios
    Test(test::Args),
    /// Search for commands that break a gamemode
    Fuzz(fuzz::Args),
    /// Run a recording again, under the same mods or new ones
    Replay(replay::Args),
    /// Make a minisign key to sign gamemodes with
    Keygen(registry::keygen::Args),
    /// Sign a gamemode, and put it in an OCI registry
    Publish(registry::publish::Args),
    /// Get a signed gamemode from an OCI registry
    Pull(registry::pull::Args),
    /// Explain and mend a player's loss, on a running server
    Admin(admin::Args),
    /// Make a token that reaches only some worlds
    Token(token::Args),
    /// Check a database's ledger, and list its locks and audit events
    Audit(database::AuditArgs),
    /// Copy a database, even while it is in use
    Backup(database::BackupArgs),
    /// Put a backup in the place of a database, keeping the file that was there
    Restore(database::RestoreArgs),
    /// Copy a stopped world between SQLite and PostgreSQL, with its id
    Copy(database::CopyArgs),
    /// Print a JSON Schema of the protocol, the config, the manifest or scenarios
    Schema(schema::Args),
    /// Print the script that lets a shell complete bardo's commands and flags
    Completions(manual::CompletionsArgs),
    /// Write the manual pages into a folder
    Manual(manual::PagesArgs),
    /// The child process that compiles for the other commands
    #[command(hide = true)]
    Compile,
    /// Make a folder that only this user can enter, for an image that has no `mkdir`
    #[command(hide = true)]
    MakePrivateFolder { path: std::path::PathBuf },
}

fn main() -> ExitCode {
    let mut command = Cli::command();
    let given = command.get_matches_mut();
    let cli =
        Cli::from_arg_matches(&given).unwrap_or_else(|error| error.format(&mut command).exit());
    survive_file_size_limits();
    match place::refuse_urls(&command, &given).and_then(|()| act(cli)) {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        // Whoever was reading has seen enough, as with `| head`.
        Err(error) if error.downcast_ref().is_some_and(is_broken_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", terminal::safe_lines(&format!("{error:#}")));
            ExitCode::from(if error.is::<bardo_server::Unstored>() { 1 } else { 2 })
        }
    }
}

fn act(Cli { action, json }: Cli) -> anyhow::Result<Verdict> {
    if !matches!(action, Action::Serve(_) | Action::Dev(_) | Action::Luanti(_)) {
        warnings::show();
    }
    match action {
        Action::Run(args) => run::run(&args, json),
        Action::Serve(args) => serve::run(&args, json),
        Action::Luanti(args) => luanti::run(&args, json),
        Action::Check(args) => check::run(&args, json),
        Action::New(args) => author::new(&args, json)
            .and_then(|()| schema::write_for_editors(&args.dir))
            .map(|()| Verdict::Fine),
        Action::Build(args) => author::build(&args, json).map(|()| Verdict::Fine),
        Action::Dev(args) => dev::run(&args, json),
        Action::Test(args) => test::run(&args, json),
        Action::Fuzz(args) => fuzz::run(&args, json),
        Action::Replay(args) => replay::run(&args, json),
        Action::Keygen(args) => registry::keygen::run(&args, json).map(|()| Verdict::Fine),
        Action::Publish(args) => registry::publish::run(&args, json).map(|()| Verdict::Fine),
        Action::Pull(args) => registry::pull::run(&args, json),
        Action::Admin(args) => admin::run(&args, json),
        Action::Token(args) => token::run(&args, json),
        Action::Audit(args) => database::audit(&args, json),
        Action::Backup(args) => database::backup(&args, json),
        Action::Restore(args) => database::restore(&args, json),
        Action::Copy(args) => database::copy(&args, json),
        Action::Schema(args) => schema::run(&args, json).map(|()| Verdict::Fine),
        Action::Completions(args) => manual::completions(&args, Cli::command(), json),
        Action::Manual(args) => manual::pages(&args, Cli::command(), json),
        Action::MakePrivateFolder { path } => container::make_private_folder(&path),
        Action::Compile => Ok(compile()),
    }
}

fn is_broken_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

fn compile() -> Verdict {
    let result = bardo::Runtime::compile_as_child().inspect_err(|error| eprintln!("{error}"));
    Verdict::of(result.is_ok())
}

/// A file that cannot grow should fail a write, which Bardo undoes, and not end the process.
fn survive_file_size_limits() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}
