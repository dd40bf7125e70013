//! Places among a limited number, held for as long as any copy lives.

use std::sync::Arc;

use tokio::sync::OwnedSemaphorePermit;

/// A place among the server's connections, or among its viewers.
#[derive(Clone)]
pub struct Seat {
    _permit: Arc<OwnedSemaphorePermit>,
}

impl From<OwnedSemaphorePermit> for Seat {
    fn from(permit: OwnedSemaphorePermit) -> Self {
        Self { _permit: permit.into() }
    }
}

/// A viewer's place among the viewers, held as long as its request or its WebSocket.
#[derive(Clone)]
pub struct ViewerSeat {
    pub _seat: Option<Seat>,
}
