//! The server's side of TLS.

use std::{
    fmt, io,
    net::SocketAddr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::Result;
use bardo::internal::lock;
use rustls::{
    ServerConfig,
    server::{ClientHello, ResolvesServerCert},
    sign::CertifiedKey,
};
use tokio::{net::TcpStream, time::timeout};
use tokio_rustls::TlsAcceptor;

use crate::{
    node_tls::{NODE_NAME, node_identity},
    pem,
    renewed::Renewed,
    settings::{Settings, TlsFiles},
    wire::Stream,
};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// The first byte of every TLS connection, and of no HTTP request.
const HANDSHAKE_RECORD: u8 = 22;

pub struct Tls {
    acceptor: TlsAcceptor,
    identities: Arc<Identities>,
    allows_plain_locally: bool,
    pub failed_handshakes: AtomicU64,
}

pub enum Greeting {
    Welcome(Stream),
    /// The client does not speak TLS, and should be told.
    Plain(TcpStream),
}

impl Tls {
    pub fn read(settings: &Settings) -> Result<Option<Self>> {
        let Some(TlsFiles { chain, key }) = &settings.tls else { return Ok(None) };
        let public = Renewed::watch("certificate", [chain.clone(), key.clone()], pem::identity)?;
        let identities = Arc::new(Identities { public, as_node: Mutex::default() });
        let mut config = ServerConfig::builder_with_provider(pem::cryptography().into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_cert_resolver(identities.clone());
        config.alpn_protocols = vec![b"http/1.1".into(), b"http/1.0".into()];
        Ok(Some(Self {
            acceptor: Arc::new(config).into(),
            identities,
            allows_plain_locally: settings.allows_plain_locally,
            failed_handshakes: AtomicU64::default(),
        }))
    }

    pub fn answer_nodes(&self, secret: &[u8]) {
        *lock(&self.identities.as_node) = node_identity(secret).ok().map(Arc::new);
    }

    /// None if the client has gone, or its handshake has failed.
    pub async fn greet(&self, socket: TcpStream) -> Option<Greeting> {
        let peer = socket.peer_addr().ok()?;
        let greeting = timeout(HANDSHAKE_TIMEOUT, self.shake_hands(socket, peer)).await;
        greeting.unwrap_or_else(|late| Err(late.into())).unwrap_or_else(|error| {
            let count = self.failed_handshakes.fetch_add(1, Relaxed) + 1;
            // Ever more rarely, since anyone can cause this line.
            if count.is_power_of_two() {
                tracing::warn!(count, %peer, %error, "a TLS handshake failed");
            }
            None
        })
    }

    async fn shake_hands(
        &self,
        socket: TcpStream,
        peer: SocketAddr,
    ) -> io::Result<Option<Greeting>> {
        let mut first = [0];
        // A load balancer's check connects and leaves, which is no failure.
        if !matches!(socket.peek(&mut first).await, Ok(1..)) {
            return Ok(None);
        }
        let is_local = peer.ip().is_loopback() || peer.ip() == socket.local_addr()?.ip();
        Ok(Some(match first {
            [HANDSHAKE_RECORD] => Greeting::Welcome(Box::new(self.acceptor.accept(socket).await?)),
            _ if self.allows_plain_locally && is_local => Greeting::Welcome(Box::new(socket)),
            _ => Greeting::Plain(socket),
        }))
    }
}

struct Identities {
    public: Arc<Renewed<CertifiedKey>>,
    as_node: Mutex<Option<Arc<CertifiedKey>>>,
}

impl ResolvesServerCert for Identities {
    fn resolve(&self, hello: ClientHello) -> Option<Arc<CertifiedKey>> {
        match hello.server_name() {
            Some(NODE_NAME) => lock(&self.as_node).clone(),
            _ => Some(self.public.latest()),
        }
    }
}

impl fmt::Debug for Identities {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Identities").finish_non_exhaustive()
    }
}
