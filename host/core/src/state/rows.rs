//! Rows as bytes, for a store that knows nothing of what they mean. Keys and values are JSON.
//!
//! These shapes are a stored format, with [`FORMAT`] as its version.

use serde::{Serialize, de::DeserializeOwned};

use super::{Belongings, Grave, Row, Timer, Totals};

pub const FORMAT: u32 = 1;

/// In the order in which [`State::restore`](super::State::restore) needs them.
pub const KINDS: [&str; 15] = [
    "player",
    "belongings",
    "grave",
    "ledger",
    "mod-storage",
    "mod-timer",
    "mod-event",
    "counter",
    "view",
    "item-order",
    "retry-key",
    "death",
    "departure",
    "receipts",
    "journey",
];

pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("every stored map has text keys")
}

/// A kind, a key, and a value unless the row is deleted.
pub type Encoded = (&'static str, Vec<u8>, Option<Vec<u8>>);

fn encoded(kind: &'static str, key: impl Serialize, value: Option<impl Serialize>) -> Encoded {
    (kind, to_bytes(&key), value.as_ref().map(to_bytes))
}

/// None for a row that is never stored.
pub fn encode(row: &Row) -> Option<Encoded> {
    Some(match row {
        Row::Player(id, player) => encoded("player", id, player.as_ref()),
        Row::Belongings(id, all) => {
            let all = all.as_ref().map(|it| (it.revision, &it.inventory, &it.equipment, &it.kept));
            encoded("belongings", id, all)
        }
        Row::Grave(id, grave) => encoded("grave", id, grave.as_ref().map(|it| (it, &it.items))),
        Row::Totals(item, totals) => {
            let totals = totals.map(|it| (it.given, it.taken, it.destroyed, it.sent, it.received));
            encoded("ledger", item, totals)
        }
        Row::Storage(owner, key, value) => encoded("mod-storage", (owner, key), value.as_ref()),
        Row::Timer(owner, name, timer) => {
            let timer = timer.as_ref().map(|it| (it.due_at, it.order, it.data.as_slice()));
            encoded("mod-timer", (owner, name), timer)
        }
        Row::Waiting(owner, order, event) => encoded("mod-event", (owner, order), event.as_ref()),
        Row::Counter(name, value) => encoded("counter", name, *value),
        Row::View(id, view) => encoded("view", id, view.as_ref()),
        Row::Order(key, number, order) => encoded("item-order", (key, number), order.as_ref()),
        Row::Retry(key, retry) => encoded("retry-key", key, retry.as_ref()),
        Row::Death(key, life, death) => encoded("death", (key, life), death.as_ref()),
        Row::Departure(key, departure) => encoded("departure", key, departure.as_ref()),
        Row::Receipts(origin, receipts) => encoded("receipts", origin, receipts.as_ref()),
        Row::Journey(number, journey) => encoded("journey", number, journey.as_ref()),
        Row::Vitals(..) | Row::Undecided(_) | Row::ChosenLoss(_) | Row::Roster(_) => return None,
    })
}

fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    serde_json::from_slice(bytes).map_err(|error| error.to_string())
}

pub fn decode(kind: &str, key: &[u8], value: &[u8]) -> Result<Row, String> {
    Ok(match kind {
        "player" => Row::Player(read(key)?, Some(read(value)?)),
        "belongings" => {
            let (revision, inventory, equipment, kept) = read(value)?;
            Row::Belongings(read(key)?, Some(Belongings { revision, inventory, equipment, kept }))
        }
        "grave" => {
            let (grave, items) = read(value)?;
            Row::Grave(read(key)?, Some(Grave { items, ..grave }))
        }
        "ledger" => {
            let (given, taken, destroyed, sent, received) = read(value)?;
            Row::Totals(read(key)?, Some(Totals { given, taken, destroyed, sent, received }))
        }
        "mod-storage" => {
            let (owner, key) = read(key)?;
            Row::Storage(owner, key, Some(read(value)?))
        }
        "mod-timer" => {
            // A list of none or one, since a timer's data may be `null`.
            let ((owner, name), (due_at, order, mut data)): (_, (_, _, Vec<_>)) =
                (read(key)?, read(value)?);
            Row::Timer(owner, name, Some(Timer { due_at, order, data: data.pop() }))
        }
        "mod-event" => {
            let (owner, order) = read(key)?;
            Row::Waiting(owner, order, Some(read(value)?))
        }
        "counter" => Row::Counter(read(key)?, Some(read(value)?)),
        "view" => Row::View(read(key)?, Some(read(value)?)),
        "item-order" => {
            let (player, number) = read(key)?;
            Row::Order(player, number, Some(read(value)?))
        }
        "retry-key" => Row::Retry(read(key)?, Some(read(value)?)),
        "death" => {
            let (player, life) = read(key)?;
            Row::Death(player, life, Some(read(value)?))
        }
        "departure" => Row::Departure(read(key)?, Some(read(value)?)),
        "receipts" => Row::Receipts(read(key)?, Some(read(value)?)),
        "journey" => Row::Journey(read(key)?, Some(read(value)?)),
        _ => return Err("no row is of this kind".into()),
    })
}
