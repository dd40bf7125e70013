//! The metrics of all worlds, wherever they run, and of the nodes. Each node gives its own view.

use std::{
    fmt::{self, Write},
    sync::atomic::Ordering::Relaxed,
};

use bardo_runner::progress::Status;
use serde_json::json;

use crate::{
    exposition::{heading, label},
    listing::members,
    scope::Scope,
    worlds::Server,
};

pub fn write_owners(out: &mut String, server: &Server, scope: &Scope) -> fmt::Result {
    let standings = server.standings(scope);
    heading(out, "bardo_worlds", "Worlds by their status, on all nodes.")?;
    for status in Status::ALL {
        let count = standings.iter().filter(|world| world.condition.status == status).count();
        let labels = label("status", json!(status).as_str().unwrap_or_default());
        writeln!(out, "bardo_worlds{{{labels}}} {count}")?;
    }
    let Some((fleet, peers)) = server.fleet.get().and_then(|it| Some((it, it.peers.as_ref()?)))
    else {
        return Ok(());
    };
    heading(out, "bardo_world_owner", "1 for the node that owns the world.")?;
    for (world, node) in standings.iter().filter_map(|it| Some((&it.name, it.owner.as_ref()?))) {
        writeln!(out, "bardo_world_owner{{{},{}}} 1", label("world", world), label("node", node))?;
    }
    if !scope.is_whole() {
        return Ok(());
    }
    let (nodes, is_up) = (members(server), fleet.catalog.trouble().is_none());
    let (proxied, failures) = (peers.proxied.load(Relaxed), peers.failures.load(Relaxed));
    for (name, help, value) in [
        ("bardo_node_up", "1 while this node has a lease, and its database answers.", is_up.into()),
        ("bardo_nodes", "Nodes that have a lease.", nodes.len() as u64),
        ("bardo_proxied_requests_total", "Requests that another node answered.", proxied),
        ("bardo_proxy_failures_total", "Requests that got no answer from their world.", failures),
    ] {
        heading(out, name, help)?;
        writeln!(out, "{name} {value}")?;
    }
    heading(out, "bardo_node_worlds", "Worlds that the node owns.")?;
    for node in &nodes {
        let name = node.name.as_deref().unwrap_or_default();
        let labels = [label("node", &node.id), label("name", name), label("url", &node.url)];
        writeln!(out, "bardo_node_worlds{{{}}} {}", labels.join(","), node.worlds.len())?;
    }
    Ok(())
}
