//! How many worlds a node should have. Each works it out from the same survey, so none leads.

use std::cmp::Reverse;

use crate::survey::{NodeInfo, Survey};

#[derive(Default)]
pub(crate) struct Share {
    /// How many more to claim.
    pub wanted: usize,
    /// The most to keep.
    pub most: usize,
}

/// None for a node that has no part in the sharing.
pub(crate) fn share_of(node: i64, survey: &Survey) -> Option<Share> {
    let owned_by = |owner| survey.worlds.iter().filter(|w| w.is_open && w.owner == owner).count();
    // One that is late may be dead, and worlds must not wait for it.
    let takes_part = |it: &&NodeInfo| it.is_accepting && (!it.is_late || it.id == node);
    let mut counts: Vec<_> =
        survey.nodes.iter().filter(takes_part).map(|it| (owned_by(Some(it.id)), it.id)).collect();
    // What does not divide goes to those who have most, so that the fewest worlds move.
    counts.sort_by_key(|&(count, id)| (Reverse(count), id));
    let rank = counts.iter().position(|&(_, id)| id == node)?;
    let free = owned_by(None);
    let total = free + counts.iter().map(|(count, _)| count).sum::<usize>();
    let even = total / counts.len();
    let most = even + usize::from(rank < total % counts.len());
    // Ranks change as others claim, so the remainder waits until all have their even share.
    let aim = if counts.iter().all(|&(count, _)| count >= even) { most } else { even };
    Some(Share { wanted: aim.saturating_sub(counts[rank].0).min(free), most })
}
