//! The source's side of a courier's round. A courier acts only on replies, and those leave only once
//! they are durable: so no destination hears of a departure that could still be undone.

use super::check_name;
use crate::{
    protocol::{
        Code, MAX_LINE_BYTES, Refusal, Text,
        errands::{Errand, Greeting, Label, Parcel, Report, Verdict},
        refuse, written_bytes,
    },
    state::{Departure, Handover, Row, State},
};

/// The counter with the highest serial that this world has given.
const SERIAL: &str = "handover-serial";
/// Few enough that their verdicts fit one line.
const PLAYERS_PER_ROUND: usize = 128;
/// What is left of a line is for the errand's other fields.
const MAX_PARCELS_BYTES: usize = MAX_LINE_BYTES - (4 << 10);
/// Serials and revisions must fit a store's integers, with room to count on.
const MAX_NUMBER: u64 = 1 << 52;

pub(super) fn check_number(number: u64) -> Result<(), Refusal> {
    if number > MAX_NUMBER {
        return refuse!(OverLimit, "{number} is higher than any world has counted");
    }
    Ok(())
}

impl State {
    pub(crate) fn run_errand(&mut self, errand: &Errand) -> Result<Report, Refusal> {
        Ok(match errand {
            Errand::List { to } => {
                let waiting = self.tables.travel.bound_for(to).take(PLAYERS_PER_ROUND);
                let players = waiting.map(|departure| departure.player.key.clone()).collect();
                Report::Listed { world: self.world.clone(), players }
            }
            Errand::Greet { origin } => Report::Greeted(self.greet(origin)),
            Errand::Dispatch { to, origin, players, greeting } => {
                Report::Dispatched(self.dispatch(to, origin, players, *greeting)?)
            }
            Errand::Receive { from, address, parcels } => {
                Report::Received(self.receive_parcels(from, *address, parcels)?)
            }
            Errand::Settle { verdicts } => {
                verdicts.iter().for_each(|(label, verdict)| self.settle_handover(label, verdict));
                Report::Settled
            }
        })
    }

    /// Promises these players to the world that gave the greeting, and to no other of its name.
    fn dispatch(
        &mut self,
        to: &Text,
        origin: &Text,
        players: &[Text],
        greeting: Option<Greeting>,
    ) -> Result<Vec<Parcel>, Refusal> {
        check_name("origin", origin)?;
        check_number(greeting.map_or(0, |greeting| greeting.last_serial))?;
        let (mut parcels, mut room) = (Vec::new(), MAX_PARCELS_BYTES);
        for key in players {
            let Some(departure) = self.departure(key).filter(|it| it.to == *to).cloned() else {
                continue;
            };
            let handover = match (departure.handover.clone(), greeting) {
                (None, Some(greeting)) => self.new_handover(key, origin, greeting),
                (Some(handover), Some(greeting)) if handover.address == greeting.address => {
                    Handover { is_repeated: true, ..handover }
                }
                (Some(_), _) => {
                    self.give_up(&departure, "was gone before it had answered");
                    continue;
                }
                (None, None) => {
                    let message = "there is no such world; check its name";
                    self.send_back(&departure, Refusal::new(Code::UnknownWorld, message));
                    continue;
                }
            };
            let parcel = parcel(&departure, handover.label.clone());
            let bytes = written_bytes(&parcel) + 1;
            if bytes > MAX_PARCELS_BYTES && !handover.is_repeated {
                let message = format!(
                    "they carry {bytes} bytes, and {MAX_PARCELS_BYTES} can travel; `take` some items"
                );
                self.send_back(&departure, Refusal::new(Code::OverLimit, message));
            } else if let Some(left) = room.checked_sub(bytes) {
                room = left;
                self.edit_departure(key, |departure| departure.handover = Some(handover));
                parcels.push(parcel);
            }
        }
        let unsettled = self.tables.travel.bound_for(to).map_while(|it| it.handover.as_ref());
        let unsettled: Vec<_> = unsettled.map(|handover| &handover.label).collect();
        for Parcel { label, floor, .. } in &mut parcels {
            let same = unsettled.iter().filter(|other| other.origin == label.origin);
            *floor = same.map(|other| other.serial).min().unwrap_or(label.serial);
        }
        Ok(parcels)
    }

    /// Past the destination's own count too: a file that was put back by hand has counted less.
    fn new_handover(&mut self, key: &Text, origin: &Text, greeting: Greeting) -> Handover {
        let last = self.tables.counters.get(SERIAL).copied().unwrap_or(0);
        let serial = last.max(greeting.last_serial) + 1;
        self.write(Row::Counter(SERIAL.into(), Some(serial)));
        let label = Label { player: key.clone(), origin: origin.clone(), serial };
        Handover { label, address: greeting.address, is_repeated: false }
    }

    fn settle_handover(&mut self, label: &Label, verdict: &Verdict) {
        let Some(departure) = self.departure(&label.player).cloned() else { return };
        let Some(handover) = departure.handover.as_ref().filter(|it| it.label == *label) else {
            return;
        };
        match verdict {
            Verdict::Accepted => self.finish_sent(&departure),
            Verdict::Refused(refusal) => self.send_back(&departure, refusal.clone()),
            Verdict::Forgotten => {
                self.give_up(&departure, "answered before this world was restored from a backup");
            }
            Verdict::Missed if handover.is_repeated => {}
            Verdict::Missed => self.edit_departure(&label.player, |it| it.handover = None),
        }
    }
}

/// With the longest floor there is, so that its size can only shrink.
fn parcel(Departure { player, luggage, .. }: &Departure, label: Label) -> Parcel {
    Parcel {
        label,
        floor: u64::MAX,
        name: player.name.clone(),
        skulled: player.skulled,
        protect_item: player.protect_item,
        prayer: player.prayer,
        grave_tier: player.grave_tier.clone(),
        luggage: luggage.clone(),
    }
}
