//! Where a world is just now.

use std::{sync::Arc, time::Duration};

use axum::http::StatusCode;
use bardo::internal::decode;
use bardo_postgres::{NodeInfo, check_world_name};
use bardo_runner::progress::{Condition, Status};
use tokio::time::sleep;

use crate::{
    fleet::Fleet, hosted::Hosted, problem::Problem, scope::Scope, standing::noted_condition,
    worlds::Server,
};

const LOOK_EVERY: Duration = Duration::from_millis(100);

pub enum Whereabouts {
    Here(Arc<Hosted>),
    At(NodeInfo),
    /// It has no owner, or is being opened here.
    OnItsWay,
}

impl Server {
    /// Says that there is no such world only after asking the catalog afresh.
    pub(crate) async fn locate(&self, scope: &Scope, name: &str) -> Result<Whereabouts, Problem> {
        let Some(fleet) = self.fleet.get().filter(|fleet| !fleet.fixed.contains(name)) else {
            return self.world_in(scope, name).map(Whereabouts::Here);
        };
        let own_id = fleet.catalog.own_id();
        if let Some(world) = self.running(name).filter(|_| own_id.is_some()) {
            return Ok(Whereabouts::Here(world));
        }
        let mut survey = fleet.catalog.survey();
        let seems_shut = survey.world(name).is_none_or(|world| {
            matches!(noted_condition(world).status, Status::Closed | Status::Failed)
        });
        if seems_shut && check_world_name(name).is_ok() {
            survey = fleet.fresh_survey().await?;
        }
        let world = survey.world(name).ok_or_else(|| self.unknown_world(scope, name))?;
        match noted_condition(world) {
            Condition { status: Status::Closed, .. } => {
                let message =
                    format!("`{name}` is closed; open it with POST /v1/worlds/{name}/open");
                return Err(Problem::new(StatusCode::CONFLICT, "world-closed", message));
            }
            Condition { status: Status::Failed, why: Some(why) } => {
                return Err(Problem::busy(format!("`{name}` cannot be opened: {why}")));
            }
            _ => {}
        }
        match (survey.owner(name).filter(|node| Some(node.id) != own_id), fleet.catalog.trouble()) {
            (Some(node), _) => Ok(Whereabouts::At(node.clone())),
            (None, Some(trouble)) => Err(Problem::busy(trouble)),
            (None, None) => Ok(Whereabouts::OnItsWay),
        }
    }

    pub(crate) fn unknown_world(&self, scope: &Scope, name: &str) -> Problem {
        let standings = self.standings(scope);
        let known: Vec<_> = standings.iter().map(|standing| standing.name.as_str()).collect();
        Problem::new(StatusCode::NOT_FOUND, "unknown-world", decode::unknown("world", name, &known))
    }
}

/// Ends when a node's lease has. A node that hangs closes no connection, so nothing else shows it.
pub async fn lease_ends(fleet: &Fleet, node: i64) {
    while fleet.catalog.survey().nodes.iter().any(|live| live.id == node) {
        sleep(LOOK_EVERY).await;
    }
    // For the last words of one that stopped in order.
    sleep(2 * LOOK_EVERY).await;
}
