//! The routes that list the worlds and the nodes. Neither waits for a world or for the database.

use std::sync::Arc;

use axum::{
    Extension,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{in_world::WorldName, problem::Problem, scope::Scope, worlds::Server};

pub fn json_response(status: StatusCode, body: &Value) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], format!("{body}\n")).into_response()
}

pub async fn list_worlds(
    State(server): State<Arc<Server>>,
    Extension(scope): Extension<Scope>,
) -> Response {
    json_response(StatusCode::OK, &json!({ "worlds": server.standings(&scope) }))
}

pub async fn show_world(
    State(server): State<Arc<Server>>,
    Extension(scope): Extension<Scope>,
    WorldName(name): WorldName,
) -> Result<Response, Problem> {
    let standing = server.standings(&scope).into_iter().find(|standing| standing.name == name);
    let standing = standing.ok_or_else(|| server.unknown_world(&scope, &name))?;
    Ok(json_response(StatusCode::OK, &json!(standing)))
}

pub async fn list_nodes(
    State(server): State<Arc<Server>>,
    Extension(scope): Extension<Scope>,
) -> Result<Response, Problem> {
    scope.require_whole("to list the nodes")?;
    Ok(json_response(StatusCode::OK, &json!({ "nodes": members(&server) })))
}

/// A node that has a lease.
#[derive(Serialize)]
pub struct Member {
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub url: String,
    /// False while it starts, and while it stops.
    accepting: bool,
    is_self: bool,
    pub worlds: Vec<String>,
}

pub fn members(server: &Server) -> Vec<Member> {
    let Some(fleet) = server.fleet.get() else { return Vec::new() };
    let (survey, own_id) = (fleet.catalog.survey(), fleet.catalog.own_id());
    let members = survey.nodes.iter().map(|node| {
        let owned = survey.worlds.iter().filter(|world| world.owner == Some(node.id));
        Member {
            id: node.id.to_string(),
            name: node.name.clone(),
            url: node.url.clone(),
            accepting: node.is_accepting,
            is_self: own_id == Some(node.id),
            worlds: owned.map(|world| world.name.clone()).collect(),
        }
    });
    members.collect()
}
