//! The tables' format, and the steps from each version to the next.

use anyhow::{Context, Result, ensure};

use crate::pool::Loan;

/// Entry n takes a database from version n to n + 1. A released entry never changes.
const MIGRATIONS: &[&str] = &[include_str!("schema-1.sql")];

pub(crate) const VERSION: i32 = MIGRATIONS.len() as i32;

/// One process migrates at a time, and cannot keep the others out by pausing. The key is "Brdo".
const BEGIN: &str = "
    BEGIN;
    SET LOCAL idle_in_transaction_session_timeout = '30s';
    SELECT pg_advisory_xact_lock(1114793071)";

/// 0 for a database with no tables of Bardo's. Those of a newer Bardo are refused.
pub(crate) async fn version(link: &mut Loan<'_>) -> Result<i32> {
    let find = "SELECT FROM pg_tables WHERE schemaname = 'bardo' AND tablename = 'meta'";
    if link.query(find, &[]).await?.is_empty() {
        return Ok(0);
    }
    let rows = link.query("SELECT version FROM bardo.meta", &[]).await?;
    let found = rows.first().and_then(|row| row.try_get(0).ok()).filter(|found| *found > 0);
    let found = found.context("the table bardo.meta is damaged; restore it from a backup")?;
    ensure!(
        found <= VERSION,
        "the tables are from a newer Bardo (version {found}; this one knows {VERSION}); upgrade"
    );
    Ok(found)
}

/// Runs the missing steps, all or none.
pub(crate) async fn migrate(link: &mut Loan<'_>) -> Result<()> {
    if version(link).await? == VERSION {
        return Ok(());
    }
    link.run(BEGIN).await?;
    let found = version(link).await?;
    // `IF NOT EXISTS` would need the right to create one, even where it has been made for Bardo.
    if link.query("SELECT FROM pg_namespace WHERE nspname = 'bardo'", &[]).await?.is_empty() {
        link.run("CREATE SCHEMA bardo").await.context(
            "cannot make the schema `bardo`; let this user own the database, or such a schema",
        )?;
    }
    for migration in &MIGRATIONS[found as usize..] {
        link.run(migration).await.context(
            "cannot make the tables in the schema `bardo`; see that the role may create them",
        )?;
    }
    if found == 0 {
        let mut secret = [0; 32];
        getrandom::fill(&mut secret)?;
        let first = "INSERT INTO bardo.meta VALUES (1, encode($1, 'hex'))";
        link.query(first, &[&secret.as_slice()]).await?;
    }
    link.query("UPDATE bardo.meta SET version = $1", &[&VERSION]).await?;
    link.run("COMMIT").await
}
