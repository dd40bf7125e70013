//! `bardo keygen`, `publish` and `pull`, and the keys that a config trusts.

mod bad_registries;
mod logins;
pub mod mock;
pub mod stock_tools;
mod trust;
mod updates;

use std::{
    env, fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use bardo::Package;
use bardo_tests::{
    Run, bardo,
    guests::{DEATH_EXPORT, DEATH_PARAMS, component, contract},
};
use tempfile::TempDir;

/// A folder to work in, with a key pair as `author.key` and `author.pub`, and none of the user's own.
pub struct Desk {
    folder: TempDir,
    pub key: String,
}

impl Desk {
    pub fn new() -> Self {
        let mut desk = Self { folder: tempfile::tempdir().unwrap(), key: String::new() };
        desk.key = desk.new_key("author");
        desk
    }

    fn new_key(&self, name: &str) -> String {
        let made = self.run(&format!("keygen {name}.key --no-password --json")).expect(0, &[]);
        made.json_lines()[0]["public_key"].as_str().unwrap().into()
    }

    /// `args` are split at spaces.
    fn command(&self, args: &str) -> Command {
        let mut command = bardo();
        let prefixes = ["BARDO_REGISTRY_", "BARDO_KEY_", "BARDO_SECRET_"];
        for (name, _) in env::vars().filter(|it| prefixes.iter().any(|p| it.0.starts_with(p))) {
            command.env_remove(name);
        }
        command.env("DOCKER_CONFIG", self.path("docker"));
        command.env("MINISIGN_CONFIG_DIR", self.path("minisign"));
        command.args(args.split_whitespace()).current_dir(&self.folder).stdin(Stdio::null());
        command
    }

    pub fn run(&self, args: &str) -> Run {
        Run::of(&mut self.command(args))
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
    }

    /// Publishes a version of `arena`, and leaves it as `built.wasm`.
    #[track_caller]
    pub fn publish(&self, to: &str, version: &str, more_manifest: &str) {
        self.write("built.wasm", small_mod("arena", version, more_manifest));
        self.run(&format!("publish built.wasm {to} --key-file author.key")).expect(0, &[]);
    }

    fn pull(&self, args: &str) -> Run {
        self.run(&format!("pull {args} --key author.pub"))
    }
}

/// A gamemode that does nothing, and compiles at once.
fn small_mod(name: &str, version: &str, more_manifest: &str) -> Vec<u8> {
    let module = format!(
        r#"(module (memory (export "memory") 1)
          (func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32) (i32.const 1024))
          (func (export "{DEATH_EXPORT}") (param {DEATH_PARAMS})))"#
    );
    let code = component(&[&contract()], "include bardo:gamemode/minimal@1.0.0;", &module);
    let manifest = format!(
        "name = '{name}'\nversion = '{version}'\nlanguage = 'other'\napi = '1.1'\n{more_manifest}"
    );
    Package::from_component(name, code).unwrap().with_manifest(&manifest).unwrap().to_bytes()
}
