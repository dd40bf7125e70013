//! Telling a database that refuses from one that does not answer.

use std::{error::Error as _, io, time::Duration};

use anyhow::{Error, Result, anyhow};
use tokio_postgres::error::Severity;

/// The database is away or slow, so what was asked may yet be done. Any other error is a refusal,
/// and changed nothing.
#[derive(Debug, thiserror::Error)]
#[error("PostgreSQL does not answer: {0}")]
pub struct Unreachable(String);

/// Without the server's details, which can quote what was sent.
fn describe(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => refusal.message().into(),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
}

pub(crate) fn of_statement(error: tokio_postgres::Error) -> Error {
    // A backend that is ended may have committed first.
    match error.as_db_error().and_then(|refusal| refusal.parsed_severity()) {
        Some(Severity::Error) => anyhow!("PostgreSQL refuses: {}", describe(&error)),
        _ => Unreachable(describe(&error)).into(),
    }
}

pub(crate) fn of_connecting(error: tokio_postgres::Error) -> Error {
    let why = describe(&error);
    let of_link = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    let of_tls = of_link.and_then(|cause| cause.get_ref()?.downcast_ref::<rustls::Error>());
    let mend = match error.code().map(|code| code.code().get(..2)) {
        // It is starting, stopping, or out of connections.
        Some(Some("08" | "53" | "57")) => return Unreachable(why).into(),
        Some(Some("3D")) => "create it with `createdb`, or name another",
        Some(_) => "check the user, the password and `sslmode`",
        None if matches!(of_tls, Some(rustls::Error::InvalidCertificate(_))) => {
            "the server needs an X.509 v3 certificate, signed by one in `sslrootcert`, with the \
             URL's host as a subject alternative name"
        }
        None if of_tls.is_none() && (of_link.is_some() || error.is_closed()) => {
            return Unreachable(why).into();
        }
        None if why.contains("password missing") => "set PGPASSWORD, or name a password file",
        None if why.contains("does not support TLS") => "turn on its `ssl`, or change `sslmode`",
        None => "check the URL",
    };
    anyhow!("cannot connect to PostgreSQL: {why}; {mend}")
}

pub(crate) async fn within<T>(
    patience: Duration,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let late = |_| Err(Unreachable(format!("waited {:.1} s", patience.as_secs_f64())).into());
    tokio::time::timeout(patience, work).await.unwrap_or_else(late)
}
