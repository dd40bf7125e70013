//! `bardo serve --listen` and its clients, over real sockets on loopback.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Child, Command, Stdio},
    time::Duration,
};

use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tungstenite::{
    HandshakeError, Message, WebSocket, client::IntoClientRequest, http::HeaderName,
};

use crate::{Output, bardo};

/// Long enough for a loaded machine: it only turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(240);

pub type Headers<'a> = &'a [(&'a str, &'a str)];

/// A server on a free port, which is killed when this is dropped.
pub struct Server {
    pub child: Child,
    pub address: String,
    log: NamedTempFile,
}

/// What a process holds.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub resident_kib: u64,
    pub threads: u64,
    pub descriptors: u64,
}

impl Server {
    /// `args` are split at spaces, and paths in them are from `folder`.
    pub fn start(folder: &Path, args: &str) -> Self {
        Self::start_at("0", folder, args)
    }

    pub fn start_at(address: &str, folder: &Path, args: &str) -> Self {
        Self::spawn(Self::command(folder, args).args(["--listen", address]))
    }

    /// `bardo serve`, with no token from the environment.
    pub fn command(folder: &Path, args: &str) -> Command {
        let mut command = bardo();
        command.args(["serve", "--json"]).args(args.split_whitespace()).current_dir(folder);
        command
            .env_remove("BARDO_TOKEN")
            .env_remove("BARDO_ADMIN_TOKEN")
            .env_remove("BARDO_VIEWER_TOKEN");
        command
    }

    pub fn spawn(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let mut child =
            command.stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let mut server = Self { child, address: String::new(), log };
        let said: Value =
            serde_json::from_str(&line).unwrap_or_else(|_| panic!("{}", server.log()));
        server.address = said["listening"].as_str().unwrap().into();
        server
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    pub fn footprint(&self) -> Footprint {
        let process = format!("/proc/{}", self.child.id());
        let status = fs::read_to_string(format!("{process}/status")).unwrap();
        let number = |name| {
            let line = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
            line.split_whitespace().next().unwrap().parse().unwrap()
        };
        let descriptors = fs::read_dir(format!("{process}/fd")).unwrap().count() as u64;
        Footprint { resident_kib: number("VmRSS:"), threads: number("Threads:"), descriptors }
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    /// A WebSocket, or the status that refused it.
    pub fn try_link(&self, world: &str, headers: Headers) -> Result<Link, u16> {
        let url = format!("ws://{}/v1/worlds/{world}/ws", self.address);
        let mut request = url.into_client_request().unwrap();
        for (name, value) in headers {
            request
                .headers_mut()
                .insert(name.parse::<HeaderName>().unwrap(), value.parse().unwrap());
        }
        let config = tungstenite::protocol::WebSocketConfig::default().read_buffer_size(4096);
        match tungstenite::client::client_with_config(request, self.connect(), Some(config)) {
            Ok((socket, _)) => Ok(Link { socket, close_code: None }),
            Err(HandshakeError::Failure(tungstenite::Error::Http(refusal))) => {
                Err(refusal.status().as_u16())
            }
            Err(error) => panic!("{error}"),
        }
    }

    pub fn link(&self, world: &str) -> Link {
        self.try_link(world, &[]).unwrap()
    }

    /// `request` is a method and a path. It goes as HTTP/1.0, as from the plainest engine.
    pub fn http(&self, request: &str, headers: Headers, body: impl AsRef<[u8]>) -> Response {
        let (mut stream, body) = (self.connect(), body.as_ref());
        let length = body.len().to_string();
        let usual = [("Host", self.address.as_str()), ("Content-Length", &length)];
        let usual = usual.iter().filter(|(name, _)| headers.iter().all(|(own, _)| own != name));
        let head: String = usual.chain(headers).map(|(k, v)| format!("{k}: {v}\r\n")).collect();
        let head = format!("{request} HTTP/1.0\r\n{head}\r\n");
        // A refusal may come, and the socket close, before all is written.
        let _ = stream.write_all(&[head.as_bytes(), body].concat());
        Response::read(&mut stream)
    }

    pub fn post(&self, world: &str, query: &str, commands: &[Value]) -> Response {
        let body: String = commands.iter().map(|command| format!("{command}\n")).collect();
        self.http(&format!("POST /v1/worlds/{world}/commands{query}"), &[], body)
    }

    /// `series` is a metric's name with its labels.
    #[track_caller]
    pub fn metric(&self, series: &str) -> f64 {
        let text = self.http("GET /metrics", &[], "").body;
        let value = text.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
        value.unwrap_or_else(|| panic!("no {series} in {text}")).parse().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Response {
    pub fn read(stream: &mut TcpStream) -> Self {
        let mut bytes = Vec::new();
        // A reset may follow a whole response.
        let _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8(bytes).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").expect("no response");
        Self { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    pub fn lines(&self) -> Vec<Value> {
        self.body.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn expect(self, status: u16, words: &str) -> Self {
        assert!(self.status == status && self.body.contains(words), "{self:#?}");
        self
    }
}

pub struct Link {
    pub socket: WebSocket<TcpStream>,
    pub close_code: Option<u16>,
}

impl Link {
    pub fn write(&mut self, text: impl ToString) {
        self.socket.send(Message::text(text.to_string())).unwrap();
    }

    /// The next event or reply, or None once the link has closed.
    pub fn line(&mut self) -> Option<Value> {
        loop {
            match self.socket.read().ok()? {
                Message::Text(text) => return Some(serde_json::from_str(&text).unwrap()),
                Message::Close(frame) => self.close_code = frame.map(|frame| frame.code.into()),
                _ => {}
            }
        }
    }

    /// Everything up to the next reply.
    pub fn output(&mut self) -> Output {
        Output::read(|| self.line().expect("the link has closed"))
    }

    pub fn send(&mut self, command: Value) -> Output {
        self.write(command);
        self.output()
    }

    #[track_caller]
    pub fn ok(&mut self, command: Value) -> Output {
        self.send(command).ok()
    }

    /// Joins the player if need be, starts a life and ends it.
    #[track_caller]
    pub fn kill(&mut self, player: &str) -> Output {
        self.ok(json!({"op": "join", "player": player}));
        let life = self.ok(json!({"op": "spawn", "player": player})).reply["life"].take();
        self.ok(json!({"op": "death", "player": player, "life": life, "position": [0, 0, 0]}))
    }
}

/// A folder with these files.
pub fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// Waits for something that must come to be.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
