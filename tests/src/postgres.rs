//! A real PostgreSQL server of a test's own, on loopback.

use std::{
    env,
    fs::{self, File, Permissions},
    net::TcpListener,
    os::unix::{
        fs::{PermissionsExt, chown},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{
        Mutex,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use rustix::process::{Pid, Signal, geteuid, kill_process};
use tempfile::TempDir;

use crate::{
    Run,
    certificates::{P256, certify, issue},
    network::eventually,
};

/// Of the user `bardo`. It has every character that a URL gives a meaning.
pub const PASSWORD: &str = "s3cr3t:/@ ?#&%41é";
const NOBODY: u32 = 65534;

const SETTINGS: &str = "
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
shared_buffers = 64MB
max_connections = 200
";
const SECURE: &str = "
ssl = on
ssl_cert_file = '../server.crt'
ssl_key_file = '../server.key'
ssl_ca_file = '../root.crt'
";
const SECURE_RULES: &str = "
host all postgres 127.0.0.1/32 trust
hostssl all bardo 127.0.0.1/32 scram-sha-256
local all bardo scram-sha-256
hostssl all all 127.0.0.1/32 cert
";

/// It has a database `bardo`, owned by a user `bardo` who is no superuser. It stops when dropped.
pub struct Postgres {
    pub port: u16,
    process: Mutex<Option<Child>>,
    databases: AtomicU32,
    folder: TempDir,
}

fn program(name: &str) -> Command {
    let debians = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let newest = debians.map(|it| it.path().join("bin")).filter(|it| it.join("initdb").exists());
    let folder = env::var_os("BARDO_POSTGRES_BIN").map(PathBuf::from).or(newest.max());
    let mut command = Command::new(folder.unwrap_or_default().join(name));
    command.env_clear().envs(env::var_os("PATH").map(|path| ("PATH", path)));
    command
}

/// PostgreSQL refuses to run as root.
fn as_owner<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
    if geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command.current_dir(folder)
}

fn give_to_owner(path: &Path) {
    if geteuid().is_root() {
        chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
    }
}

impl Postgres {
    /// With no TLS, and no need of a password.
    pub fn start() -> Self {
        Self::start_in(&env::temp_dir())
    }

    /// The same, with its files under `parent`.
    pub fn start_in(parent: &Path) -> Self {
        Self::make(parent, |_| ())
    }

    /// `bardo` needs [`PASSWORD`], and TLS or the socket beside the root certificate. Any other
    /// user needs a certificate. The server's own is for `localhost`.
    pub fn start_secure() -> Self {
        Self::make(&env::temp_dir(), |folder| {
            certify(folder, "root", P256, "");
            issue(folder, "server", P256, "DNS:localhost", "root");
            give_to_owner(&folder.join("server.key"));
            fs::write(folder.join("data/pg_hba.conf"), SECURE_RULES).unwrap();
            let settings = format!("{SECURE}unix_socket_directories = '{}'", folder.display());
            fs::write(folder.join("data/postgresql.auto.conf"), settings).unwrap();
        })
    }

    fn make(parent: &Path, prepare: impl FnOnce(&Path)) -> Self {
        let folder = tempfile::tempdir_in(parent).unwrap();
        let path = folder.path();
        fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
        give_to_owner(path);
        let flags = "-D data -U postgres -A trust -E UTF8 --no-locale --no-sync";
        let made = as_owner(&mut program("initdb"), path).args(flags.split(' ')).output();
        let made = made.expect("PostgreSQL is missing; run `.ci/postgres install`");
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
        fs::write(path.join("data/postgresql.conf"), SETTINGS).unwrap();
        prepare(path);

        let mut server = Self { port: 0, process: None.into(), databases: 0.into(), folder };
        // Another test may take the port between the two binds.
        let has_started = (0..5).any(|_| {
            server.port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            server.try_start()
        });
        assert!(has_started, "{}", server.log());
        let first = format!(
            "CREATE ROLE bardo LOGIN PASSWORD '{PASSWORD}'; CREATE DATABASE bardo OWNER bardo"
        );
        server.sql_in("postgres", &first);
        server
    }

    fn try_start(&self) -> bool {
        let (path, port) = (self.folder.path(), self.port.to_string());
        let log = File::options().create(true).append(true).open(path.join("log")).unwrap();
        let mut command = program("postgres");
        as_owner(&mut command, path).args(["-D", "data", "-p", &port]);
        let mut child = command.stdout(Stdio::null()).stderr(log).spawn().unwrap();
        let (id, mut is_ready) = (child.id().to_string(), false);
        eventually("PostgreSQL to start", || {
            let state = fs::read_to_string(path.join("data/postmaster.pid")).unwrap_or_default();
            is_ready = state.lines().next() == Some(&id) && state.trim_end().ends_with("ready");
            is_ready || child.try_wait().unwrap().is_some()
        });
        *self.process.lock().unwrap() = Some(child).filter(|_| is_ready);
        is_ready
    }

    fn end(&self, signal: Signal) {
        if let Some(mut child) = self.process.lock().unwrap().take() {
            let _ = kill_process(Pid::from_child(&child), signal);
            let _ = child.wait();
        }
    }

    /// In order, cutting its clients off.
    pub fn stop(&self) {
        self.end(Signal::INT);
    }

    /// Every process exits at once and writes nothing, so the next start must recover from the log.
    pub fn crash(&self) {
        self.end(Signal::QUIT);
    }

    /// On the same port, after stopping it if it runs.
    pub fn restart(&self) {
        self.stop();
        eventually("PostgreSQL's port to be free", || self.try_start());
    }

    /// It has no password.
    pub fn url(&self) -> String {
        self.url_at(self.port)
    }

    /// For a relay on another port of loopback.
    pub fn url_at(&self, port: u16) -> String {
        format!("postgres://bardo@127.0.0.1:{port}/bardo")
    }

    /// The URL of another empty database.
    pub fn new_database(&self) -> String {
        let number = self.databases.fetch_add(1, Relaxed);
        self.sql(&format!("CREATE DATABASE bardo{number} OWNER bardo"));
        format!("{}{number}", self.url())
    }

    /// The authority that signed the certificate of [`Self::start_secure`].
    pub fn root_certificate(&self) -> PathBuf {
        self.folder.path().join("root.crt")
    }

    /// As the superuser. `database` is a name, or one of this server's URLs.
    pub fn psql(&self, database: &str) -> Command {
        let (mut psql, name) = (program("psql"), database.rsplit('/').next().unwrap());
        psql.args("-XAtq -v ON_ERROR_STOP=1 -h 127.0.0.1 -U postgres".split(' '));
        psql.args(["-p", &self.port.to_string(), "-d", name]).env("PGCLIENTENCODING", "UTF8");
        psql
    }

    /// The rows, one a line, with `|` between columns.
    #[track_caller]
    pub fn sql(&self, text: &str) -> String {
        self.sql_in("bardo", text)
    }

    pub fn try_sql(&self, text: &str) -> Result<String, String> {
        self.try_sql_in("bardo", text)
    }

    #[track_caller]
    pub fn sql_in(&self, database: &str, text: &str) -> String {
        self.try_sql_in(database, text).unwrap()
    }

    fn try_sql_in(&self, database: &str, text: &str) -> Result<String, String> {
        // From a file, each statement is a transaction of its own.
        let script = tempfile::NamedTempFile::new().unwrap();
        fs::write(&script, text).unwrap();
        let Run { code, stdout, stderr } =
            Run::of(self.psql(database).arg("-f").arg(script.path()));
        if code == 0 { Ok(stdout.trim_end().into()) } else { Err(stderr) }
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}
