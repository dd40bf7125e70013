//! A command of the server's own to any world, wherever it runs. No token's limits apply to it.

use axum::{
    Extension,
    body::Body,
    http::{Request, StatusCode},
};
use bardo::{Answer, Command, Refusal, Unanswered, internal::decode::brief};
use http_body_util::{BodyExt, Full};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    access::Rights,
    hosted::Hosted,
    in_world::InWorld,
    locate::{Whereabouts, lease_ends},
    peers::{FromNode, Undelivered},
    post,
    problem::Problem,
    proxy::send_to,
    scope::Scope,
    worlds::Server,
};

/// What is known of a command that got no reply, and the cause for the log.
pub struct NoReply(pub Unanswered, pub String);

/// A world's answer or its refusal, if either came.
pub type Outcome = Result<Result<Answer, Refusal>, NoReply>;

const STOPPED: &str = "the world has stopped";

fn not_run(why: impl ToString) -> NoReply {
    NoReply(Unanswered::NotRun, why.to_string())
}

pub fn may_have_run(why: impl ToString) -> NoReply {
    NoReply(Unanswered::Unknown, why.to_string())
}

pub async fn ask_here(world: &Hosted, command: Command) -> Outcome {
    world.ask(command).await.map(|reply| reply.result).ok_or_else(|| may_have_run(STOPPED))
}

impl Server {
    /// The reply, once its step is durable. It waits for no owner, and sends nothing twice.
    pub(crate) async fn ask(&self, world: &str, command: Command) -> Outcome {
        let whereabouts = self.locate(&Scope::default(), world).await.map_err(|problem| {
            match problem.status {
                // Its message names other worlds.
                StatusCode::NOT_FOUND => {
                    let why = format!("there is no world `{}`", brief(world, 64));
                    NoReply(Unanswered::NoSuchWorld, why)
                }
                _ => not_run(problem.message),
            }
        })?;
        let (node, fleet) = match (whereabouts, self.fleet.get()) {
            (Whereabouts::Here(hosted), _) => return ask_here(&hosted, command).await,
            (Whereabouts::At(node), Some(fleet)) => (node, fleet),
            _ => return Err(not_run(format!("`{world}` is being opened"))),
        };
        let line = serde_json::to_vec(&command).map_err(not_run)?;
        let request = Request::post(format!("/nodes/worlds/{world}")).body(Full::from(line));
        let request = request.map_err(not_run)?;
        let access = (Rights::Game, Scope::default());
        let response = send_to(fleet, &node, &access, request).await.map_err(|why| match why {
            Undelivered::Unsent(why) => not_run(why),
            Undelivered::Unanswered(why) => may_have_run(why),
        })?;
        let status = response.status();
        let body = tokio::select! {
            body = response.into_body().collect() => body.ok().map(|body| body.to_bytes()),
            () = lease_ends(fleet, node.id) => None,
        };
        let reply = body.and_then(|body| serde_json::from_slice::<Value>(&body).ok());
        let reply = reply.ok_or_else(|| may_have_run("the reply was lost"))?;
        let why = reply["message"].as_str().unwrap_or_default();
        let result = match status {
            StatusCode::OK if reply["ok"] == true => Answer::deserialize(&reply).map(Ok),
            StatusCode::OK => Refusal::deserialize(&reply).map(Err),
            StatusCode::INTERNAL_SERVER_ERROR => return Err(may_have_run(why)),
            _ => return Err(not_run(why)),
        };
        result.map_err(|error| may_have_run(format!("its reply cannot be read: {error}")))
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
