//! The JSON Lines protocol over plain HTTP, for engines that have nothing else.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    Extension,
    body::{Body, HttpBody},
    extract::{Query, State, rejection::QueryRejection, ws::Utf8Bytes},
    http::header,
    response::{IntoResponse, Response},
};
use bardo::{Command, Json, command::Hello, internal::decode::brief};
use bardo_runner::{line::Line, swaps::is_swap};
use futures_util::{StreamExt, future::ready, stream};
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use crate::{
    access::Rights,
    client::{self, Client, Inbox, MAX_MESSAGE_BYTES, Output, Transport},
    hosted::Hosted,
    in_world::InWorld,
    problem::Problem,
    repeat::{Lost, Page},
    scope::Scope,
    seat::StaffSeat,
    worlds::Server,
};

const BODY_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_WAIT_MS: u64 = 60_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// As if the body began with a `hello`: the response has every event after this `seq`.
    since: Option<u64>,
    /// If there is no such event yet, wait this long for one.
    #[serde(default)]
    wait_ms: u64,
}

pub async fn commands(
    State(server): State<Arc<Server>>,
    InWorld(world): InWorld,
    Extension(rights): Extension<Rights>,
    Extension(scope): Extension<Scope>,
    Extension(seat): Extension<StaffSeat>,
    options: Result<Query<Options>, QueryRejection>,
    body: Body,
) -> Result<Response, Problem> {
    let Query(Options { since, wait_ms }) = options.map_err(|why| {
        let why = brief(&why.body_text(), 200);
        Problem::bad_request(format!("{why}; use whole numbers, as in ?since=0&wait_ms=1000"))
    })?;
    if wait_ms > MAX_WAIT_MS || (wait_ms > 0 && since.is_none()) {
        let message = format!("`wait_ms` needs `since`, and is at most {MAX_WAIT_MS}");
        return Err(Problem::bad_request(message));
    }
    let mut lines = client::parse(&read(body).await?)?;
    if let Some(since) = since {
        let mut hello = Command::from(Hello::new().since(since));
        hello.id = Json::try_from(json!("hello")).ok();
        lines.insert(0, (Ok(hello), 0));
    }
    if lines.is_empty() {
        let message = r#"the body is empty; send commands, such as {"op": "hello"}, or ?since=N"#;
        return Err(Problem::bad_request(message));
    }

    let transport = Transport::Request { follows: since.is_some() };
    let (client, mut inbox) = Client::new(rights, scope, transport, server.max_backlog_bytes);
    let mut response = Collected { most_bytes: server.max_backlog_bytes, ..Collected::default() };
    let replies = lines.len();
    let sending = async {
        send(lines, &client, &world).await;
        std::future::pending().await
    };
    tokio::select! {
        () = response.collect(&mut inbox, |so_far| so_far.replies == replies) => {}
        () = sending => {}
    }
    if response.events == 0 && wait_ms > 0 {
        let has_a_whole_step = |so_far: &Collected| so_far.events > 0 && !so_far.is_within_a_step;
        let a_step = response.collect(&mut inbox, has_a_whole_step);
        tokio::select! {
            _ = timeout(Duration::from_millis(wait_ms), a_step) => {}
            () = world.stops() => {}
        }
    }
    let body = response.into_body(world, seat);
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response())
}

pub async fn read(body: Body) -> Result<Vec<u8>, Problem> {
    let is_too_long = body.size_hint().lower() > MAX_MESSAGE_BYTES as u64;
    let (mut chunks, mut whole) = (body.into_data_stream(), Vec::new());
    let reading = async {
        while !is_too_long && whole.len() <= MAX_MESSAGE_BYTES {
            match chunks.next().await {
                Some(Ok(chunk)) => whole.extend(chunk),
                Some(Err(error)) => return Err(format!("the body is broken ({error})")),
                None => return Ok(true),
            }
        }
        Ok(false)
    };
    let fits = (timeout(BODY_TIMEOUT, reading).await)
        .unwrap_or_else(|_| Err(format!("the body took over {BODY_TIMEOUT:?}")))
        .map_err(|why| Problem::bad_request(format!("{why}; check `Content-Length`")))?;
    if fits { Ok(whole) } else { Err(client::too_large()) }
}

/// In order: unlike on a link that stays open, nothing overtakes a mod that is compiling.
async fn send(lines: Vec<(Line, usize)>, client: &Arc<Client>, world: &Hosted) {
    for (line, bytes) in lines {
        let must_wait = line.as_ref().is_ok_and(is_swap);
        world.send(client, line, bytes).await;
        if must_wait {
            client.is_answered().await;
        }
    }
}

#[derive(Default)]
struct Collected {
    lines: Vec<Utf8Bytes>,
    /// What a `hello` repeats, and how many of the lines come before it.
    missed: Option<(Page, usize)>,
    replies: usize,
    events: usize,
    bytes: usize,
    most_bytes: usize,
    is_cut: bool,
    is_within_a_step: bool,
}

impl Collected {
    async fn collect(&mut self, inbox: &mut Inbox, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) && !self.is_cut {
            let Some(output) = inbox.next().await else { break };
            let repeats_again = self.missed.is_some() && matches!(output, Output::Missed(_));
            self.is_cut = self.bytes > self.most_bytes || repeats_again;
            if !self.is_cut {
                self.add(output);
            }
        }
    }

    fn add(&mut self, output: Output) {
        self.bytes += output.bytes();
        match output {
            // Its place in the window is free from here on.
            Output::Reply(line, _) => {
                self.replies += 1;
                self.lines.push(line);
            }
            Output::Event { line, is_last } => {
                self.is_within_a_step = !is_last;
                self.events += 1;
                self.lines.push(line);
            }
            Output::Missed(page) => {
                self.events += page.lines.len().max(1);
                self.missed = Some((page, self.lines.len()));
            }
        }
    }

    /// A response that repeats more than a page is sent in chunks, and never held whole.
    fn into_body(mut self, world: Arc<Hosted>, seat: StaffSeat) -> Body {
        self.lines.extend(self.is_cut.then(cut_short));
        match self.missed {
            Some((page, at)) if page.rest.is_some() => {
                let after = stream::iter(self.lines.split_off(at)).map(Ok);
                let lines =
                    stream::iter(self.lines).map(Ok).chain(page.all_lines(world)).chain(after);
                // Nothing may follow a gap.
                return Body::from_stream(lines.scan(false, move |has_ended, line| {
                    let _held_until_sent = &seat;
                    let goes_on = !std::mem::replace(has_ended, line.is_err());
                    let line = line.unwrap_or_else(|Lost| cut_short());
                    ready(goes_on.then(|| Ok::<_, Infallible>(format!("{line}\n"))))
                }));
            }
            Some((page, at)) => drop(self.lines.splice(at..at, page.lines)),
            None => {}
        }
        self.lines.iter().flat_map(|line| [line.as_str(), "\n"]).collect::<String>().into()
    }
}

fn cut_short() -> Utf8Bytes {
    let message = "the response is cut short; go on with `since`, and send each command that has \
                   no reply again under its key";
    Problem::too_large(message).line().into()
}
