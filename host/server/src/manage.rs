//! The routes that make, change, close, open and delete a world. Each answers once that is done.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use axum::{
    body::Body,
    extract::{FromRequestParts, RawQuery},
    http::{StatusCode, request::Parts},
    response::Response,
};
use bardo_postgres::{Definition, Deletion, Existing, Put, WorldInfo, check_world_name};
use bardo_runner::progress::{Condition, Status};
use serde_json::json;
use tokio::{task::spawn_blocking, time::sleep};

use crate::{
    access::Rights,
    catalog::Catalog,
    draft::{Draft, Particulars, run_alike},
    fleet::Fleet,
    in_world::WorldName,
    listing::json_response,
    post,
    problem::Problem,
    scope::Scope,
    standing::{HAS_DEPARTURES, noted_condition},
    worlds::Server,
};

const LOOK_EVERY: Duration = Duration::from_millis(40);
/// Past this, the change stands, and the answer is 202.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// A world that the caller may change.
pub struct Managed {
    server: Arc<Server>,
    fleet: Arc<Fleet>,
    name: String,
}

impl FromRequestParts<Arc<Server>> for Managed {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Self, Problem> {
        let Ok(WorldName(name)) = WorldName::from_request_parts(parts, server).await;
        let (Some(Rights::Game), Some(scope)) =
            (parts.extensions.get::<Rights>(), parts.extensions.get::<Scope>())
        else {
            let message = "only the game's token makes, closes and deletes worlds";
            return Err(Problem::new(StatusCode::FORBIDDEN, "denied", message));
        };
        scope.require_whole("to make, close or delete a world")?;
        check_world_name(&name).map_err(|why| Problem::bad_request(why.to_string()))?;
        let conflict = |why| Problem::new(StatusCode::CONFLICT, "denied", why);
        match server.fleet.get() {
            None => Err(conflict("worlds come and go only under `bardo serve`".into())),
            Some(fleet) if fleet.fixed.contains(&name) => Err(conflict(format!(
                "`{name}` comes from the command line; change that and restart, or use another name"
            ))),
            Some(fleet) => Ok(Self { server: server.clone(), fleet: fleet.clone(), name }),
        }
    }
}

pub async fn put_world(world: Managed, body: Body) -> Result<Response, Problem> {
    let text = String::from_utf8(post::read(body).await?)
        .map_err(|_| Problem::bad_request("the config is not UTF-8; save it as UTF-8"))?;
    let draft = world.draft(text).await?;
    let (put, before) = world.call(move |catalog, name| define(catalog, name, &draft)).await?;
    let (status, change) = match put {
        Put::Created => (StatusCode::CREATED, "created"),
        Put::Changed => (StatusCode::OK, "changed"),
        Put::Unchanged => (StatusCode::OK, "unchanged"),
    };
    tracing::info!(world = world.name, change, "a config was put");
    match (world.opens(status, change).await, before) {
        (Err(problem), Some(before)) if problem.status == StatusCode::UNPROCESSABLE_ENTITY => {
            world
                .call(move |catalog, name| catalog.put_world(name, &before, Existing::Replace))
                .await?;
            tracing::warn!(world = world.name, "it did not open, so it has its old config again");
            let _ = world.opens(status, change).await;
            let message = format!("{}; it has its old config again", problem.message);
            Err(Problem::new(problem.status, "load-failed", message))
        }
        (answer, _) => answer,
    }
}

/// Also returns the definition that this one has replaced.
fn define(catalog: &dyn Catalog, name: &str, draft: &Draft) -> Result<(Put, Option<Definition>)> {
    let before = catalog.definition(name)?;
    let from_start = before.as_ref().and_then(|it| Particulars::of(it).ok()?.from_start);
    let new = draft.definition(from_start)?;
    draft.store_mods(catalog)?;
    let (definition, replaced) = match before {
        Some(before) if run_alike(&before, &new) => (before, None),
        before => (new, before),
    };
    Ok((catalog.put_world(name, &definition, Existing::Replace)?, replaced))
}

pub async fn open_world(world: Managed) -> Result<Response, Problem> {
    if world.call(|catalog, name| catalog.open_world(name)).await? {
        return world.opens(StatusCode::OK, "opened").await;
    }
    world.reaches(|_| true).await?;
    let message = format!("`{}` has no config; put one, which opens it", world.name);
    Err(Problem::new(StatusCode::CONFLICT, "invalid-request", message))
}

