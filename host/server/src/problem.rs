//! A request that is refused as a whole. It reads as a reply does, so a client needs one parser.

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::json;

#[derive(Debug)]
pub struct Problem {
    pub status: StatusCode,
    code: &'static str,
    pub message: String,
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into() }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid-request", message)
    }

    pub fn busy(message: impl Into<String>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "busy", message)
    }

    pub fn too_large(message: impl Into<String>) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "over-limit", message)
    }

    pub fn line(&self) -> String {
        json!({ "reply": null, "ok": false, "error": self.code, "message": self.message })
            .to_string()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        // Closed, so that whoever has no token cannot keep a connection.
        let headers = [(header::CONTENT_TYPE, "application/json"), (header::CONNECTION, "close")];
        let mut response = (self.status, headers, self.line() + "\n").into_response();
        if self.status == StatusCode::UNAUTHORIZED {
            let scheme = HeaderValue::from_static("Bearer");
            response.headers_mut().insert(header::WWW_AUTHENTICATE, scheme);
        }
        response
    }
}
