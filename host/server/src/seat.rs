//! Places among a limited number, held for as long as any copy lives.

use std::sync::Arc;

use tokio::sync::OwnedSemaphorePermit;

/// A place among the server's connections, or among its staff.
#[derive(Clone)]
pub struct Seat {
    _permit: Arc<OwnedSemaphorePermit>,
}

impl From<OwnedSemaphorePermit> for Seat {
    fn from(permit: OwnedSemaphorePermit) -> Self {
        Self { _permit: permit.into() }
    }
}

/// A viewer's or an admin's place among their kind, held as long as its request or its WebSocket.
#[derive(Clone)]
pub struct StaffSeat {
    pub _seat: Option<Seat>,
}