pub async fn close_world(world: Managed) -> Result<Response, Problem> {
    let status = if world.closes().await? { StatusCode::OK } else { StatusCode::ACCEPTED };
    Ok(json_response(status, &json!({ "name": world.name, "status": Status::Closed })))
}

pub async fn delete_world(world: Managed, RawQuery(query): RawQuery) -> Result<Response, Problem> {
    let is_forced = match query.as_deref() {
        None | Some("" | "force=false") => false,
        Some("force=true") => true,
        Some(_) => return Err(Problem::bad_request("the only query here is `?force=true`")),
    };
    let was_open =
        world.fleet.fresh_survey().await?.world(&world.name).is_some_and(|it| it.is_open);
    world.closes().await?;
    let survey = world.fleet.catalog.survey();
    let note = survey.world(&world.name).and_then(|closed| closed.note.as_deref());
    if note == Some(HAS_DEPARTURES) && !is_forced {
        if was_open {
            world.call(|catalog, name| catalog.open_world(name)).await?;
        }
        let message = "players are on their way from it to other worlds, and would be lost; \
                       leave it open until they have arrived, or add `?force=true`";
        return Err(Problem::new(StatusCode::CONFLICT, "in-transit", message));
    }
    if matches!(world.call(|catalog, name| catalog.delete_world(name)).await?, Deletion::InUse) {
        return Err(Problem::busy(format!("`{}` has not closed yet; try again", world.name)));
    }
    tracing::info!(world = world.name, "deleted");
    // So that this node lists it no more.
    let _ = world.fleet.fresh_survey().await;
    Ok(json_response(StatusCode::OK, &json!({ "name": world.name, "status": "deleted" })))
}

impl Managed {
    async fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(&dyn Catalog, &str) -> Result<T> + Send + 'static,
    ) -> Result<T, Problem> {
        let name = self.name.clone();
        self.fleet.consult(move |catalog| call(catalog, &name)).await
    }

    async fn draft(&self, text: String) -> Result<Draft, Problem> {
        let _turn = self.fleet.drafting.acquire().await;
        let (fleet, name) = (self.fleet.clone(), self.name.clone());
        let drafted = spawn_blocking(move || {
            fleet.check_new_name(&name)?;
            let draft = (fleet.drafter)(&name, &text)?;
            draft.try_out().map(|()| draft)
        });
        let draft = drafted.await.unwrap_or_else(|panic| Err(panic.into()));
        draft.map_err(|error| Problem::bad_request(format!("{error:#}")))
    }

    /// Its condition once `is_done`, or None if that takes too long.
    async fn reaches(&self, is_done: fn(&WorldInfo) -> bool) -> Result<Option<Condition>, Problem> {
        let began = Instant::now();
        while began.elapsed() < LONGEST_WAIT && !self.server.is_stopping() {
            let survey = self.fleet.fresh_survey().await?;
            match survey.world(&self.name) {
                None => return Err(self.server.unknown_world(&Scope::default(), &self.name)),
                Some(world) if is_done(world) => return Ok(Some(noted_condition(world))),
                Some(_) => sleep(LOOK_EVERY).await,
            }
        }
        Ok(None)
    }

    async fn opens(&self, status: StatusCode, change: &str) -> Result<Response, Problem> {
        let name = &self.name;
        let is_settled = |world: &WorldInfo| noted_condition(world).status != Status::Opening;
        let (status, state) = match self.reaches(is_settled).await? {
            Some(Condition { status: Status::Failed, why }) => {
                let message = format!("`{name}` cannot be opened: {}", why.unwrap_or_default());
                return Err(Problem::new(StatusCode::UNPROCESSABLE_ENTITY, "load-failed", message));
            }
            Some(condition) => (status, condition.status),
            None => (StatusCode::ACCEPTED, Status::Opening),
        };
        Ok(json_response(status, &json!({ "name": name, "status": state, "change": change })))
    }

    /// Whether its owner has stored everything and let go.
    async fn closes(&self) -> Result<bool, Problem> {
        self.call(|catalog, name| catalog.close_world(name)).await?;
        match self.reaches(|world| world.owner.is_none() || world.is_open).await? {
            Some(Condition { status: Status::Closed, .. }) => Ok(true),
            Some(_) => Err(Problem::busy(format!("`{}` was opened again meanwhile", self.name))),
            None => Ok(false),
        }
    }
}
