//! The destination's side of a courier's round. Each handover gets one verdict, for ever.

use super::{check_name, handovers::check_number};
use crate::{
    decode::brief,
    protocol::{
        Audience, EventKind, JourneyKind, Refusal, Text,
        command::Join,
        errands::{Greeting, Label, Parcel, Verdict},
        refuse,
    },
    sanitise::sanitise,
    state::{Access, Phase, Player, PlayerId, Receipts, Row, State, stable_hash},
};

/// The counter with this world's address.
const ADDRESS: &str = "handover-address";

impl State {
    pub(super) fn greet(&mut self, origin: &Text) -> Greeting {
        let address = self.tables.counters.get(ADDRESS).copied().unwrap_or_else(|| {
            // Exact even where JSON's numbers are floats.
            let address = stable_hash(self.world.bytes()) >> 12;
            self.write(Row::Counter(ADDRESS.into(), Some(address)));
            address
        });
        let last = |it: &Receipts| it.refusals.keys().fold(it.floor, |a, &b| a.max(b));
        let last_serial = self.tables.travel.receipts.get(origin).map_or(0, |it| last(it));
        Greeting { address, last_serial }
    }

    pub(super) fn receive_parcels(
        &mut self,
        from: &Text,
        address: u64,
        parcels: &[Parcel],
    ) -> Result<Vec<(Label, Verdict)>, Refusal> {
        check_name("world name", from)?;
        let is_addressee = self.tables.counters.get(ADDRESS) == Some(&address);
        let mut verdicts = Vec::with_capacity(parcels.len());
        for parcel in parcels {
            let verdict = if is_addressee { self.judge(from, parcel)? } else { Verdict::Missed };
            verdicts.push((parcel.label.clone(), verdict));
        }
        Ok(verdicts)
    }

    fn judge(&mut self, from: &Text, parcel: &Parcel) -> Result<Verdict, Refusal> {
        let Label { origin, serial, .. } = &parcel.label;
        check_name("origin", origin)?;
        check_number(*serial)?;
        let verdict =
            |refusal: Option<Refusal>| refusal.map_or(Verdict::Accepted, Verdict::Refused);
        let mut receipts = self.tables.travel.receipts.get(origin).cloned().unwrap_or_default();
        if *serial < receipts.floor {
            return Ok(Verdict::Forgotten);
        }
        if let Some(earlier) = receipts.refusals.remove(serial) {
            return Ok(verdict(earlier));
        }
        let mark = self.mark();
        let refusal = self.arrive(from, parcel).inspect_err(|_| self.roll_back(mark)).err();
        receipts.floor = receipts.floor.max(parcel.floor.min(*serial));
        receipts.refusals = receipts.refusals.split_off(&receipts.floor);
        receipts.refusals.insert(*serial, refusal.clone());
        self.write(Row::Receipts(origin.clone(), Some(receipts)));
        Ok(verdict(refusal))
    }

    /// The player waits offline for their `join`, and no mod hears of them before that.
    fn arrive(&mut self, from: &Text, parcel: &Parcel) -> Result<(), Refusal> {
        let key = &parcel.label.player;
        check_number(parcel.luggage.revision)?;
        if self.departure(key).is_some() {
            return refuse!(PlayerExists, "a player of that key is on their way out of it");
        }
        let id = match self.tables.players.find(key) {
            Some((_, player)) if player.is_online() => {
                return refuse!(PlayerExists, "they are online there; send `leave` there first");
            }
            Some((id, _)) => id,
            None => self.add_arrival(key)?,
        };
        let is_known = |tier: &Text| self.config.graves.tiers.contains_key(tier);
        let grave_tier = parcel.grave_tier.clone().filter(is_known);
        if let Some(tier) = parcel.grave_tier.as_ref().filter(|_| grave_tier.is_none()) {
            let tier = brief(tier, 64);
            self.warn(format!(
                "`{key}` arrives without the grave tier `{tier}`; add it to [graves.tiers]"
            ));
        }
        self.edit_player(id, |player| {
            (player.name, player.grave_tier) = (sanitise(&parcel.name), grave_tier);
            (player.skulled, player.protect_item) = (parcel.skulled, parcel.protect_item);
            player.prayer = parcel.prayer;
        });
        self.unpack(id, &parcel.luggage)?;
        self.reclaim_graves(key, id);
        self.file_journey(self.journey(key, JourneyKind::Arrived, from, &parcel.luggage, None));
        let arrived = EventKind::PlayerArrived { player: key.clone(), from: from.clone() };
        self.raise(Audience::Server, arrived);
        Ok(())
    }

    fn add_arrival(&mut self, key: &Text) -> Result<PlayerId, Refusal> {
        let id = self.add_player(Join::new(key))?;
        self.take_offline(id);
        self.edit_player(id, |player| {
            if let Phase::Waiting { arrived, .. } = &mut player.phase {
                *arrived = true;
            }
        });
        Ok(id)
    }

    /// A player who comes again has a new id, and the graves that they left know only the old one.
    fn reclaim_graves(&mut self, key: &Text, id: PlayerId) {
        for grave_id in self.graves_of_key(key, 0).collect::<Vec<_>>() {
            let mut grave = self.tables.graves[&grave_id].clone();
            let former = std::mem::replace(&mut grave.owner.player, id);
            if let Access::Only(looters) = &mut grave.access {
                looters.iter_mut().filter(|looter| **looter == former).for_each(|it| *it = id);
            }
            if former != id {
                self.write(Row::Grave(grave_id, Some(grave)));
            }
        }
    }

    /// An arrival's first `join`, which is a new player's but for what they brought.
    pub(crate) fn welcome(&mut self, id: PlayerId, join: Join) -> Result<(), Refusal> {
        let brought = self.player(id)?.clone();
        let name = join.name.clone().or(Some(brought.name));
        let team = join.team.clone().or(brought.team);
        let fresh = self.new_player(Join { name, team, ..join })?;
        let Player { duel, skulled, protect_item, prayer, grave_tier, .. } = brought;
        let player = Player { duel, skulled, protect_item, prayer, grave_tier, ..fresh };
        self.write(Row::Player(id, Some(player.into())));
        if self.tables.belongings.contains_key(&id) && !self.game_keeps_items() {
            self.items_touched.push(id);
        }
        Ok(())
    }
}
