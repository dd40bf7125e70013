//! Whether the process lives, whether it can serve, and whether its own worlds can take commands.
//! These are open to all, so they name no world.

use std::sync::Arc;

use axum::{
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
};
use bardo_runner::progress::{Condition, Status};
use serde_json::{Value, json};

use crate::{listing::json_response, standing::noted_condition, worlds::Server};

/// It fails if there is any reason.
fn verdict(mut body: Value, reasons: &[Condition]) -> impl IntoResponse + use<> {
    body["status"] = json!(if reasons.is_empty() { "ok" } else { "failing" });
    let mut status = StatusCode::OK;
    if !reasons.is_empty() {
        (status, body["reasons"]) = (StatusCode::SERVICE_UNAVAILABLE, json!(reasons));
    }
    ([(header::CONNECTION, "close")], json_response(status, &body))
}

fn database_trouble(server: &Server) -> Option<Condition> {
    let trouble = server.fleet.get()?.catalog.trouble()?;
    Some(Condition { status: Status::StorageFailed, why: Some(trouble) })
}

/// A restart mends nothing that the other two report.
pub async fn liveness() -> impl IntoResponse {
    verdict(json!({}), &[])
}

/// A node serves the others' worlds too, so one of its own that fails is no reason to shun it.
pub async fn readiness(State(server): State<Arc<Server>>) -> impl IntoResponse {
    verdict(json!({}), database_trouble(&server).as_slice())
}

/// A mod's faults are no failure of the host.
pub async fn check(State(server): State<Arc<Server>>) -> impl IntoResponse {
    let mut worlds: Vec<_> = server.worlds().iter().map(|it| it.condition(server.stall)).collect();
    if let Some(fleet) = server.fleet.get() {
        let (survey, own_id) = (fleet.catalog.survey(), fleet.catalog.own_id());
        let own = survey.worlds.iter().filter(|world| world.owner == own_id);
        let why = Some("it cannot be opened; GET /v1/worlds says why".to_owned());
        let failed = own.map(noted_condition).filter(|noted| noted.status == Status::Failed);
        worlds.extend(failed.map(|noted| Condition { why: why.clone(), ..noted }));
    }
    let count = worlds.len();
    worlds.retain(|condition| condition.status != Status::Ok);
    let body = json!({ "worlds": count, "failing": worlds.len() });
    let mut reasons = Vec::from_iter(database_trouble(&server));
    for condition in worlds {
        if !reasons.contains(&condition) {
            reasons.push(condition);
        }
    }
    verdict(body, &reasons)
}
