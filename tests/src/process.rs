//! Running the real `bardo` binary.

use std::{
    env,
    ffi::OsStr,
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
};

use serde_json::Value;

use crate::{Output, profile_dir, repo};

/// A program with the toolchains of `.ci/guests install`, and one folder for all guests' builds.
pub fn with_toolchains(program: impl AsRef<OsStr>) -> Command {
    let (guests, path) = (repo("target/guests"), env::var_os("PATH").unwrap_or_default());
    let own = ["rust/bin", "go/bin", "tools/ziglang-0.16.0/ziglang"].map(|bin| guests.join(bin));
    let path = own.into_iter().chain(env::split_paths(&path));
    let mut command = Command::new(program);
    command.env("PATH", env::join_paths(path).unwrap());
    command.env("BARDO_TOOLS", guests.join("tools")).env("CARGO_TARGET_DIR", guests);
    command
}

/// The binary of this build, run from the repository's root with a cache in the target folder.
pub fn bardo() -> Command {
    let mut command = with_toolchains(profile_dir().join("bardo"));
    command
        .current_dir(repo(""))
        .env("BARDO_CACHE_DIR", profile_dir().with_file_name("bardo-cache"))
        // Python takes minutes to compile in a debug build on a busy machine.
        .env("BARDO_COMPILE_SECONDS", "3600");
    command
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code().unwrap_or(-1);
        Self { code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Checks the exit status, and that each of `words` was printed on either stream.
    #[track_caller]
    pub fn expect(self, code: i32, words: &[&str]) -> Self {
        let shown = format!("\n{}\n{}", self.stdout, self.stderr);
        assert_eq!(self.code, code, "{shown}");
        words.iter().for_each(|word| assert!(shown.contains(word), "no `{word}` in {shown}"));
        self
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn run(args: &[impl AsRef<OsStr>]) -> Run {
    Run::of(bardo().args(args))
}

/// `bardo serve --stdio`, which is killed when this is dropped.
pub struct Served {
    pub child: Child,
    pub stdin: Option<ChildStdin>,
    stdout: BufReader<ChildStdout>,
}

impl Served {
    pub fn start(args: &[impl AsRef<OsStr>]) -> Self {
        Self::spawn(bardo().args(["serve", "--stdio"]).args(args).stderr(Stdio::null()))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self {
            stdin: child.stdin.take(),
            stdout: BufReader::new(child.stdout.take().unwrap()),
            child,
        }
    }

    pub fn write(&mut self, line: impl AsRef<[u8]>) {
        self.stdin.as_mut().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The next whole line, or None once the process has gone.
    pub fn line(&mut self) -> Option<Value> {
        let mut line = Vec::new();
        self.stdout.read_until(b'\n', &mut line).unwrap();
        line.ends_with(b"\n").then(|| serde_json::from_slice(&line).unwrap())
    }

    /// Everything up to the next reply.
    pub fn output(&mut self) -> Output {
        Output::read(|| self.line().expect("the host has gone"))
    }

    pub fn send(&mut self, command: Value) -> Output {
        self.write(command.to_string());
        self.output()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
