//! A command of the server's own to any world, wherever it runs. No token's limits apply to it.

use axum::{
    Extension,
    body::Body,
    http::{Request, StatusCode},
};
use bardo::{Command, internal::decode::brief};
use http_body_util::{BodyExt, Full};
use serde_json::{Value, json};

use crate::{
    access::Rights,
    in_world::InWorld,
    locate::{Whereabouts, lease_ends},
    peers::{FromNode, Undelivered},
    post,
    problem::Problem,
    proxy::send_to,
    scope::Scope,
    worlds::Server,
};

/// Why a command got no reply.
#[derive(Debug)]
pub enum Unanswered {
    /// It was never made, or has been deleted.
    NoSuchWorld(String),
    /// The command did not reach the world.
    NotRun(String),
    /// The command may have run.
    Unknown(String),
}

const STOPPED: &str = "the world has stopped";

impl Server {
    /// The reply, once its step is durable. It waits for no owner, and sends nothing twice.
    pub(crate) async fn ask(&self, world: &str, command: Command) -> Result<Value, Unanswered> {
        let whereabouts = self.locate(&Scope::default(), world).await.map_err(|problem| {
            match problem.status {
                // Its message names other worlds.
                StatusCode::NOT_FOUND => {
                    Unanswered::NoSuchWorld(format!("there is no world `{}`", brief(world, 64)))
                }
                _ => Unanswered::NotRun(problem.message),
            }
        })?;
        let (node, fleet) = match (whereabouts, self.fleet.get()) {
            (Whereabouts::Here(hosted), _) => {
                let reply = hosted.ask(command).await.map(|reply| json!(reply));
                return reply.ok_or_else(|| Unanswered::Unknown(STOPPED.into()));
            }
            (Whereabouts::At(node), Some(fleet)) => (node, fleet),
            _ => return Err(Unanswered::NotRun(format!("`{world}` is being opened"))),
        };
        let line = serde_json::to_vec(&command).map_err(|e| Unanswered::NotRun(e.to_string()))?;
        let request = Request::post(format!("/nodes/worlds/{world}")).body(Full::from(line));
        let request = request.map_err(|why| Unanswered::NotRun(why.to_string()))?;
        let access = (Rights::Game, Scope::default());
        let response = send_to(fleet, &node, &access, request).await.map_err(|why| match why {
            Undelivered::Unsent(why) => Unanswered::NotRun(why),
            Undelivered::Unanswered(why) => Unanswered::Unknown(why),
        })?;
        let status = response.status();
        let body = tokio::select! {
            body = response.into_body().collect() => body.ok().map(|body| body.to_bytes()),
            () = lease_ends(fleet, node.id) => None,
        };
        let reply = body.and_then(|body| serde_json::from_slice::<Value>(&body).ok());
        let reply = reply.ok_or_else(|| Unanswered::Unknown("the reply was lost".into()))?;
        let why = || reply["message"].as_str().unwrap_or_default().to_owned();
        match status {
            StatusCode::OK => Ok(reply),
            StatusCode::INTERNAL_SERVER_ERROR => Err(Unanswered::Unknown(why())),
            _ => Err(Unanswered::NotRun(why())),
        }
    }
}

/// The owner's side. Only a command that may have run gets 500.
pub async fn answer_node(
    from: Option<Extension<FromNode>>,
    InWorld(world): InWorld,
    body: Body,
) -> Result<String, Problem> {
    if from.is_none() {
        let message = "this path is for nodes; use POST /v1/worlds/NAME/commands";
        return Err(Problem::new(StatusCode::FORBIDDEN, "denied", message));
    }
    let command = Command::parse(&post::read(body).await?);
    let command = command.map_err(|bad| Problem::bad_request(bad.refusal.message))?;
    let reply = world.ask(command).await.map(|reply| json!(reply).to_string());
    reply.ok_or_else(|| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "busy", STOPPED))
}
