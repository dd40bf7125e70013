//! Connections: how many there may be, and how long they may do nothing.

use std::{
    io::Write,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use axum::Router;
use hyper::{
    Request,
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    sync::{Notify, Semaphore},
    time::{sleep, timeout},
};

use crate::{
    problem::Problem,
    routes,
    seat::Seat,
    tls::Greeting,
    wire::{Stream, Wire},
    worlds::Server,
};

/// For a request's head, and so for a connection that is kept alive between requests.
const HEAD_TIMEOUT: Duration = Duration::from_secs(30);
/// From one request to the next. It ends a client that never reads its response.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(600);
const MAX_HEAD_BYTES: usize = 64 << 10;
/// Clients that wait for a stuck world can take every seat, just when its health is asked for. So a
/// few more connections get a moment to ask for that, and for nothing else.
const SPARE_SEATS: usize = 16;
const MONITORS: &[&str] = &["GET /healthz", "GET /livez", "GET /readyz", "GET /metrics"];
const SPARE_HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(2);
const SPARE_ASK_TIMEOUT: Duration = Duration::from_millis(500);
const SPARE_TIMEOUT: Duration = Duration::from_secs(10);

pub async fn accept(listener: TcpListener, server: &Arc<Server>) {
    let (router, spare_seats) = (routes::router(server), Arc::new(Semaphore::new(SPARE_SEATS)));
    loop {
        match listener.accept().await {
            Ok((stream, _)) => match server.connections.clone().try_acquire_owned() {
                Ok(seat) => {
                    tokio::spawn(serve_a_client(
                        stream,
                        seat.into(),
                        router.clone(),
                        server.clone(),
                    ));
                }
                Err(_) => match spare_seats.clone().try_acquire_owned() {
                    Ok(seat) => {
                        let (router, server) = (router.clone(), server.clone());
                        tokio::spawn(serve_a_monitor(stream, seat.into(), router, server));
                    }
                    Err(_) => turn_away(stream, server),
                },
            },
            Err(error) => {
                // Out of descriptors, most likely, which trying again at once would not mend.
                tracing::error!(%error, "cannot accept a connection; raise `ulimit -n`, or lower `--max-connections`");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn serve_a_client(socket: TcpStream, seat: Seat, router: Router, server: Arc<Server>) {
    if let Some(stream) = open(socket, &seat, &server).await {
        serve(Wire::new(stream, seat), true, router, server).await;
    }
}

async fn serve_a_monitor(socket: TcpStream, seat: Seat, router: Router, server: Arc<Server>) {
    let opening = timeout(SPARE_HANDSHAKE_TIMEOUT, open(socket, &seat, &server));
    let Ok(Some(stream)) = opening.await else { return };
    let mut stream = BufReader::new(stream);
    let _ = timeout(SPARE_ASK_TIMEOUT, stream.fill_buf()).await;
    if MONITORS.iter().any(|start| stream.buffer().starts_with(start.as_bytes())) {
        let wire = Wire::new(Box::new(stream), seat);
        let _ = timeout(SPARE_TIMEOUT, serve(wire, false, router, server)).await;
    } else {
        let refusal = too_many(&server);
        let saying =
            async { stream.write_all(refusal.as_bytes()).await.and(stream.shutdown().await) };
        let _ = timeout(SPARE_ASK_TIMEOUT, saying).await;
    }
}

/// The connection, past its handshake if it needs one.
async fn open(socket: TcpStream, seat: &Seat, server: &Server) -> Option<Stream> {
    let _ = socket.set_nodelay(true);
    let Some(tls) = &server.tls else { return Some(Box::new(socket)) };
    let greeting = tokio::select! {
        greeting = tls.greet(socket) => greeting?,
        () = server.stops() => return None,
    };
    match greeting {
        Greeting::Welcome(stream) => Some(stream),
        Greeting::Plain(socket) => {
            let problem = Problem::bad_request("this port speaks TLS; use https:// or wss://");
            let refusal = last_response("400 Bad Request", &problem);
            let _ = Wire::new(Box::new(socket), seat.clone()).write_all(refusal.as_bytes()).await;
            None
        }
    }
}

async fn serve(wire: Wire, keeps_alive: bool, router: Router, server: Arc<Server>) {
    let input_end = wire.input_end.clone();
    let (router, asked) = (TowerToHyperService::new(router), Notify::new());
    let service = service_fn(|mut request: Request<Incoming>| {
        asked.notify_one();
        request.extensions_mut().insert(input_end.clone());
        router.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIMEOUT)
        .half_close(true)
        .keep_alive(keeps_alive)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(wire), service)
        .with_upgrades();
    let (mut connection, mut is_draining) = (std::pin::pin!(connection), false);
    loop {
        tokio::select! {
            _ = &mut connection => return,
            () = asked.notified() => {}
            () = sleep(REQUEST_TIMEOUT) => return,
            () = server.stops(), if !is_draining => {
                is_draining = true;
                connection.as_mut().graceful_shutdown();
            }
        }
    }
}

/// Says why in one write that cannot wait, so that a flood of connections holds nothing. A client
/// of TLS could read nothing without a handshake.
fn turn_away(socket: TcpStream, server: &Server) {
    let refusal = too_many(server);
    if server.tls.is_none() {
        let _ = socket.into_std().and_then(|mut socket| socket.write_all(refusal.as_bytes()));
    }
}

fn too_many(server: &Server) -> String {
    server.refused_connections.fetch_add(1, Ordering::Relaxed);
    let most = server.max_connections;
    let message = format!("{most} connections are open; close one, or raise `--max-connections`");
    last_response("503 Service Unavailable", &Problem::busy(message))
}

fn last_response(status: &str, problem: &Problem) -> String {
    let body = problem.line() + "\n";
    format!(
        "HTTP/1.1 {status}\r\ncontent-type: application/json\r\n\
         content-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    )
}
