//! From a world's rows to a loader.

use std::pin::pin;

use anyhow::{Result, ensure};
use bardo::store::Loader;
use futures_util::TryStreamExt;

use crate::{
    error::{of_statement, within},
    parcel::Position,
    pool::{Loan, PATIENCE},
};

/// One statement, so that it is all of one instant while an owner goes on writing.
const EVERYTHING: &str = "
    SELECT 'row', kind, key, value, 0::bigint FROM bardo.rows WHERE world = $1
    UNION ALL SELECT 'run', '', '', lines, 0 FROM bardo.events WHERE world = $1
    UNION ALL SELECT 'audit', '', '', line, 0 FROM bardo.audit WHERE world = $1 AND $2
    UNION ALL SELECT 'last audit', '', '', '', coalesce(max(number), 0) FROM bardo.audit WHERE world = $1
    UNION ALL SELECT 'restored', '', '', '', 0 FROM bardo.worlds WHERE id = $1 AND is_restored
    UNION ALL SELECT 'batch', '', '', '', batch FROM bardo.worlds WHERE id = $1";

/// Audit events are only for a copy. The position that is returned has no epoch.
pub(crate) async fn read_world(
    link: &mut Loan<'_>,
    world: i64,
    with_audit: bool,
    loader: &mut Loader,
) -> Result<Position> {
    let parameters: [&(dyn tokio_postgres::types::ToSql + Sync); 2] = [&world, &with_audit];
    let rows = within(PATIENCE, async {
        link.client().query_raw(EVERYTHING, parameters).await.map_err(of_statement)
    });
    let mut rows = pin!(rows.await?);
    let (mut position, mut exists) = (Position { world, ..Position::default() }, false);
    while let Some(row) =
        within(PATIENCE, async { rows.try_next().await.map_err(of_statement) }).await?
    {
        let (value, number): (&[u8], i64) = (row.try_get(3)?, row.try_get(4)?);
        match row.try_get::<_, &str>(0)? {
            "row" => loader.row(row.try_get(1)?, row.try_get(2)?, value),
            "run" => value.split(|byte| *byte == b'\n').for_each(|line| loader.event(line)),
            "audit" => loader.audit_event(value),
            "last audit" => position.last_audit = number,
            "restored" => loader.restored(),
            _ => (position.batch, exists) = (number, true),
        }
    }
    ensure!(exists, "the world has been deleted");
    loader.last_batch(position.batch as u64);
    Ok(position)
}
