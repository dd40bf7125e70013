//! From a request's path to its world.

use std::sync::Arc;

use axum::{
    extract::{FromRequestParts, Path},
    http::request::Parts,
};

use crate::{hosted::Hosted, problem::Problem, scope::Scope, worlds::Server};

/// The world that a path names.
pub struct InWorld(pub Arc<Hosted>);

impl FromRequestParts<Arc<Server>> for InWorld {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Self, Problem> {
        let name = Path::<String>::from_request_parts(parts, server).await;
        let name = name.map_or(char::REPLACEMENT_CHARACTER.into(), |Path(name)| name);
        let scope = parts.extensions.get::<Scope>().cloned().unwrap_or_default();
        server.world_in(&scope, &name).map(Self)
    }
}
