//! A player's way out of this world, from `send-player` to its final reply. `handovers` has the part
//! that a courier drives.

use std::collections::BTreeSet;

use super::check_name;
use crate::{
    mods::ModEvent,
    protocol::{
        Answer, Audience, AuditKind, Code, EventKind, JourneyKind, Refusal, Text,
        command::SendPlayer, refuse,
    },
    state::{Departure, PlayerId, Row, State},
};

/// How many retry keys can wait for one player's arrival.
const MAX_ASKERS: usize = 16;

impl Departure {
    pub(crate) fn in_transit(&self) -> Refusal {
        let (key, to) = (&self.player.key, &self.to);
        let mend = "send this again, or wait for `player-sent` or `send-failed`";
        Refusal::new(Code::InTransit, format!("`{key}` is on their way to `{to}`; {mend}"))
    }
}

impl State {
    pub(crate) fn departure(&self, key: &str) -> Option<&Departure> {
        self.tables.travel.departures.get(key).map(Box::as_ref)
    }

    pub(super) fn edit_departure(&mut self, key: &Text, edit: impl FnOnce(&mut Departure)) {
        if let Some(mut departure) = self.tables.travel.departures.get(key).cloned() {
            edit(&mut departure);
            self.write(Row::Departure(key.clone(), Some(departure)));
        }
    }

    /// The names of the worlds that players are on their way to.
    pub fn destinations(&self) -> BTreeSet<Text> {
        self.tables.travel.departures.values().map(|departure| departure.to.clone()).collect()
    }

    /// The player, if they may leave now.
    pub(crate) fn check_sendable(&self, send: &SendPlayer) -> Result<PlayerId, Refusal> {
        let SendPlayer { player: key, to } = send;
        check_name("name in `to`", to)?;
        if to.is_empty() {
            return refuse!(InvalidCommand, "`to` is empty; name the world to send them to");
        }
        match self.departure(key) {
            Some(departure) if departure.to == *to => return Err(departure.in_transit()),
            Some(Departure { to: other, .. }) => {
                return refuse!(
                    UnknownPlayer,
                    "`{key}` has left for `{other}`; send them from there"
                );
            }
            None => {}
        }
        let (id, player) = self.known(key)?;
        self.check_not_dead(id)?;
        if player.duel {
            return refuse!(InDuel, "`{key}` is in a duel; end it first");
        }
        if let unsettled @ 1.. = self.unsettled_after(key, 0).count() {
            return refuse!(
                NotSaved,
                "`{key}` has {unsettled} unsettled orders; send `saved` first"
            );
        }
        // They may come back, and the ledger must then have room.
        for (_, stack) in self.tables.belongings.get(&id).iter().flat_map(|all| all.carried()) {
            self.check_gift(&stack.item, &mut BTreeSet::new())?;
        }
        Ok(id)
    }

    /// Takes an offline player out of the world. Returns the reply, for as long as they travel.
    pub(crate) fn depart(&mut self, id: PlayerId, to: &Text, is_connected: bool) -> Refusal {
        let player = match self.player(id) {
            Ok(player) => player.clone(),
            Err(refusal) => return refusal,
        };
        let departure = Departure {
            to: to.clone(),
            at: self.now(),
            id,
            player,
            is_connected,
            luggage: self.ship(id),
            view: self.tables.views.get(&id).cloned(),
            handover: None,
            askers: Vec::new(),
        };
        self.surrender_items(id);
        self.hits.remove(&id);
        self.write(Row::Player(id, None));
        let reply = departure.in_transit();
        self.write(Row::Departure(departure.player.key.clone(), Some(departure.into())));
        reply
    }

    /// Notes a retry key that has been told `in-transit`. One that must give way can run again.
    pub(super) fn add_asker(&mut self, player: &Text, asker: (Text, u64)) {
        let mut oldest = None;
        self.edit_departure(player, |Departure { askers, .. }| {
            askers.retain(|other| *other != asker);
            oldest = (askers.len() >= MAX_ASKERS).then(|| askers.remove(0));
            askers.push(asker);
        });
        if let Some(oldest) = oldest {
            self.amend_reply(oldest, None);
        }
    }

    /// A `leave` for a player who is travelling. If they come back, they are offline.
    pub(crate) fn disconnect(&mut self, key: &Text) {
        self.edit_departure(key, |departure| departure.is_connected = false);
    }

    pub(super) fn finish_sent(&mut self, departure: &Departure) {
        let (player, to) = (departure.player.key.clone(), departure.to.clone());
        self.finish(departure, JourneyKind::Sent, Ok(Answer::Sent { to: to.clone() }));
        self.raise(Audience::Server, EventKind::PlayerSent { player, destination: to });
        self.start_grave_clocks(departure.id);
    }

    /// Puts a player back as they were. The destination does not have them, and never will.
    pub(super) fn send_back(&mut self, departure: &Departure, Refusal { code, message }: Refusal) {
        let Departure { id, to, is_connected, .. } = departure;
        let mut player = departure.player.clone();
        let message = format!("`{}` did not get to `{to}`: {message}", player.key);
        self.fail(departure, JourneyKind::SentBack, Refusal::new(code, message));
        player.left_at = player.left_at.filter(|_| !is_connected);
        player.change_holds(|holder| self.mod_settings(holder).is_none(), None);
        self.write(Row::Player(*id, Some(player.into())));
        self.unship(*id, &departure.luggage);
        if departure.view.is_some() && self.game_keeps_items() {
            self.write(Row::View(*id, departure.view.clone()));
        }
        if let (Ok(player), true) = (self.life(*id), is_connected) {
            self.queue(ModEvent::Join { player, returning: true });
        }
    }

    /// The destination may have taken the player and sent them on, so to put them back could double
    /// them.
    pub(super) fn give_up(&mut self, departure: &Departure, why: &str) {
        let (key, to) = (&departure.player.key, &departure.to);
        let message = format!(
            "`{key}` was handed to `{to}`, which {why}, so they do not come back; their `history` lists what they carried"
        );
        self.audit(AuditKind::SendUnconfirmed, key.clone(), None, message.clone());
        self.fail(departure, JourneyKind::Unconfirmed, Refusal::new(Code::Unconfirmed, message));
        self.start_grave_clocks(departure.id);
    }

    fn fail(&mut self, departure: &Departure, what: JourneyKind, refusal: Refusal) {
        let failed = EventKind::SendFailed {
            player: departure.player.key.clone(),
            destination: departure.to.clone(),
            error: refusal.code,
            message: refusal.message.clone(),
            back: what == JourneyKind::SentBack,
        };
        self.finish(departure, what, Err(refusal));
        self.raise(Audience::Server, failed);
    }

    fn finish(&mut self, departure: &Departure, what: JourneyKind, reply: Result<Answer, Refusal>) {
        let Departure { player, to, luggage, askers, .. } = departure;
        self.write(Row::Departure(player.key.clone(), None));
        let reason = reply.as_ref().err().map(|refusal| refusal.message.clone());
        self.file_journey(self.journey(&player.key, what, to, luggage, reason));
        askers.iter().for_each(|asker| self.amend_reply(asker.clone(), Some(&reply)));
    }
}
