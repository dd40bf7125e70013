//! A registry in memory, on loopback, whose answers a test can replace.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, BufReader, Read, Write},
    net::TcpListener,
    path::Path,
    sync::{Arc, Mutex},
    thread,
};

use rustls::{
    ServerConfig, ServerConnection, StreamOwned,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use serde_json::json;
use sha2::{Digest, Sha256};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub method: String,
    /// With its query.
    pub path: String,
    pub authorization: Option<String>,
    pub body: Vec<u8>,
}

pub enum Answer {
    /// The status, lines of headers, and the body.
    Whole(u16, String, Vec<u8>),
    /// These bytes, and then nothing until the client leaves.
    Stall(&'static str),
    Endless,
}

impl Answer {
    pub fn ok(body: impl Into<Vec<u8>>) -> Self {
        Self::Whole(200, String::new(), body.into())
    }

    pub fn with(status: u16, header: &str, value: &str) -> Self {
        Self::Whole(status, format!("{header}: {value}\r\n"), Vec::new())
    }
}

type Meddler = Box<dyn Fn(&Request) -> Option<Answer> + Send>;

#[derive(Default)]
pub struct State {
    /// Blobs and manifests by digest, and manifests by tag, for all repositories alike.
    pub stored: BTreeMap<String, Vec<u8>>,
    pub requests: Vec<Request>,
    meddler: Option<Meddler>,
}

pub struct Mock {
    /// With its scheme.
    pub url: String,
    /// The address of a repository in it.
    pub arena: String,
    pub state: Arc<Mutex<State>>,
}

impl Mock {
    pub fn plain() -> Self {
        Self::start(None)
    }

    /// With the folder's `server.crt` and `server.key`.
    pub fn encrypted(folder: &Path) -> Self {
        let chain = vec![CertificateDer::from_pem_file(folder.join("server.crt")).unwrap()];
        let key = PrivateKeyDer::from_pem_file(folder.join("server.key")).unwrap();
        #[allow(deprecated, reason = "the one provider that is built in will do")]
        let config = ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key);
        Self::start(Some(config.unwrap().into()))
    }

    fn start(tls: Option<Arc<ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let url = format!("{scheme}://{}", listener.local_addr().unwrap());
        let mock = Self { arena: format!("{url}/mods/arena"), url, state: Arc::default() };
        let state = mock.state.clone();
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let (state, tls) = (state.clone(), tls.clone());
                thread::spawn(move || match tls.map(|tls| ServerConnection::new(tls).unwrap()) {
                    Some(connection) => serve(StreamOwned::new(connection, socket), &state),
                    None => serve(socket, &state),
                });
            }
        });
        mock
    }

    /// From now on `meddler` answers first. Forgets the requests so far.
    pub fn meddle(&self, meddler: impl Fn(&Request) -> Option<Answer> + Send + 'static) {
        let mut state = self.state.lock().unwrap();
        state.meddler = Some(Box::new(meddler));
        state.requests.clear();
    }

    pub fn requests(&self) -> Vec<Request> {
        self.state.lock().unwrap().requests.clone()
    }

    pub fn stored(&self, label: &str) -> Vec<u8> {
        self.state.lock().unwrap().stored[label].clone()
    }

    pub fn store(&self, label: &str, bytes: impl Into<Vec<u8>>) {
        self.state.lock().unwrap().stored.insert(label.into(), bytes.into());
    }
}

pub fn digest(bytes: &[u8]) -> String {
    format!("sha256:{:x}", Sha256::digest(bytes))
}

fn serve(stream: impl Read + Write, state: &Mutex<State>) -> io::Result<()> {
    let (mut stream, mut request) = (BufReader::new(stream), Request::default());
    for line in stream.by_ref().lines() {
        let line = line?;
        let Some((name, value)) = line.split_once(' ') else { break };
        match name.to_lowercase().as_str() {
            "authorization:" => request.authorization = Some(value.into()),
            "content-length:" => request.body.resize(value.parse().unwrap(), 0),
            _ if request.method.is_empty() => {
                (request.method, request.path) = (name.into(), value.replace(" HTTP/1.1", ""));
            }
            _ => {}
        }
    }
    stream.read_exact(&mut request.body)?;
    let answer = state.lock().unwrap().answer(&request);
    let stream = stream.get_mut();
    match answer {
        Answer::Whole(status, headers, body) => {
            let length = format!("content-length: {}\r\nconnection: close", body.len());
            write!(stream, "HTTP/1.1 {status} Mock\r\n{headers}{length}\r\n\r\n")?;
            stream.write_all(if request.method == "HEAD" { &[] } else { &body })?;
            stream.flush()
        }
        Answer::Stall(start) => {
            stream.write_all(start.as_bytes())?;
            io::copy(stream, &mut io::sink()).map(drop)
        }
        Answer::Endless => {
            stream.write_all(b"HTTP/1.1 200 Mock\r\nconnection: close\r\n\r\n")?;
            io::copy(&mut io::repeat(b' '), stream).map(drop)
        }
    }
}

impl State {
    fn answer(&mut self, request: &Request) -> Answer {
        self.requests.push(request.clone());
        if let Some(answer) = self.meddler.as_ref().and_then(|meddler| meddler(request)) {
            return answer;
        }
        let label = request.path.rsplit('/').next().unwrap();
        match (request.method.as_str(), self.stored.get(label)) {
            ("POST", _) => Answer::with(202, "location", "upload?state=1"),
            ("PUT", _) => {
                self.stored.insert(digest(&request.body), request.body.clone());
                if request.path.contains("/manifests/") {
                    self.stored.insert(label.into(), request.body.clone());
                }
                Answer::Whole(201, String::new(), Vec::new())
            }
            // Pages of two, so that every listing has several.
            _ if label.starts_with("list") => {
                let from = label.strip_prefix("list?from=").map_or(0, |n| n.parse().unwrap());
                let tags: Vec<_> = self.stored.keys().filter(|key| !key.contains(':')).collect();
                let page: Vec<_> = tags.iter().skip(from).take(2).collect();
                let next = format!("link: <?from={}>; rel=\"next\"\r\n", from + 2);
                let headers = if from + 2 < tags.len() { next } else { String::new() };
                Answer::Whole(200, headers, json!({"tags": page}).to_string().into())
            }
            (_, Some(bytes)) => Answer::ok(bytes.clone()),
            (_, None) => Answer::Whole(404, String::new(), Vec::new()),
        }
    }
}
