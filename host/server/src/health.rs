//! Whether the worlds can take commands.

use std::sync::Arc;

use axum::{
    Extension,
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
};
use bardo_runner::progress::Status;
use serde_json::{Value, json};

use crate::{scope::Scope, worlds::Server};

fn answer(status: StatusCode, body: &Value) -> impl IntoResponse + use<> {
    (status, [(header::CONTENT_TYPE, "application/json")], format!("{body}\n"))
}

/// Open to all, so it names no world. A mod's faults are no failure of the host.
pub async fn check(State(server): State<Arc<Server>>) -> impl IntoResponse {
    let worlds = server.worlds();
    let (mut failing, mut reasons) = (0, Vec::new());
    for condition in worlds.iter().map(|world| world.condition(server.stall)) {
        if condition.status != Status::Ok {
            failing += 1;
            if !reasons.contains(&condition) {
                reasons.push(condition);
            }
        }
    }
    let mut body = json!({ "status": "ok", "worlds": worlds.len(), "failing": failing });
    let mut status = StatusCode::OK;
    if failing > 0 {
        status = StatusCode::SERVICE_UNAVAILABLE;
        body["status"] = json!("failing");
        body["reasons"] = json!(reasons);
    }
    ([(header::CONNECTION, "close")], answer(status, &body))
}

pub async fn worlds(
    State(server): State<Arc<Server>>,
    Extension(scope): Extension<Scope>,
) -> impl IntoResponse {
    let worlds = server.worlds_in(&scope);
    let listed = worlds.iter().map(|world| {
        let mut entry = json!(world.condition(server.stall));
        entry["name"] = json!(world.name);
        entry
    });
    answer(StatusCode::OK, &json!({ "worlds": listed.collect::<Vec<_>>() }))
}
