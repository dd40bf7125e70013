//! Luanti's programs, and the settings that keep them offline.

use std::{
    env,
    fs::{self, File},
    net::{TcpListener, UdpSocket},
    path::{Path, PathBuf},
    process::{self, Child, Command, ExitStatus, Stdio},
    sync::atomic::{AtomicU32, Ordering},
};

use bardo_tests::{network::eventually, repo};
use rustix::process::{Pid, Signal, kill_process};

const OFFLINE: &str = "
server_announce = false
update_last_checked = disabled
serverlist_url =
update_information_url =
contentdb_url =
bind_address = 127.0.0.1
ipv6_server = false
enable_ipv6 = false
prometheus_listener_address = 127.0.0.1:0
";
const FLAT_WORLD: &str = "
mg_name = flat
mgflat_ground_level = -1
water_level = -20
mg_flags = nocaves,nodungeons,light,nodecorations,nobiomes,noores
static_spawnpoint = 0,0,0
time_speed = 0
disable_anticheat = true
max_block_generate_distance = 2
max_block_send_distance = 2
csm_restriction_flags = 0
chat_message_limit_per_10sec = 1000
";
const HEADLESS: &str = "
video_driver = null
enable_shaders = false
enable_sound = false
enable_client_modding = true
enable_minimap = false
fps_max = 10
viewing_range = 20
";

/// `.ci/luanti` sets these variables for another version.
fn installed(variable: &str, usual: &str) -> PathBuf {
    let path = env::var_os(variable).map_or(usual.into(), PathBuf::from);
    assert!(path.exists(), "{} is missing; run `.ci/luanti install`", path.display());
    path
}

pub fn server() -> PathBuf {
    installed("LUANTI_SERVER", "/usr/games/minetestserver")
}

pub fn armor() -> PathBuf {
    installed("LUANTI_ARMOR", "/usr/share/games/minetest/mods/3d_armor")
}

pub fn server_settings(port: u16) -> String {
    format!("{OFFLINE}{FLAT_WORLD}port = {port}\n")
}

/// Below the range that port 0 picks from, so that it stays free while its server restarts.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let next = || 20_000 + (process::id() * 101 + TAKEN.fetch_add(1, Ordering::Relaxed)) % 9000;
    let mut addresses = std::iter::repeat_with(|| ("127.0.0.1", next() as u16));
    addresses.find(|at| TcpListener::bind(at).is_ok() && UdpSocket::bind(at).is_ok()).unwrap().1
}

pub fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    assert!(Command::new("cp").arg("-RL").args([from, to]).status().unwrap().success());
}

/// A process whose output is in a file. It is killed when this is dropped.
pub struct Process {
    pub child: Child,
    log: PathBuf,
}

impl Process {
    pub fn start(command: &mut Command, home: &Path, log: &str) -> Self {
        let log = home.join(log);
        let output = File::create(&log).unwrap();
        command.env("HOME", home).env("no_proxy", "*").env("LANGUAGE", "en").stdin(Stdio::null());
        command.stdout(output.try_clone().unwrap()).stderr(output);
        Self { child: command.spawn().unwrap(), log }
    }

    /// A client without a window, which obeys puppet/init.lua.
    pub fn client(folder: &Path, name: &str, port: u16) -> Self {
        let home = folder.join(name);
        let mods = home.join(".minetest/clientmods");
        if !mods.exists() {
            copy(&repo("tests/e2e/luanti/puppet"), &mods.join("puppet"));
            fs::write(mods.join("mods.conf"), "load_mod_puppet = true\n").unwrap();
        }
        fs::write(home.join("client.conf"), [OFFLINE, HEADLESS].concat()).unwrap();
        let mut command = Command::new(installed("LUANTI_CLIENT", "/usr/games/minetest"));
        command.arg("--config").arg(home.join("client.conf")).args(["--logfile", "", "--go"]);
        command.args(["--address", "127.0.0.1", "--port", &port.to_string()]);
        command.args(["--name", name, "--password", "x"]).env("SDL_VIDEODRIVER", "dummy");
        Self::start(&mut command, &home, "client.log")
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into()
    }

    #[track_caller]
    pub fn says(&mut self, words: &str) {
        eventually(words, || {
            let has_ended = self.child.try_wait().unwrap().is_some();
            let log = self.log();
            assert!(log.contains(words) || !has_ended, "it ended without `{words}`:\n{log}");
            log.contains(words)
        });
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn end(&mut self) -> ExitStatus {
        eventually("a process to end", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap()
    }

    /// The process that this one has started.
    pub fn only_child(&self) -> Pid {
        let is_child = |pid: &i32| status(*pid).is_some_and(|(_, of)| of == self.child.id());
        let entries = fs::read_dir("/proc").unwrap().flatten();
        let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let children: Vec<_> = pids.filter(is_child).collect();
        assert_eq!(children.len(), 1, "{children:?}");
        Pid::from_raw(children[0]).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            let log = self.log();
            let last = log.lines().skip(log.lines().count().saturating_sub(40));
            let last: Vec<_> =
                last.map(|line| line.chars().take(400).collect::<String>()).collect();
            eprintln!("---- {}\n{}", self.log.display(), last.join("\n"));
        }
    }
}

/// A process's state and its parent.
fn status(pid: i32) -> Option<(String, u32)> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let mut fields = stat.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.into(), fields.next()?.parse().ok()?))
}

/// Its sockets close with its last thread, which may be after the first is a zombie.
pub fn is_running(pid: Pid) -> bool {
    let pid = pid.as_raw_nonzero().get();
    let threads = fs::read_dir(format!("/proc/{pid}/task")).map_or(0, Iterator::count);
    threads > 1 || status(pid).is_some_and(|(state, _)| state != "Z")
}
