//! The other nodes: reaching them, and knowing a request of theirs. They share the database's secret.

use std::{
    collections::HashMap,
    error::Error,
    sync::{Mutex, atomic::AtomicU64},
    time::{Duration, Instant},
};

use axum::{
    body::Bytes,
    http::{HeaderMap, HeaderValue, Request, Response, StatusCode, Uri, header},
};
use bardo::internal::lock;
use bardo_postgres::NodeInfo;
use http_body_util::Full;
use hyper::{
    body::Incoming,
    client::conn::http1::{SendRequest, handshake},
};
use hyper_util::rt::TokioIo;
use ring::hmac;
use subtle::ConstantTimeEq;
use tokio::{net::TcpStream, time::timeout};

use crate::{access::Rights, node_tls::NodeConnector, problem::Problem, scope::Scope};

/// `ID PROOF ACCESS`: the node that is meant, a proof of the secret, and the caller's rights. The
/// number is the version of what nodes say to each other.
const PASS: &str = "bardo-node-1";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// Well short of the time after which a node closes a quiet connection.
const KEEP_FOR: Duration = Duration::from_secs(20);
const MAX_KEPT: usize = 64;

type Connection = SendRequest<Full<Bytes>>;

/// Marks a request that a node sent. It is never passed on again, so there are no loops.
#[derive(Clone, Copy)]
pub struct FromNode;

pub enum Undelivered {
    /// Nothing of it can have run.
    Unsent(String),
    /// It may have run.
    Unanswered(String),
}

pub struct Peers {
    key: hmac::Key,
    connector: NodeConnector,
    /// By node, each with the time of its last use.
    kept: Mutex<HashMap<i64, Vec<(Connection, Instant)>>>,
    pub proxied: AtomicU64,
    pub failures: AtomicU64,
}

impl Peers {
    pub fn new(secret: &[u8]) -> Self {
        Self {
            key: hmac::Key::new(hmac::HMAC_SHA256, secret),
            connector: NodeConnector::new(secret),
            kept: Mutex::default(),
            proxied: AtomicU64::default(),
            failures: AtomicU64::default(),
        }
    }

    /// It is good for one lease of one node, so whoever inherits a dead node's address gains nothing.
    fn proof(&self, id: &str, access: &str) -> String {
        let tag = hmac::sign(&self.key, format!("{PASS} {id} {access}").as_bytes());
        tag.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn pass(&self, node: i64, access: &(Rights, Scope)) -> String {
        let (id, access) = (node.to_string(), serde_json::json!(access).to_string());
        format!("{id} {} {access}", self.proof(&id, &access))
    }

    /// The rights of whoever a node speaks for. None if the request is not a node's.
    pub fn admit(
        &self,
        headers: &HeaderMap,
        own_id: Option<i64>,
    ) -> Option<Result<(Rights, Scope), Problem>> {
        let pass = String::from_utf8_lossy(headers.get(PASS)?.as_bytes());
        let mut parts = pass.splitn(3, ' ');
        let [id, proof, access] = [(); 3].map(|()| parts.next().unwrap_or_default());
        let is_proven: bool = self.proof(id, access).as_bytes().ct_eq(proof.as_bytes()).into();
        Some(match serde_json::from_str(access) {
            Ok(access) if is_proven && id.parse().ok() == own_id => Ok(access),
            // A stale address may lead to a node of another database, so the two are one answer.
            _ => Err(misdirected("this is not the node that was meant")),
        })
    }

    /// Sends a request once, with the rights of whoever it is for.
    pub async fn send(
        &self,
        node: &NodeInfo,
        access: &(Rights, Scope),
        mut request: Request<Full<Bytes>>,
    ) -> Result<Response<Incoming>, Undelivered> {
        let url = &node.url;
        let unsent = |why: &dyn Error| {
            let mend = "if that lasts, give that node an `--advertise` that the others can reach";
            Undelivered::Unsent(format!("its owner at {url} cannot be reached ({why}); {mend}"))
        };
        let pass = self.pass(node.id, access);
        let mut pass = HeaderValue::from_bytes(pass.as_bytes()).map_err(|why| unsent(&why))?;
        pass.set_sensitive(true);
        request.headers_mut().insert(PASS, pass);
        request.headers_mut().insert(header::HOST, HeaderValue::from_static("bardo"));
        let mut connection = match self.take_kept(node.id) {
            Some(connection) => connection,
            None => (timeout(CONNECT_TIMEOUT, self.connect(url)).await)
                .map_err(|why| unsent(&why))?
                .map_err(|why| unsent(&*why))?,
        };
        let response =
            connection.try_send_request(request).await.map_err(|mut failure| {
                match (failure.take_message(), failure.into_error()) {
                    (Some(_), why) => unsent(&why),
                    (None, why) => {
                        Undelivered::Unanswered(format!("its owner at {url} hung up ({why})"))
                    }
                }
            })?;
        match response.status() {
            StatusCode::OK => self.keep(node.id, connection),
            StatusCode::MISDIRECTED_REQUEST => {
                let mend = "if that lasts, see that each node has an `--advertise` of its own";
                return Err(Undelivered::Unsent(format!("it is not at {url}; {mend}")));
            }
            _ => {}
        }
        Ok(response)
    }

    async fn connect(&self, url: &str) -> Result<Connection, Box<dyn Error + Send + Sync>> {
        let url: Uri = url.parse()?;
        let socket = TcpStream::connect(url.authority().ok_or("no host")?.as_str()).await?;
        socket.set_nodelay(true)?;
        let stream = self.connector.connect(url.scheme_str() == Some("https"), socket).await?;
        let (mut connection, traffic) = handshake(TokioIo::new(stream)).await?;
        tokio::spawn(traffic.with_upgrades());
        connection.ready().await?;
        Ok(connection)
    }

    fn take_kept(&self, node: i64) -> Option<Connection> {
        let mut kept = lock(&self.kept);
        kept.retain(|_, connections| {
            connections.retain(|(it, used)| !it.is_closed() && used.elapsed() < KEEP_FOR);
            !connections.is_empty()
        });
        let connections = kept.get_mut(&node)?;
        // One whose response is still being read is not ready.
        let ready = connections.iter().rposition(|(connection, _)| connection.is_ready())?;
        Some(connections.remove(ready).0)
    }

    fn keep(&self, node: i64, connection: Connection) {
        let mut kept = lock(&self.kept);
        let connections = kept.entry(node).or_default();
        if connections.len() < MAX_KEPT {
            connections.push((connection, Instant::now()));
        }
    }
}

/// Tells the node that asked to look for the owner again.
pub fn misdirected(why: &str) -> Problem {
    Problem::new(StatusCode::MISDIRECTED_REQUEST, "busy", why)
}
