//! The JSON Lines protocol over a WebSocket: one event or reply to a message.

use std::{
    error::Error,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use axum::{
    Extension,
    extract::{
        State, WebSocketUpgrade,
        ws::{CloseFrame, Message, WebSocket, close_code, rejection::WebSocketUpgradeRejection},
    },
    http::header,
    response::{IntoResponse, Response},
};
use bardo::{BadCommand, Code, Refusal, internal::decode::brief};
use futures_util::{
    SinkExt, StreamExt,
    stream::{SplitSink, SplitStream},
};
use tokio::time::timeout;

use crate::{
    access::Rights,
    client::{self, Client, Inbox, MAX_MESSAGE_BYTES, Output, Transport},
    hosted::Hosted,
    in_world::InWorld,
    problem::Problem,
    repeat::Lost,
    scope::Scope,
    seat::StaffSeat,
    wire::InputEnd,
    worlds::Server,
};

/// A quiet link is pinged, which keeps proxies from closing it and shows up a peer that has gone.
const PING_AFTER: Duration = Duration::from_secs(20);
/// A client that takes nothing for this long is too slow, however little waits.
const WRITE_TIMEOUT: Duration = Duration::from_secs(60);
/// For the peer's answer to a close frame.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

type Sink = SplitSink<WebSocket, Message>;

/// Why a link ends.
enum End {
    Gone,
    /// The client has closed its sending half.
    Finished,
    Stopping,
    TooSlow,
    TooLarge,
    BadFrame,
    BadText,
}

pub async fn upgrade(
    State(server): State<Arc<Server>>,
    InWorld(world): InWorld,
    Extension(rights): Extension<Rights>,
    Extension(scope): Extension<Scope>,
    seat: Extension<StaffSeat>,
    Extension(input_end): Extension<Arc<InputEnd>>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    let upgrade = match upgrade {
        Ok(upgrade) => upgrade,
        Err(why) => {
            let problem =
                Problem::bad_request(format!("{why}; open this path with a WebSocket client"));
            // RFC 6455, 4.4: the refusal of a version names those that the server speaks.
            return ([(header::SEC_WEBSOCKET_VERSION, "13")], problem).into_response();
        }
    };
    input_end.withhold();
    let upgrade = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    upgrade.read_buffer_size(4 << 10).on_upgrade(async move |socket| {
        serve(socket, &server, &world, rights, scope, &input_end).await;
        drop(seat);
    })
}

async fn serve(
    socket: WebSocket,
    server: &Server,
    world: &Arc<Hosted>,
    rights: Rights,
    scope: Scope,
    input_end: &InputEnd,
) {
    let (client, mut inbox) =
        Client::new(rights, scope, Transport::Socket, server.max_backlog_bytes);
    let ((mut sink, mut stream), backlog) = (socket.split(), inbox.backlog.clone());
    let end = {
        let mut writing = std::pin::pin!(async {
            tokio::select! {
                written = write(&mut sink, &mut inbox, world) => written,
                () = backlog.overflows() => Err(End::TooSlow),
            }
        });
        let reading = async {
            let client = client;
            tokio::select! {
                end = read(&mut stream, input_end, &client, world) => end,
                () = world.stops() => End::Stopping,
            }
        };
        // When reading ends first, whatever was read still gets its reply.
        tokio::select! {
            end = reading => match end {
                End::Gone => End::Gone,
                end => writing.await.err().unwrap_or(end),
            },
            written = &mut writing => written.err().unwrap_or(End::Gone),
        }
    };
    drop(inbox);
    let (code, reason) = match end {
        End::Gone => return drop(timeout(CLOSE_TIMEOUT, sink.close()).await),
        End::Finished => (close_code::NORMAL, "every command has its reply"),
        End::Stopping => (close_code::AWAY, "the world is stopping; reconnect with `since`"),
        End::TooLarge => (close_code::SIZE, "the message is too large; send less at once"),
        End::BadFrame => (close_code::PROTOCOL, "a bad frame; reconnect with `since`"),
        End::BadText => (close_code::INVALID, "text that is not UTF-8; reconnect with `since`"),
        End::TooSlow => {
            server.dropped_readers.fetch_add(1, Ordering::Relaxed);
            tracing::warn!(world = world.name, "dropped a client that reads too slowly");
            (close_code::AGAIN, "you read too slowly; reconnect with `since`")
        }
    };
    let close = async {
        let frame = Message::Close(Some(CloseFrame { code, reason: reason.into() }));
        if sink.send(frame).await.is_ok() && !matches!(end, End::Finished) {
            while let Some(Ok(_)) = stream.next().await {}
        }
    };
    let _ = timeout(CLOSE_TIMEOUT, close).await;
}

async fn read(
    stream: &mut SplitStream<WebSocket>,
    input_end: &InputEnd,
    client: &Arc<Client>,
    world: &Hosted,
) -> End {
    let refuse = async |code, message: String| {
        world.send(client, Err(BadCommand::new(None, Refusal::new(code, message))), 0).await;
    };
    loop {
        let next = tokio::select! {
            biased;
            next = stream.next() => next,
            () = input_end.is_reached() => return End::Finished,
        };
        let message = match next {
            Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => message.into_data(),
            Some(Ok(Message::Ping(_) | Message::Pong(_))) => continue,
            Some(Ok(Message::Close(_))) | None => return End::Gone,
            Some(Err(error)) => match error.source().and_then(|source| source.downcast_ref()) {
                Some(tungstenite::Error::Io(_)) => return End::Gone,
                Some(tungstenite::Error::Capacity(_)) => {
                    refuse(Code::OverLimit, client::too_large().message).await;
                    return End::TooLarge;
                }
                cause => {
                    let is_text = matches!(cause, Some(tungstenite::Error::Utf8(_)));
                    let why = brief(&error.to_string(), 200);
                    let message = format!("a bad frame ({why}); send UTF-8 text, by RFC 6455");
                    refuse(Code::InvalidJson, message).await;
                    return if is_text { End::BadText } else { End::BadFrame };
                }
            },
        };
        match client::parse(&message) {
            Ok(lines) => {
                for (line, bytes) in lines {
                    world.send(client, line, bytes).await;
                }
            }
            Err(problem) => refuse(Code::OverLimit, problem.message).await,
        }
    }
}

/// Until the inbox ends.
async fn write(sink: &mut Sink, inbox: &mut Inbox, world: &Arc<Hosted>) -> Result<(), End> {
    loop {
        match timeout(PING_AFTER, inbox.next()).await {
            Ok(Some(Output::Missed(page))) => {
                let mut lines = std::pin::pin!(page.all_lines(world.clone()));
                while let Some(line) = lines.next().await {
                    let line = line.map_err(|Lost| match world.is_stopping() {
                        true => End::Stopping,
                        false => End::TooSlow,
                    })?;
                    in_time(sink.feed(Message::Text(line))).await?;
                }
            }
            Ok(Some(Output::Event { ref line, .. } | Output::Reply(ref line, _))) => {
                in_time(sink.feed(Message::Text(line.clone()))).await?;
            }
            Ok(None) => return Ok(()),
            Err(_) => in_time(sink.feed(Message::Ping(Default::default()))).await?,
        }
        if inbox.is_empty() {
            in_time(sink.flush()).await?;
        }
    }
}

async fn in_time(write: impl Future<Output = Result<(), axum::Error>>) -> Result<(), End> {
    timeout(WRITE_TIMEOUT, write).await.or(Err(End::TooSlow))?.or(Err(End::Gone))
}
