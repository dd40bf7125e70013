//! How a server gets its catalog: a folder of its own, or a database that it joins as a node.

use std::{
    collections::BTreeSet,
    net::{Ipv4Addr, SocketAddr},
    path::Path,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow, bail, ensure};
use axum::http::uri::Authority;
use bardo_postgres::{Address, Database, Identity, Node, Unreachable};
use bardo_runner::mods::Loader;
use tokio::sync::Semaphore;

use crate::{
    catalog::{Catalog, local::LocalCatalog},
    fleet::{DRAFTS_AT_ONCE, Drafter, Fleet},
    library::Library,
    peers::Peers,
    worlds::Server,
};

/// A new owner has this long, after the lease, to notice and to load a world.
const TAKEOVER: Duration = Duration::from_secs(2);
/// On one machine, a request waits this long for a world that is being opened.
const LOCAL_PATIENCE: Duration = Duration::from_secs(30);
const CONNECT_AGAIN_AFTER: Duration = Duration::from_secs(1);

/// What a node joins with.
pub struct Membership {
    pub store: Address,
    pub lease: Duration,
    /// `HOST`, `HOST:PORT` or a URL.
    pub advertise: Option<String>,
    pub name: Option<String>,
}

impl Server {
    /// Lets worlds come and go beside those that it has. They are kept in `data`, if anywhere.
    pub fn stand_alone(&self, data: Option<&Path>, loader: Loader, drafter: Drafter) -> Result<()> {
        let fixed = self.worlds().iter().map(|world| world.name.clone()).collect();
        let catalog = LocalCatalog::open(data, &fixed)?;
        let fleet = Fleet { fixed, ..fleet_of(catalog, loader, drafter) };
        fleet.library.restock(&*fleet.catalog);
        self.adopt(fleet)
    }

    /// Takes a lease. It is given no world until it serves.
    pub fn join_cluster(
        &self,
        listening: SocketAddr,
        membership: Membership,
        loader: Loader,
        drafter: Drafter,
    ) -> Result<()> {
        let Membership { store, lease, advertise, name } = membership;
        let given = advertise.map(|text| parse_advertised(&text, self.scheme(), listening.port()));
        let (given, database) = (given.transpose()?, connect(&store, lease)?);
        let authority = given.map_or_else(|| own_address(listening, &database), Ok)?;
        let (url, secret) = (format!("{}://{authority}", self.scheme()), database.secret()?);
        self.answer_nodes(secret.as_bytes());
        let node = Node::join(&database, Identity { url: url.clone(), name }, lease)?;
        tracing::info!(%store, node = node.id(), url, ?lease, "joined");
        self.adopt(Fleet {
            peers: Some(Peers::new(secret.as_bytes())),
            patience: lease + TAKEOVER,
            ..fleet_of(node, loader, drafter)
        })
    }

    fn adopt(&self, fleet: Fleet) -> Result<()> {
        self.fleet.set(fleet.into()).map_err(|_| anyhow!("the server has a catalog already"))
    }
}

fn fleet_of(catalog: impl Catalog + 'static, loader: Loader, drafter: Drafter) -> Fleet {
    Fleet {
        catalog: Box::new(catalog),
        library: Library::new(loader),
        drafter,
        drafting: Semaphore::new(DRAFTS_AT_ONCE),
        fixed: BTreeSet::new(),
        peers: None,
        patience: LOCAL_PATIENCE,
    }
}

/// A database that was started at the same moment gets some time to come up.
fn connect(store: &Address, patience: Duration) -> Result<Database> {
    let began = Instant::now();
    loop {
        match Database::connect(store) {
            Err(error) if error.is::<Unreachable>() && began.elapsed() < patience => {
                tracing::warn!(why = format!("{error:#}"), "waiting for the database");
                thread::sleep(CONNECT_AGAIN_AFTER);
            }
            connected => return connected,
        }
    }
}

/// A node that listens on every address is known by the one that it reaches the database from.
fn own_address(listening: SocketAddr, database: &Database) -> Result<String> {
    if !listening.ip().is_unspecified() {
        return Ok(listening.to_string());
    }
    let mut ip = database.local_ip()?;
    if ip.is_loopback() {
        tracing::warn!("only nodes on this machine will reach this one; for others, `--advertise`");
        ip = Ipv4Addr::LOCALHOST.into();
    }
    let mend = "name an address with `--advertise`, or listen on [::]";
    ensure!(ip.is_ipv4() || listening.is_ipv6(), "{ip} reaches the database, but is IPv6; {mend}");
    Ok(SocketAddr::new(ip, listening.port()).to_string())
}

/// As `HOST:PORT`.
pub fn parse_advertised(text: &str, scheme: &str, port: u16) -> Result<String> {
    let text = match text.trim().split_once("://") {
        Some((given, rest)) if given.eq_ignore_ascii_case(scheme) => rest.trim_end_matches('/'),
        Some(_) => bail!("--advertise: this node speaks {scheme}; say so, or give just HOST:PORT"),
        None => text.trim(),
    };
    let unusable = "--advertise: use HOST or HOST:PORT, as the other nodes reach this one";
    let whole = match (text.parse(), text.parse::<Authority>()) {
        (Ok(ip), _) => SocketAddr::new(ip, port).to_string(),
        (_, Ok(it)) if it.as_str() == it.host() && text.parse::<u16>().is_err() => {
            format!("{text}:{port}")
        }
        (_, Ok(it)) if it.port_u16().is_some_and(|port| port > 0) && !text.contains('@') => {
            ensure!(!it.host().is_empty(), unusable);
            text.into()
        }
        _ => bail!(unusable),
    };
    ensure!(!whole.parse::<SocketAddr>().is_ok_and(|it| it.ip().is_unspecified()), unusable);
    Ok(whole)
}
