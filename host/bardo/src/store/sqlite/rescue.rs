//! Saves what can be saved once a live database's files are found harmed.

use std::path::Path;

use rusqlite::config::DbConfig;

use super::{Database, beside::unused_name, watch::Harm};
use crate::Error;

impl Database {
    /// Whether a restart would find what is committed now.
    pub(super) fn check_files(&mut self) -> Result<(), Harm> {
        let Some(watch) = &mut self.watch else { return Ok(()) };
        let harm = watch.inspect(&self.connection).err();
        if harm != std::mem::replace(&mut watch.harm, harm) {
            let path = watch.lock.path.clone();
            // Closing would otherwise write to, and delete, files that are no longer this world's.
            let option = DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
            let _ = self.connection.set_db_config(option, harm.is_some());
            if let Some(harm) = harm {
                tracing::error!("{}: {harm}", path.display());
                self.salvage(harm, &unused_name(&path, "rescued"));
            }
        }
        harm.map_or(Ok(()), Err)
    }

    /// The open handles still reach all that was acknowledged, until the process ends.
    fn salvage(&self, harm: Harm, copy: &Path) {
        let saved = match harm {
            Harm::LogGone => self.empty_log(),
            Harm::Moved | Harm::Deleted => {
                self.draft_copy(copy).and_then(|draft| draft.keep()).map(|()| {
                    tracing::warn!("all that was stored is saved as {}, a backup", copy.display());
                })
            }
            Harm::Overwritten | Harm::LogCut | Harm::Usurped => Ok(()),
        };
        if let Err(error) = saved {
            tracing::error!("the latest commits could not be saved: {error}");
        }
    }

    fn empty_log(&self) -> Result<(), Error> {
        match self.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0)) {
            Ok(false) => Ok(()),
            Ok(true) => Err(self.error("is being read by another program")),
            Err(error) => Err(self.explain(&error)),
        }
    }
}
