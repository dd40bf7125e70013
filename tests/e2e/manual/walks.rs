//! Follows each page of `docs/start` as a reader would, in an empty folder.
//!
//! A block marked `file=PATH` is saved there. In a `console` block, each line after `$ ` is run, and
//! must print the lines below it in their order, where `…` stands for anything. It must succeed,
//! unless the block is marked `fails`, or `stays` for a server that runs until the page ends.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    net::TcpListener,
    path::Path,
    process::{Child, Command, Stdio},
};

use bardo_tests::{Run, bardo, profile_dir, repo};
use rustix::process::{Pid, Signal, kill_process};

/// Stopped as a reader would stop it, so that it takes its own children along.
struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = kill_process(Pid::from_child(&self.0), Signal::TERM);
        let _ = self.0.wait();
    }
}

fn shell(line: &str, folder: &Path) -> Command {
    let path = env::var_os("PATH").unwrap_or_default();
    let path = [profile_dir()].into_iter().chain(env::split_paths(&path));
    let mut shell = Command::new("bash");
    shell.envs(bardo().get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.env("PATH", env::join_paths(path).unwrap()).env("no_proxy", "*");
    shell.args(["-c", line]).current_dir(folder);
    shell
}

fn fits(line: &str, shown: &str) -> bool {
    match shown.split_once('…') {
        None => line == shown,
        Some((start, rest)) => line.strip_prefix(start).is_some_and(|line| {
            (0..=line.len()).filter_map(|at| line.get(at..)).any(|end| fits(end, rest))
        }),
    }
}

#[track_caller]
fn expect_lines(command: &str, shown: &[&str], mut printed: impl Iterator<Item = String>) {
    let mut seen = String::new();
    for shown in shown.iter().filter(|shown| **shown != "…") {
        let is_there = printed.any(|line| {
            seen.extend([&line, "\n"]);
            fits(&line, shown)
        });
        assert!(is_there, "`{command}` did not print `{shown}` in its turn:\n{seen}");
    }
}

fn follow(page: &str) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let text = fs::read_to_string(repo(&format!("docs/start/{page}.md"))).unwrap();
    let text = text.replace("7450", &port.to_string());
    let folder = tempfile::tempdir().unwrap();
    let mut servers = Vec::new();
    for block in text.split("```").skip(1).step_by(2) {
        let (marks, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = marks.split_once(" file=") {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, body).unwrap();
            continue;
        }
        for step in body.strip_prefix("$ ").expect("a block that nothing tests").split("\n$ ") {
            let lines: Vec<_> = step.lines().collect();
            let (command, shown) = lines.split_first().unwrap();
            if marks == "console stays" {
                let mut shell = shell(&format!("exec {command}"), folder.path());
                let mut server = Server(shell.stdout(Stdio::piped()).spawn().unwrap());
                let printed = BufReader::new(server.0.stdout.as_mut().unwrap()).lines();
                expect_lines(command, shown, printed.map(Result::unwrap));
                servers.push(server);
            } else {
                let status = i32::from(marks == "console fails");
                let run = Run::of(&mut shell(command, folder.path())).expect(status, &[]);
                expect_lines(command, shown, run.stdout.lines().map(String::from));
            }
        }
    }
}

#[test]
fn a_first_gamemode() {
    follow("first-gamemode");
}

#[test]
fn a_luanti_server() {
    follow("luanti-server");
}

#[test]
fn attaching_a_game() {
    follow("your-own-game");
}

#[test]
fn hosting_strangers_mods() {
    follow("hosting-mods");
}

#[test]
fn a_gamemode_in_ci() {
    follow("ci");
}
