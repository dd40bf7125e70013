//! The console: a page that is built into the binary, and the data that it polls. What only an
//! admin may see, the page asks of `/v1` like any other client.
//!
//! The page and these routes ship together, so unlike `/v1` they may change in any version.

use std::sync::Arc;

use axum::{
    Extension, Router,
    extract::{Query, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use bardo::{Answer, Text, command::Players, internal::Glance};
use bardo_runner::progress::Status;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    access::Rights, board::Sight, in_world::InWorld, problem::Problem, scope::Scope,
    session::parse_speed, worlds::Server,
};

const FOUND_PER_PAGE: usize = 50;

macro_rules! files {
    ($kind:literal: $($name:literal)*) => {
        &[$((concat!("/console/", $name), $kind, include_str!(concat!("../console/", $name)))),*]
    };
}

const FILES: [&[(&str, &str, &str)]; 4] = [
    &[("/", "text/html; charset=utf-8", include_str!("../console/index.html"))],
    files!("image/svg+xml": "icon.svg"),
    files!("text/css; charset=utf-8": "style.css" "screen.css" "pages.css"),
    files!("text/javascript; charset=utf-8":
        "main.js" "address.js" "camera.js" "dom.js" "feed.js" "format.js" "heat.js" "history.js"
        "link.js" "lists.js" "log.js" "map.js" "mends.js" "mod.js" "pages.js" "panels.js" "parts.js"
        "nodes.js" "player.js" "screen.js"),
];

pub fn page_routes() -> Router<Arc<Server>> {
    FILES.into_iter().flatten().fold(Router::new(), |router, &(path, kind, text)| {
        router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], text)))
    })
}

pub fn data_routes() -> Router<Arc<Server>> {
    Router::new().route("/console/status", get(status)).route("/console/speed", post(set_speed))
}

pub fn world_routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/console/worlds/{world}", get(view))
        .route("/console/worlds/{world}/players", get(players))
        .route("/console/worlds/{world}/player", get(player))
        .route("/console/worlds/{world}/settings", get(settings))
}

fn answer(body: &impl Serialize) -> Response {
    let text = serde_json::to_string(body).unwrap_or_default();
    ([(header::CONTENT_TYPE, "application/json")], text).into_response()
}

async fn status(
    State(server): State<Arc<Server>>,
    Extension(rights): Extension<Rights>,
    Extension(scope): Extension<Scope>,
) -> Response {
    let worlds: Vec<_> = (server.standings(&scope).into_iter())
        .filter(|world| world.condition.status != Status::Closed)
        .map(|world| world.name)
        .collect();
    let dev = server
        .session
        .as_ref()
        .filter(|_| scope.is_whole())
        .map(|session| session.status().clone());
    let has_tokens = server.tokens.are_set();
    answer(&json!({ "worlds": worlds, "dev": dev, "rights": rights, "has_tokens": has_tokens }))
}

#[derive(Deserialize)]
struct Place {
    since: Option<u64>,
    /// The first of the waiting players to list.
    #[serde(default)]
    waiting: usize,
}

async fn view(
    State(server): State<Arc<Server>>,
    InWorld(world): InWorld,
    Query(Place { since, waiting }): Query<Place>,
) -> Result<Response, Problem> {
    let look = move |mut sight: Sight| {
        let view = sight.view();
        (view.queue(sight.world, waiting), view)
    };
    let (waiting, view) = world.look(look).await?;
    let trouble = world.condition(server.stall).why;
    Ok(tokio::task::block_in_place(|| answer(&view.after(since, waiting, trouble))))
}

fn glance(sight: &Sight, key: &str) -> Option<Glance> {
    sight.world.state().glance(sight.world.state().player_id(key)?, sight.now)
}

#[derive(Deserialize)]
struct Search {
    search: Text,
    after: Option<u64>,
}

/// The world takes its other work between two parts of a long search.
async fn players(
    InWorld(world): InWorld,
    Query(Search { search, after }): Query<Search>,
) -> Result<Response, Problem> {
    let (mut ask, mut found) = (Players::new().search(search), Vec::new());
    ask.after = after;
    loop {
        let part = ask.clone().limit((FOUND_PER_PAGE - found.len()) as u32);
        let look = |sight: Sight| match sight.world.peek(part) {
            Ok(Answer::Players { players, next, .. }) => {
                let seen = players.iter().filter_map(|info| glance(&sight, &info.player));
                Ok((Vec::from_iter(seen), next))
            }
            other => Err(other.err().map(|refusal| refusal.message).unwrap_or_default()),
        };
        let (more, next) = world.look(look).await?.map_err(Problem::bad_request)?;
        found.extend(more);
        if next.is_none() || found.len() >= FOUND_PER_PAGE {
            return Ok(answer(&json!({ "players": found, "next": next })));
        }
        ask.after = next;
    }
}

#[derive(Deserialize)]
struct Named {
    name: Text,
}

async fn player(
    InWorld(world): InWorld,
    Query(Named { name }): Query<Named>,
) -> Result<Response, Problem> {
    Ok(answer(&world.look(move |sight| glance(&sight, &name)).await?))
}

/// A mod's settings may hold a secret.
async fn settings(
    InWorld(world): InWorld,
    Extension(rights): Extension<Rights>,
    Query(Named { name }): Query<Named>,
) -> Result<Response, Problem> {
    if rights == Rights::Viewer {
        let message = "a viewer cannot read a mod's settings; use the admin's token";
        return Err(Problem::new(StatusCode::FORBIDDEN, "denied", message));
    }
    Ok(answer(&world.look(move |sight| sight.world.state().mod_settings(&name).cloned()).await?))
}

async fn set_speed(
    State(server): State<Arc<Server>>,
    Extension(rights): Extension<Rights>,
    Extension(scope): Extension<Scope>,
    body: String,
) -> Result<StatusCode, Problem> {
    scope.require_whole("to set the speed")?;
    if server.session.is_none() || rights != Rights::Game {
        let message = "only `bardo dev` has a speed, and only the game's token sets it";
        return Err(Problem::new(StatusCode::FORBIDDEN, "denied", message));
    }
    server.set_speed(Some(parse_speed(&body).map_err(Problem::bad_request)?));
    Ok(StatusCode::NO_CONTENT)
}
