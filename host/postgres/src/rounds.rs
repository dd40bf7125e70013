//! One round of a node's upkeep: survey, free what the dead held, release, and claim.

use std::sync::{Arc, Mutex, Weak};

use anyhow::Result;
use bardo::internal::lock;
use tokio::sync::Notify;

use crate::{
    hold::{Hold, Standing},
    lease::Lease,
    share::share_of,
    survey::Survey,
};

const RELEASE: &str = "
    UPDATE bardo.worlds SET owner = NULL WHERE id IN (
      SELECT id FROM bardo.worlds JOIN unnest($2::bigint[], $3::bigint[]) given(id, epoch) USING (id, epoch)
      WHERE owner = $1 FOR NO KEY UPDATE OF worlds SKIP LOCKED)";

/// `FOR UPDATE` would conflict with a foreign key's check.
const CLAIM: &str = "
    UPDATE bardo.worlds SET owner = $1, epoch = epoch + 1 WHERE id = ANY(array(
      SELECT id FROM bardo.worlds
      WHERE is_open AND owner IS NULL AND name <> ALL($3)
        AND EXISTS (SELECT FROM bardo.nodes WHERE nodes.id = $1 AND expires_at > now())
      ORDER BY id LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED))
    RETURNING id, name, epoch, revision";

/// The worlds that the server has been given, under this lease or an earlier one.
pub(crate) struct Rounds {
    holds: Vec<Weak<Hold>>,
    wake: Arc<Notify>,
}

impl Rounds {
    pub fn new(wake: Arc<Notify>) -> Self {
        Self { holds: Vec::new(), wake }
    }

    /// Returns how things stand, and the worlds that have been claimed.
    pub async fn run(
        &mut self,
        lease: &Arc<Lease>,
        is_accepting: bool,
    ) -> Result<(Survey, Vec<Arc<Hold>>)> {
        let (pool, patience) = (&lease.pool, lease.patience());
        let mut survey = Survey::take(pool, patience).await?;
        let own = survey.nodes.iter().find(|node| node.id == lease.id);
        let Some(is_misstated) = own.map(|own| own.is_accepting != is_accepting) else {
            lease.lose();
            return Ok((survey, Vec::new()));
        };
        if is_misstated {
            let set = "UPDATE bardo.nodes SET is_accepting = $2 WHERE id = $1";
            pool.query_within(patience, set, &[&lease.id, &is_accepting]).await?;
        }
        if survey.needs_reaping {
            pool.query_within(patience, "SELECT FROM bardo.reap()", &[]).await?;
        }
        // Besides those that were dropped, these are the claims whose reply was lost.
        let (ids, epochs) = self.without_hold(lease, &survey);
        if !ids.is_empty() {
            pool.query_within(patience, RELEASE, &[&lease.id, &ids, &epochs]).await?;
        }
        if is_misstated || survey.needs_reaping || !ids.is_empty() {
            survey = Survey::take(pool, patience).await?;
        }

        let share = share_of(lease.id, &survey).unwrap_or_default();
        self.mark(lease, &survey, share.most);
        if share.wanted == 0 {
            return Ok((survey, Vec::new()));
        }
        let (wanted, taken) = (share.wanted as i64, self.names_in_use());
        let mut claimed = Vec::new();
        for row in pool.query_within(patience, CLAIM, &[&lease.id, &wanted, &taken]).await? {
            let (world, epoch, revision) = (row.try_get(0)?, row.try_get(2)?, row.try_get(3)?);
            let standing = Mutex::new(Standing { epoch, revision, ..Standing::default() });
            let (name, lease, wake) = (row.try_get(1)?, lease.clone(), self.wake.clone());
            for listed in survey.worlds.iter_mut().filter(|listed| listed.id == world) {
                (listed.owner, listed.epoch) = (Some(lease.id), epoch);
            }
            claimed.push(Arc::new(Hold { world, name, lease, standing, wake }));
        }
        self.holds.extend(claimed.iter().map(Arc::downgrade));
        Ok((survey, claimed))
    }

    /// Oldest first.
    fn held_under(&mut self, lease: &Lease) -> Vec<Arc<Hold>> {
        self.holds.retain(|hold| hold.strong_count() > 0);
        self.holds.iter().filter_map(Weak::upgrade).filter(|it| it.lease.id == lease.id).collect()
    }

    /// The ids and epochs of the worlds that the database takes for this node's, and that are not.
    fn without_hold(&mut self, lease: &Lease, survey: &Survey) -> (Vec<i64>, Vec<i64>) {
        let held: Vec<_> = self.held_under(lease).iter().map(|hold| hold.world).collect();
        let owned = survey.worlds.iter().filter(|world| world.owner == Some(lease.id));
        owned.filter(|world| !held.contains(&world.id)).map(|it| (it.id, it.epoch)).unzip()
    }

    /// Gives each world its summons. The latest to have come are the first to go.
    fn mark(&mut self, lease: &Lease, survey: &Survey, most: usize) {
        let mut kept = 0;
        for hold in self.held_under(lease) {
            let mut standing = lock(&hold.standing);
            let listed = survey.world(&hold.name);
            match listed.filter(|world| world.id == hold.world && world.owner == Some(lease.id)) {
                None => standing.is_lost = true,
                Some(world) => {
                    (standing.is_closed, standing.latest_revision) =
                        (!world.is_open, world.revision);
                    if world.is_open && !standing.is_surplus && !standing.is_lost {
                        kept += 1;
                        standing.is_surplus = kept > most;
                    }
                }
            }
        }
    }

    /// The server never has two claims of one name.
    fn names_in_use(&self) -> Vec<String> {
        let holds = self.holds.iter().filter_map(Weak::upgrade);
        holds.filter(|hold| !lock(&hold.standing).is_dropped).map(|it| it.name.clone()).collect()
    }
}
