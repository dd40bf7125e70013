//! What the worlds count, in Prometheus's text format. A scrape never waits for a world.

use std::{
    fmt::{self, Write},
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use axum::{Extension, extract::State, http::header, response::IntoResponse};
use bardo::{ModInfo, ModState, internal::lock};
use bardo_runner::progress::Status;

use crate::{
    exposition::{heading, label},
    node_metrics::write_owners,
    scope::Scope,
    stats::Stats,
    worlds::Server,
};

struct Sample {
    labels: String,
    stats: Stats,
    status: Status,
    wait: Duration,
    queued: usize,
}

/// A name, its help and how to read it.
type Metric<T> = (&'static str, &'static str, fn(&T) -> u64);

const OF_SERVER: [Metric<Server>; 5] = [
    ("bardo_connections", "Open connections.", |server| {
        u64::from(server.max_connections) - server.connections.available_permits() as u64
    }),
    ("bardo_refused_connections_total", "Connections over the limit.", |server| {
        server.refused_connections.load(Relaxed)
    }),
    ("bardo_refused_requests_total", "Requests with a bad token, origin or host.", |server| {
        server.refused_requests.load(Relaxed)
    }),
    ("bardo_failed_handshakes_total", "TLS handshakes that failed or took too long.", |server| {
        server.tls.as_ref().map_or(0, |tls| tls.failed_handshakes.load(Relaxed))
    }),
    ("bardo_dropped_readers_total", "Clients dropped for reading too slowly.", |server| {
        server.dropped_readers.load(Relaxed)
    }),
];

const OF_WORLD: [Metric<Sample>; 13] = [
    ("bardo_world_up", "1 if the world takes changes.", |world| {
        (world.status == Status::Ok).into()
    }),
    ("bardo_world_stalled", "1 while it makes no progress.", |world| {
        (world.status == Status::Stalled).into()
    }),
    ("bardo_world_wait_ms", "How long its present step, write or queue has taken.", |world| {
        world.wait.as_millis() as u64
    }),
    ("bardo_world_deprioritised", "1 while it runs behind the others.", |world| {
        world.stats.is_deprioritised.into()
    }),
    ("bardo_world_queue", "Places taken in its queue of commands.", |world| world.queued as u64),
    ("bardo_commands_total", "Commands answered.", |world| world.stats.commands),
    ("bardo_refusals_total", "Commands refused.", |world| world.stats.refusals),
    ("bardo_deaths_total", "Deaths committed.", |world| world.stats.deaths),
    ("bardo_grants_total", "Respawns and forced spawns.", |world| world.stats.grants),
    ("bardo_audit_events_total", "Audit events.", |world| world.stats.audits),
    ("bardo_players_sent_total", "Players whom another world took.", |world| {
        world.stats.players_sent
    }),
    ("bardo_players_arrived_total", "Players from other worlds.", |world| {
        world.stats.players_arrived
    }),
    ("bardo_failed_sends_total", "Players who left, and were not taken.", |world| {
        world.stats.failed_sends
    }),
];

const OF_MOD: [Metric<ModInfo>; 11] = [
    ("bardo_mod_up", "1 unless it is disabled.", |info| (info.state == ModState::Running).into()),
    ("bardo_mod_calls_total", "Handler calls.", |info| info.calls),
    ("bardo_mod_faults_total", "Calls that failed.", |info| info.faults),
    ("bardo_mod_fuel_total", "Fuel of all calls.", |info| info.fuel_total),
    ("bardo_mod_fuel_peak", "Fuel of the dearest call.", |info| info.fuel.peak),
    ("bardo_mod_fuel_limit", "Fuel allowed for one call.", |info| info.fuel.limit),
    ("bardo_mod_memory_bytes", "Memory in use.", |info| info.memory.used),
    ("bardo_mod_memory_limit_bytes", "Memory allowed.", |info| info.memory.limit),
    ("bardo_mod_storage_bytes", "Storage in use.", |info| info.storage.used),
    ("bardo_mod_storage_limit_bytes", "Storage allowed.", |info| info.storage.limit),
    ("bardo_mod_timers", "Timers that are set.", |info| info.timers.used),
];

pub async fn scrape(
    State(server): State<Arc<Server>>,
    Extension(scope): Extension<Scope>,
) -> impl IntoResponse {
    let mut out = String::new();
    // Writing to a string cannot fail. With many worlds it takes a while.
    let _ = tokio::task::block_in_place(|| write_all(&mut out, &server, &scope));
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], out)
}

fn write_all(out: &mut String, server: &Server, scope: &Scope) -> fmt::Result {
    let worlds: Vec<_> = (server.worlds_in(scope).iter())
        .map(|world| {
            let status = world.condition(server.stall).status;
            let wait = lock(&world.shared.progress).longest_wait();
            let stats = lock(&world.shared.stats).clone();
            let (queued, labels) = (world.queued_places(), label("world", &world.name));
            Sample { labels, stats, status, wait, queued }
        })
        .collect();
    for (name, help, read) in OF_SERVER.into_iter().filter(|_| scope.is_whole()) {
        heading(out, name, help)?;
        writeln!(out, "{name} {}", read(server))?;
    }
    write_owners(out, server, scope)?;
    for (name, help, read) in OF_WORLD {
        heading(out, name, help)?;
        worlds.iter().try_for_each(|w| writeln!(out, "{name}{{{}}} {}", w.labels, read(w)))?;
    }
    heading(out, "bardo_step_seconds", "Time to run a command, with its mods.")?;
    worlds.iter().try_for_each(|w| w.stats.step.write(out, "bardo_step_seconds", &w.labels))?;
    heading(out, "bardo_commit_seconds", "Time from then until its step is durable.")?;
    worlds.iter().try_for_each(|w| w.stats.commit.write(out, "bardo_commit_seconds", &w.labels))?;
    for (name, help, read) in OF_MOD {
        heading(out, name, help)?;
        for Sample { labels, stats, .. } in &worlds {
            for info in &stats.mods {
                writeln!(out, "{name}{{{labels},{}}} {}", label("mod", &info.name), read(info))?;
            }
        }
    }
    Ok(())
}
