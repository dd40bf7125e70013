//! The history of players' journeys between worlds. It keeps as many as that of deaths does.

use std::sync::Arc;

use super::history::tally;
use crate::{
    protocol::{Journey, JourneyKind, Text, errands::Luggage},
    state::{Row, State},
};

/// Under a limit that was lowered, the history shrinks a little with each journey.
const PRUNED_PER_JOURNEY: usize = 4;

impl State {
    pub(super) fn journey(
        &self,
        player: &Text,
        what: JourneyKind,
        world: &Text,
        luggage: &Luggage,
        reason: Option<String>,
    ) -> Journey {
        let (player, world, items) = (player.clone(), world.clone(), tally(luggage.stacks()));
        Journey { player, what, at: self.now(), world, items, reason }
    }

    pub(super) fn file_journey(&mut self, journey: Journey) {
        let (limits, travel) = (&self.config.limits, &self.tables.travel);
        let (most_own, most) = (limits.deaths_per_player as usize, limits.deaths as usize);
        // Nothing else says what an unconfirmed traveller carried.
        if most_own == 0 && journey.what != JourneyKind::Unconfirmed {
            return;
        }
        let number = travel.journeys.last_key_value().map_or(1, |(last, _)| last + 1);
        let own_excess = travel.journeys_of(&journey.player).rev().skip(most_own.max(1) - 1);
        let mut excess: Vec<_> = own_excess.collect();
        let beyond = (travel.journeys.len() + 1 - excess.len()).saturating_sub(most);
        excess.extend(travel.journeys.keys().take(beyond.min(PRUNED_PER_JOURNEY)));
        excess.into_iter().for_each(|old| self.write(Row::Journey(old, None)));
        self.write(Row::Journey(number, Some(journey.into())));
    }

    /// The latest first. None if there is none.
    pub(super) fn journeys(&self, key: &Text) -> Option<Arc<Vec<Journey>>> {
        let travel = &self.tables.travel;
        let present = self.departure(key).map(|it| Journey {
            at: it.at,
            ..self.journey(key, JourneyKind::InTransit, &it.to, &it.luggage, None)
        });
        let filed = travel.journeys_of(key).rev().map(|n| Journey::clone(&travel.journeys[&n]));
        let all: Vec<_> = present.into_iter().chain(filed).collect();
        (!all.is_empty()).then(|| all.into())
    }
}
