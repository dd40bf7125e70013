//! Takes each request for a world to that world: here, or at the node that owns it.

use std::{
    io,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::{Duration, Instant},
};

use axum::{
    body::{Body, Bytes},
    extract::{Request, State},
    http::{StatusCode, header, request::Parts},
    middleware::Next,
    response::Response,
};
use bardo_postgres::NodeInfo;
use futures_util::{StreamExt, stream};
use http_body_util::Full;
use hyper::{body::Incoming, upgrade::OnUpgrade};
use tokio::time::sleep;

use crate::{
    access::Rights,
    fleet::Fleet,
    in_world::{InWorld, WorldName},
    locate::{Whereabouts, lease_ends},
    peers::{FromNode, Undelivered, misdirected},
    post,
    problem::Problem,
    scope::Scope,
    seat::StaffSeat,
    tunnel,
    worlds::Server,
};

const LOOK_EVERY: Duration = Duration::from_millis(40);
/// A node that stops waits this long for the answers to what it has passed on.
const LAST_ANSWERS: Duration = Duration::from_secs(2);

/// A request that nobody has run yet waits while its world changes hands.
pub async fn to_world(
    State(server): State<Arc<Server>>,
    WorldName(name): WorldName,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let (mut parts, body) = request.into_parts();
    let unchecked = || Problem::bad_request("the request has passed no guard");
    let rights = *parts.extensions.get::<Rights>().ok_or_else(unchecked)?;
    let access = (rights, parts.extensions.get::<Scope>().ok_or_else(unchecked)?.clone());
    let is_from_node = parts.extensions.get::<FromNode>().is_some();
    let (mut unread, mut bytes, began) = (Some(body), Bytes::new(), Instant::now());
    loop {
        let why = match (server.locate(&access.1, &name).await?, server.fleet.get()) {
            (Whereabouts::Here(world), _) => {
                parts.extensions.insert(InWorld(world));
                let body = unread.unwrap_or_else(|| bytes.into());
                return Ok(next.run(Request::from_parts(parts, body)).await);
            }
            _ if is_from_node => return Err(misdirected("the world is not open here")),
            (Whereabouts::At(node), Some(fleet)) => {
                if let Some(body) = unread.take() {
                    bytes = post::read(body).await?.into();
                }
                match pass_on(&server, fleet, &node, &access, &mut parts, &bytes).await {
                    Ok(response) => return Ok(response),
                    Err(Undelivered::Unsent(why)) => why,
                    Err(Undelivered::Unanswered(why)) => {
                        let mend = "its commands may have run, so send them again under their keys";
                        return Err(give_up(&server, &name, &format!("{why}; {mend}")));
                    }
                }
            }
            _ => "it is being opened".into(),
        };
        let why = match server.fleet.get().map(|fleet| (fleet.catalog.trouble(), fleet.patience)) {
            _ if server.is_stopping() => "this node is stopping".into(),
            Some((Some(trouble), _)) => trouble,
            Some((None, patience)) if began.elapsed() < patience => {
                sleep(LOOK_EVERY).await;
                continue;
            }
            _ => why,
        };
        return Err(give_up(&server, &name, &format!("{why}; nothing ran, so try again")));
    }
}

fn give_up(server: &Server, world: &str, why: &str) -> Problem {
    if let Some(peers) = server.fleet.get().and_then(|fleet| fleet.peers.as_ref()) {
        let count = peers.failures.fetch_add(1, Relaxed) + 1;
        // Ever more rarely, since clients retry.
        if count.is_power_of_two() {
            tracing::warn!(count, world, why, "a request did not reach its world");
        }
    }
    Problem::busy(format!("`{world}` did not answer: {why}"))
}

async fn pass_on(
    server: &Arc<Server>,
    fleet: &Arc<Fleet>,
    node: &NodeInfo,
    access: &(Rights, Scope),
    parts: &mut Parts,
    body: &Bytes,
) -> Result<Response, Undelivered> {
    let mut request = Request::new(Full::new(body.clone()));
    *request.method_mut() = parts.method.clone();
    *request.uri_mut() = parts.uri.path_and_query().cloned().map(Into::into).unwrap_or_default();
    // The caller's token stays here.
    for (name, value) in
        parts.headers.iter().filter(|_| parts.extensions.get::<OnUpgrade>().is_some())
    {
        if [header::CONNECTION, header::UPGRADE].contains(name)
            || name.as_str().starts_with("sec-websocket-")
        {
            request.headers_mut().append(name, value.clone());
        }
    }
    let is_repeatable = parts.method.is_safe();
    let sent = tokio::select! {
        sent = send_to(fleet, node, access, request) => sent,
        () = async { server.stops().await; sleep(LAST_ANSWERS).await } => {
            Err(Undelivered::Unanswered("this node is stopping".into()))
        }
    };
    let mut response = sent.map_err(|failure| match failure {
        Undelivered::Unanswered(why) if is_repeatable => Undelivered::Unsent(why),
        failure => failure,
    })?;
    let seat = parts.extensions.remove::<StaffSeat>();
    if response.status() == StatusCode::SWITCHING_PROTOCOLS
        && let Some(client) = parts.extensions.remove::<OnUpgrade>()
    {
        let owner = hyper::upgrade::on(&mut response);
        let (server, fleet, node) = (server.clone(), fleet.clone(), node.id);
        tokio::spawn(async move {
            tunnel::join(client, owner, server.stops(), lease_ends(&fleet, node)).await;
            drop(seat);
        });
        return Ok(response.map(|_| Body::empty()));
    }
    response.headers_mut().remove(header::TRANSFER_ENCODING);
    Ok(response.map(|body| relayed(body, fleet.clone(), node.id, seat)))
}

/// Waits for the head of the response, for as long as the node has its lease.
pub async fn send_to(
    fleet: &Fleet,
    node: &NodeInfo,
    access: &(Rights, Scope),
    request: Request<Full<Bytes>>,
) -> Result<Response<Incoming>, Undelivered> {
    let peers = fleet.peers.as_ref().ok_or(Undelivered::Unsent("there are no nodes".into()))?;
    let response = tokio::select! {
        response = peers.send(node, access, request) => response?,
        () = lease_ends(fleet, node.id) => {
            return Err(Undelivered::Unanswered(format!("its owner at {} is gone", node.url)));
        }
    };
    peers.proxied.fetch_add(1, Relaxed);
    Ok(response)
}

/// A body that the owner does not finish ends in an error, so that it cannot pass for a whole one.
fn relayed(body: Incoming, fleet: Arc<Fleet>, node: i64, seat: Option<StaffSeat>) -> Body {
    let chunks = Body::new(body).into_data_stream();
    Body::from_stream(stream::unfold(
        (chunks, fleet, seat),
        move |(mut chunks, fleet, seat)| async move {
            let chunk = tokio::select! {
                biased;
                chunk = chunks.next() => chunk?.map_err(io::Error::other),
                () = lease_ends(&fleet, node) => Err(io::ErrorKind::TimedOut.into()),
            };
            Some((chunk, (chunks, fleet, seat)))
        },
    ))
}
