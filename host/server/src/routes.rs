//! Every path that the server answers, and the check that stands before them.

use std::sync::{Arc, atomic::Ordering};

use axum::{
    Router,
    extract::{RawPathParams, Request, State, rejection::RawPathParamsRejection},
    http::{HeaderValue, StatusCode, header},
    middleware::{self, Next},
    response::Response,
    routing::{get, post},
};

use crate::{
    access::Rights,
    ask, console, health, listing, manage, metrics,
    peers::FromNode,
    problem::Problem,
    proxy,
    seat::{Seat, StaffSeat},
    socket,
    worlds::Server,
};

const ROUTES: &str = "use GET /v1/worlds, GET /v1/worlds/NAME/ws, POST /v1/worlds/NAME/commands, \
                      PUT or DELETE /v1/worlds/NAME, POST /v1/worlds/NAME/close or /open, \
                      GET /v1/nodes, GET /metrics or GET /healthz";

/// The console runs its own files and nothing else, whatever text gets into it.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

pub fn router(server: &Arc<Server>) -> Router {
    let no_route = async || {
        Problem::new(StatusCode::NOT_FOUND, "invalid-request", format!("no such path; {ROUTES}"))
    };
    let wrong_method = async || {
        let message = format!("not with this method; {ROUTES}");
        Problem::new(StatusCode::METHOD_NOT_ALLOWED, "invalid-request", message)
    };
    let world = get(listing::show_world).put(manage::put_world).delete(manage::delete_world);
    Router::new()
        .route("/v1/worlds/{world}/ws", get(socket::upgrade))
        .route("/v1/worlds/{world}/commands", post(crate::post::commands))
        .route("/nodes/worlds/{world}", post(ask::answer_node))
        .merge(console::world_routes())
        // Those are answered by the world's owner, and the rest by any node.
        .route_layer(middleware::from_fn_with_state(server.clone(), proxy::to_world))
        .route("/v1/worlds", get(listing::list_worlds))
        .route("/v1/worlds/{world}", world)
        .route("/v1/worlds/{world}/open", post(manage::open_world))
        .route("/v1/worlds/{world}/close", post(manage::close_world))
        .route("/v1/nodes", get(listing::list_nodes))
        .route("/metrics", get(metrics::scrape))
        .merge(console::data_routes())
        .route_layer(middleware::from_fn_with_state(server.clone(), guard))
        // These tell nothing of any world, so they need no token.
        .route("/healthz", get(health::check))
        .route("/livez", get(health::liveness))
        .route("/readyz", get(health::readiness))
        .merge(console::page_routes())
        .fallback(no_route)
        .method_not_allowed_fallback(wrong_method)
        .layer(middleware::map_response(harden))
        .with_state(server.clone())
}

async fn guard(
    State(server): State<Arc<Server>>,
    path: Result<RawPathParams, RawPathParamsRejection>,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let by_node = server
        .fleet
        .get()
        .and_then(|fleet| fleet.peers.as_ref()?.admit(request.headers(), fleet.catalog.own_id()));
    let access = match by_node.transpose()? {
        Some(access) => {
            request.extensions_mut().insert(FromNode);
            Ok(access)
        }
        None => server.tokens.access(request.headers()),
    };
    let (rights, scope) = access.inspect_err(|problem| {
        let count = server.refused_requests.fetch_add(1, Ordering::Relaxed) + 1;
        // Ever more rarely, since anyone can cause this line.
        if count.is_power_of_two() {
            tracing::warn!(count, why = problem.message, "refused a request");
        }
    })?;
    match &path {
        Ok(path) => (path.iter().filter(|(name, _)| *name == "world"))
            .try_for_each(|(_, world)| scope.require(world))?,
        Err(_) => scope.require_whole("for a path that is not UTF-8")?,
    }
    let share = match rights {
        Rights::Game => None,
        Rights::Admin => Some((&server.admins, "too many admins; try again later")),
        Rights::Viewer => Some((&server.viewers, "too many viewers; try again later")),
    };
    let seat = share.map(|(seats, why)| seats.clone().try_acquire_owned().or(Err(why)));
    let seat = seat.transpose().map_err(Problem::busy)?;
    let seat = StaffSeat { _seat: seat.map(Seat::from) };
    request.extensions_mut().insert(rights);
    request.extensions_mut().insert(scope);
    request.extensions_mut().insert(seat.clone());
    Ok(next.run(request).await)
}

async fn harden(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
