//! The console: a page that is built into the binary, and the data that it polls.
//!
//! The page and these routes ship together, so unlike `/v1` they may change in any version.

mod board;
mod screen;
mod view;

use std::sync::Arc;

use axum::{
    Extension, Router,
    extract::{Query, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};
pub use board::Board;
use serde::{Deserialize, Serialize};
use serde_json::json;
pub use view::View;

use crate::server::{InWorld, Problem, Rights, Server};

const SCRIPT: &str = "text/javascript; charset=utf-8";

const FILES: [(&str, &str, &str); 13] = [
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/console/style.css", "text/css; charset=utf-8", include_str!("page/style.css")),
    ("/console/screen.css", "text/css; charset=utf-8", include_str!("page/screen.css")),
    ("/console/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("/console/main.js", SCRIPT, include_str!("page/main.js")),
    ("/console/camera.js", SCRIPT, include_str!("page/camera.js")),
    ("/console/dom.js", SCRIPT, include_str!("page/dom.js")),
    ("/console/format.js", SCRIPT, include_str!("page/format.js")),
    ("/console/heat.js", SCRIPT, include_str!("page/heat.js")),
    ("/console/log.js", SCRIPT, include_str!("page/log.js")),
    ("/console/map.js", SCRIPT, include_str!("page/map.js")),
    ("/console/panels.js", SCRIPT, include_str!("page/panels.js")),
    ("/console/screen.js", SCRIPT, include_str!("page/screen.js")),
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
    let dev = server.session.as_ref().map(|session| session.status());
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
    let Some(session) = server.session.as_ref().filter(|_| rights == Rights::Game) else {
        let message = "only `bardo dev` has a speed, and a viewer cannot set it";
        return Err(Problem::new(StatusCode::FORBIDDEN, "denied", message));
    };
    session.set_speed(crate::dev::parse_speed(&body).map_err(Problem::bad_request)?, &server);
    Ok(StatusCode::NO_CONTENT)
}
