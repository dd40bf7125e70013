//! From a request's path to its world.

use std::{convert::Infallible, sync::Arc};

use axum::{
    extract::{FromRequestParts, Path},
    http::request::Parts,
};

use crate::{hosted::Hosted, problem::Problem};

/// The name in a path, which may be that of no world.
pub struct WorldName(pub String);

impl<S: Send + Sync> FromRequestParts<S> for WorldName {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Infallible> {
        let name = Path::<String>::from_request_parts(parts, state).await;
        Ok(Self(name.map_or(char::REPLACEMENT_CHARACTER.into(), |Path(name)| name)))
    }
}

/// The world that a path names, once it has been found to run here.
#[derive(Clone)]
pub struct InWorld(pub Arc<Hosted>);

impl<S: Send + Sync> FromRequestParts<S> for InWorld {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        parts.extensions.remove().ok_or_else(|| Problem::bad_request("this path names no world"))
    }
}
