//! The console: a page that is built into the binary, and the data that it polls.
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
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    access::Rights, in_world::InWorld, problem::Problem, session::parse_speed, worlds::Server,
};

const SCRIPT: &str = "text/javascript; charset=utf-8";

const FILES: [(&str, &str, &str); 13] = [
    ("/", "text/html; charset=utf-8", include_str!("../console/index.html")),
    ("/console/style.css", "text/css; charset=utf-8", include_str!("../console/style.css")),
    ("/console/screen.css", "text/css; charset=utf-8", include_str!("../console/screen.css")),
    ("/console/icon.svg", "image/svg+xml", include_str!("../console/icon.svg")),
    ("/console/main.js", SCRIPT, include_str!("../console/main.js")),
    ("/console/camera.js", SCRIPT, include_str!("../console/camera.js")),
    ("/console/dom.js", SCRIPT, include_str!("../console/dom.js")),
    ("/console/format.js", SCRIPT, include_str!("../console/format.js")),
    ("/console/heat.js", SCRIPT, include_str!("../console/heat.js")),
    ("/console/log.js", SCRIPT, include_str!("../console/log.js")),
    ("/console/map.js", SCRIPT, include_str!("../console/map.js")),
    ("/console/panels.js", SCRIPT, include_str!("../console/panels.js")),
    ("/console/screen.js", SCRIPT, include_str!("../console/screen.js")),
];

pub fn page_routes() -> Router<Arc<Server>> {
    FILES.into_iter().fold(Router::new(), |router, (path, kind, text)| {
        router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], text)))
    })
}

pub fn data_routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/console/status", get(status))
        .route("/console/worlds/{world}", get(view))
        .route("/console/speed", post(set_speed))
}

fn answer(body: &impl Serialize) -> Response {
    let text = serde_json::to_string(body).unwrap_or_default();
    ([(header::CONTENT_TYPE, "application/json")], text).into_response()
}

async fn status(State(server): State<Arc<Server>>) -> Response {
    let worlds: Vec<_> = server.worlds().iter().map(|world| world.name.clone()).collect();
    let dev = server.session.as_ref().map(|session| session.status().clone());
    answer(&json!({ "worlds": worlds, "dev": dev }))
}

#[derive(Deserialize)]
struct Since {
    #[serde(default)]
    since: u64,
}

async fn view(
    InWorld(world): InWorld,
    Query(Since { since }): Query<Since>,
) -> Result<Response, Problem> {
    let view = world.view().await.ok_or_else(|| Problem::busy("the world has stopped"))?;
    Ok(tokio::task::block_in_place(|| answer(&view.after(since))))
}

async fn set_speed(
    State(server): State<Arc<Server>>,
    Extension(rights): Extension<Rights>,
    body: String,
) -> Result<StatusCode, Problem> {
    if server.session.is_none() || rights != Rights::Game {
        let message = "only `bardo dev` has a speed, and a viewer cannot set it";
        return Err(Problem::new(StatusCode::FORBIDDEN, "denied", message));
    }
    server.set_speed(Some(parse_speed(&body).map_err(Problem::bad_request)?));
    Ok(StatusCode::NO_CONTENT)
}
