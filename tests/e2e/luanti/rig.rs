//! A Luanti world with its servers and clients, driven through driver/init.lua.

use std::{
    collections::BTreeMap, fs, io::Write, net::TcpStream, path::PathBuf, process::Command, thread,
};

use bardo::internal::decode::tidy_numbers;
use bardo_tests::{
    Run, bardo,
    network::{PATIENCE, Response, eventually},
    repo,
};
use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::programs::{self, Process, free_port, is_running};

pub const DIAMOND: &str = "default:diamond";
pub const REFEREE: &str = "tests/e2e/luanti/referee.lua";
pub const TOKEN: &str = "a-token-for-the-tests-only";
/// A setting under which only a server that stops in order saves.
pub const NO_SAVES: &str = "server_map_save_interval = 100000";

pub struct Rig {
    pub clients: BTreeMap<String, Process>,
    /// `bardo luanti`, or Luanti alone.
    pub server: Option<Process>,
    /// `bardo serve`, beside Luanti alone.
    pub bardo: Option<Process>,
    pub folder: TempDir,
    pub world: PathBuf,
    pub game_port: u16,
    pub bardo_port: u16,
    /// Mods and flags, split at spaces.
    args: String,
}

impl Rig {
    pub fn new(args: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let world = folder.path().join("my world");
        programs::copy(&repo("tests/e2e/luanti/driver"), &world.join("worldmods/driver"));
        let (game_port, bardo_port, args) = (free_port(), free_port(), args.into());
        let clients = BTreeMap::new();
        Self { clients, server: None, bardo: None, folder, world, game_port, bardo_port, args }
    }

    /// A running world with these players in it.
    pub fn with(args: &str, players: &[&str]) -> Self {
        let mut rig = Self::new(args);
        rig.start("");
        rig.join(players);
        rig
    }

    fn bardo_command(&self, action: &str) -> Command {
        let mut command = bardo();
        command.arg(action).args(self.args.split_whitespace());
        command.args(["--listen", &self.bardo_port.to_string()]);
        command.env("BARDO_TOKEN", TOKEN).env_remove("BARDO_VIEWER_TOKEN");
        command
    }

    /// `bardo luanti`. Luanti saves each second, and does not give up on a slow Bardo.
    pub fn command(&self, settings: &str) -> Command {
        let (path, usual) =
            (self.folder.path().join("own.conf"), programs::server_settings(self.game_port));
        let own = "server_map_save_interval = 1\nbardo.patience = 600";
        fs::write(&path, format!("{usual}{own}\n{settings}\n")).unwrap();
        let mut command = self.bardo_command("luanti");
        command.arg("--world").arg(&self.world).arg("--luanti-config").arg(path);
        command.arg("--luanti-server").arg(programs::server());
        command
    }

    pub fn start(&mut self, settings: &str) {
        let process = Process::start(&mut self.command(settings), self.folder.path(), "both.log");
        self.server.insert(process).says("[bardo] linked to Bardo");
    }

    /// Starts Luanti by hand, as after `--install-only`.
    pub fn start_luanti(&mut self, settings: &str) {
        Run::of(self.command(settings).arg("--install-only")).expect(0, &[]);
        self.start_luanti_under(self.world.join("bardo/luanti.conf"));
    }

    pub fn start_luanti_under(&mut self, config: PathBuf) {
        let mut command = Command::new(programs::server());
        command.arg("--world").arg(&self.world).arg("--config").arg(config).args(["--logfile", ""]);
        let process = Process::start(&mut command, self.folder.path(), "luanti.log");
        self.server.insert(process).says("listening on");
    }

    pub fn start_bardo(&mut self) {
        let mut command = self.bardo_command("serve");
        command.arg("--config").arg(self.world.join("worldmods/bardo/bardo.toml"));
        command.arg("--db").arg(self.world.join("bardo/main.db"));
        let process = Process::start(&mut command, self.folder.path(), "bardo.log");
        self.bardo.insert(process).says("Listening on");
    }

    pub fn server(&mut self) -> &mut Process {
        self.server.as_mut().unwrap()
    }

    /// Ctrl-C. Returns the log.
    pub fn stop(&mut self) -> String {
        self.server().signal(Signal::INT);
        assert!(self.server().end().success());
        let log = self.server().log();
        self.forget_server();
        log
    }

    /// `kill -9` of the server. Luanti does not save players and chests in one transaction, so it is
    /// first stopped between two saves: a kill within one could double items without Bardo.
    pub fn crash(&mut self) {
        self.lua("core.after(0, halt)");
        self.kill_when_frozen();
    }

    pub fn kill_when_frozen(&mut self) {
        self.server().says("driver: frozen");
        let is_both = self.server().log().contains("To play, open Luanti");
        let luanti = is_both.then(|| self.server().only_child());
        self.forget_server();
        eventually("Luanti to die with the command", || !luanti.is_some_and(is_running));
    }

    fn forget_server(&mut self) {
        self.check_log();
        self.server = None;
        self.clients.clear();
    }

    fn check_log(&self) {
        let log = self.server.as_ref().map(Process::log).unwrap_or_default();
        let is_bad = |line: &&str| {
            ["the adapter failed", "Undeclared global", "Bardo refused"]
                .iter()
                .any(|bad| line.contains(bad))
        };
        assert_eq!(log.lines().find(is_bad), None);
    }

    fn start_client(&mut self, name: &str) {
        self.clients.remove(name);
        self.clients.insert(name.into(), Process::client(self.folder.path(), name, self.game_port));
    }

    /// Connects clients, whether or not Bardo is there.
    pub fn connect(&mut self, names: &[&str]) {
        names.iter().for_each(|name| self.start_client(name));
        for name in names {
            eventually("a client to join", || {
                // Luanti refuses a name for a moment after its player has left.
                if self.clients[*name].log().contains("Access denied") {
                    self.start_client(name);
                }
                self.lua(&format!("core.get_player_by_name('{name}') ~= nil")) == true
            });
        }
        let has_ground = "core.get_node(vector.new(3, -1, 3)).name ~= 'ignore'";
        eventually("the map", || self.lua(has_ground) == true);
    }

    pub fn join(&mut self, names: &[&str]) {
        self.connect(names);
        for name in names {
            eventually("Bardo to know a player", || self.player(name)["online"] == true);
            self.until(&format!("record('{name}').world ~= nil"));
        }
    }

    pub fn leave(&mut self, name: &str) {
        self.lua(&format!("core.kick_player('{name}')"));
        self.until(&format!("core.get_player_by_name('{name}') == nil"));
        self.clients.remove(name);
    }

    /// Runs an expression or statements within one step of the server.
    #[track_caller]
    pub fn lua(&mut self, code: &str) -> Value {
        let (draft, answer) = (self.world.join("draft"), self.world.join("answer"));
        fs::write(&draft, code).unwrap();
        fs::rename(draft, self.world.join("question")).unwrap();
        eventually(code, || {
            assert_eq!(self.server().child.try_wait().unwrap(), None, "the server has stopped");
            answer.exists()
        });
        let mut said: Value = serde_json::from_slice(&fs::read(&answer).unwrap()).unwrap();
        fs::remove_file(answer).unwrap();
        assert_eq!(said["ok"], true, "{code}: {}", said["value"]);
        tidy_numbers(&mut said);
        said["value"].take()
    }

    #[track_caller]
    pub fn until(&mut self, condition: &str) {
        eventually(condition, || {
            self.check_log();
            self.lua(condition) == true
        });
    }

    /// A line that the player types in their own client.
    pub fn say(&mut self, name: &str, line: &str) {
        self.lua(&format!("core.chat_send_player('{name}', 'puppet: say {line}')"));
    }

    #[track_caller]
    pub fn hears(&mut self, name: &str, words: &str) {
        self.clients.get_mut(name).unwrap().says(&format!("hears {words}"));
    }

    /// Waits until a client itself shows this, such as `hp 20 at 3,-4`.
    #[track_caller]
    pub fn sees(&mut self, name: &str, what: &str) {
        let before = self.clients[name].log().len();
        eventually(what, || {
            self.lua(&format!("core.chat_send_player('{name}', 'puppet: look')"));
            self.clients[name].log()[before..].contains(&format!("sees {what}\n"))
        });
    }

    /// Every line of Bardo's response.
    fn post(&self, query: &str, body: &str) -> Vec<Value> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.bardo_port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let head = format!("Authorization: Bearer {TOKEN}\r\nContent-Length: {}", body.len());
        let route = format!("/v1/worlds/main/commands{query}");
        stream
            .write_all(format!("POST {route} HTTP/1.0\r\n{head}\r\n\r\n{body}").as_bytes())
            .unwrap();
        Response::read(&mut stream).lines()
    }

    pub fn ask(&self, command: Value) -> Value {
        self.post("", &command.to_string()).pop().unwrap()
    }

    pub fn player(&self, name: &str) -> Value {
        self.ask(json!({"op": "player", "player": name}))
    }

    pub fn graves(&self) -> Vec<Value> {
        self.ask(json!({"op": "graves"}))["graves"].as_array().unwrap().clone()
    }

    pub fn events(&self, kind: &str) -> Vec<Value> {
        self.post("?since=0", "\n").into_iter().filter(|line| line["event"] == kind).collect()
    }

    /// Kills a player, and waits until they live again. `how` is Lua.
    pub fn die_and_respawn(&mut self, name: &str, how: &str) {
        let before = self.lua("respawns");
        self.lua(&format!("do {how} end P('{name}'):set_hp(0)"));
        self.until(&format!("respawns > {before}"));
    }

    /// Waits until every order of the connected players is applied, saved and booked. Returns
    /// their numbers.
    pub fn settle(&mut self) -> Vec<Value> {
        let names: Vec<_> = self.clients.keys().cloned().collect();
        let settled = |name: String| {
            let mut number = Value::Null;
            eventually("every order to be booked", || {
                self.check_log();
                let after = self.lua(&format!("record('{name}').order"));
                let reply = self.ask(json!({"op": "orders", "player": name, "after": after}));
                number = reply["settled"].clone();
                reply["orders"] == json!([]) && reply["settled"] == reply["from"]
            });
            number
        };
        names.into_iter().map(settled).collect()
    }

    /// What Bardo holds of an item.
    pub fn held(&self, item: &str) -> u64 {
        let ledger = self.ask(json!({"op": "ledger"}));
        assert_eq!(ledger["balanced"], true, "{ledger}");
        ledger["items"][item]["held"].as_u64().unwrap_or(0)
    }

    /// How many there are in the game, and how many Bardo holds, once nothing is on its way.
    pub fn census(&mut self, item: &str) -> (u64, u64) {
        loop {
            let before = self.settle();
            let counts = (self.lua(&format!("total('{item}')")).as_u64().unwrap(), self.held(item));
            if self.settle() == before {
                return counts;
            }
        }
    }

    /// Waits until every grave is saved and drawn, and loots the first.
    pub fn loot(&mut self, name: &str) {
        let before = self.settle();
        self.until("#headstones() > 0");
        self.lua(&format!("loot('{name}')"));
        eventually("the loot", || self.settle() != before);
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        if !thread::panicking() {
            self.check_log();
        }
    }
}
