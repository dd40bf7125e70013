//! The server's answers, for a person.

use std::{io, path::Path};

use bardo::{Answer, GraveInfo, PlayerInfo, Stack};

use super::story::{journey, place, span, tell};
use crate::terminal::{count, grouped, quoted, say, say_table, time};

pub fn print(answer: &Answer) -> io::Result<()> {
    match answer {
        Answer::Players { players, next, .. } => {
            list("players", PLAYER, players.iter().map(player))?;
            more(next)
        }
        Answer::Player(info) => {
            say_table(PLAYER, &[player(info)])?;
            say("")?;
            let worn = info.equipment.iter().map(|(slot, it)| stack(slot, it));
            let carried = info.inventory.iter().map(|it| stack("inventory", it));
            let kept = info.kept.iter().map(|it| stack("kept until the respawn", it));
            list("items", STACK, carried.chain(worn).chain(kept))
        }
        Answer::History { deaths, next, dropped, since, at, journeys, .. } => {
            if let Some(journeys) = journeys {
                let rows = journeys.iter().map(|it| journey(it, *at));
                list("journeys", ["world time", "journey", ""], rows)?;
                say("")?;
            }
            let rows = deaths.iter().flat_map(|death| tell(death, *at));
            list("deaths", ["world time", "what", ""], rows)?;
            if *dropped > 0 {
                say(format!("No longer kept: {}.", count(*dropped, "earlier death")))?;
            }
            if *since > 0 {
                let ago = span(at.saturating_sub(*since));
                say(format!("The history counts from {}, {ago} of world time ago.", time(*since)))?;
            }
            more(next)
        }
        Answer::Graves { graves, next, .. } => {
            list("graves", GRAVE, graves.iter().map(grave))?;
            more(next)
        }
        Answer::Grave { grave: info, items, .. } => {
            say_table(GRAVE, &[grave(info)])?;
            say("")?;
            list("items", STACK, items.iter().map(|it| stack(&info.grave, it)))
        }
        Answer::Storage { entries, next, keys, .. } => {
            let rows = entries.iter().map(|it| [it.key.to_string(), it.value.to_string()]);
            list("keys", ["key", "value"], rows)?;
            say(format!("The mod has {}.", count(*keys, "key")))?;
            more(&next.as_ref().map(|key| quoted(Path::new(key.as_str()))))
        }
        Answer::Moved { grave: it, .. } => {
            say(format!("{} lies at {}.", it.grave, place(it.position, it.interior)))
        }
        Answer::Returned { returned, order, left, .. } => {
            list("items", STACK, returned.iter().map(|it| stack("returned", it)))?;
            if let Some(order) = order {
                say(format!(
                    "The game hands them over with order {order}, once the owner is there."
                ))?;
            }
            left.iter().try_for_each(|it| {
                let (stacks, at) = (count(it.count, "stack"), place(it.position, it.interior));
                say(format!(
                    "No room for {stacks}, which {} keeps for its owner at {at}.",
                    it.grave
                ))
            })
        }
        other => say(format!("{other:?}")),
    }
}

fn list<const N: usize>(
    plural: &str,
    heading: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let rows = Vec::from_iter(rows);
    if rows.is_empty() { say(format!("No {plural}.")) } else { say_table(heading, &rows) }
}

fn more(next: &Option<impl std::fmt::Display>) -> io::Result<()> {
    next.iter().try_for_each(|next| say(format!("There are more: add --after {next}")))
}

const PLAYER: [&str; 5] = ["key", "name", "online", "state", "position"];

fn player(info: &PlayerInfo) -> [String; 5] {
    let mut state = info.state.to_string();
    state.extend(info.blocked.map(|why| format!(", {why}")));
    state.extend(info.held_by.iter().map(|name| format!(" by {name}")));
    state.extend(info.wait_ms.filter(|&ms| ms > 0).map(|ms| format!(", {} to wait", span(ms))));
    let online = if info.online { "yes" } else { "no" };
    let position = place(info.position, info.interior);
    [info.player.to_string(), info.name.to_string(), online.into(), state, position]
}

const GRAVE: [&str; 6] = ["grave", "kind", "owner", "stacks", "position", "expires at"];

fn grave(info: &GraveInfo) -> [String; 6] {
    let idle = if info.pending { "(waits for the game's save)" } else { "(clock stopped)" };
    [
        info.grave.to_string(),
        info.kind.to_string(),
        info.by_mod.as_ref().map_or_else(|| info.owner.to_string(), |name| format!("({name})")),
        info.count.to_string(),
        place(info.position, info.interior),
        info.expires_at.map_or_else(|| idle.into(), time),
    ]
}

const STACK: [&str; 4] = ["where", "quantity", "item", "data"];

fn stack(holder: &str, stack: &Stack) -> [String; 4] {
    let data = stack.data.as_ref().map_or("", |data| data.as_str());
    [holder.into(), grouped(stack.quantity.into()), stack.item.to_string(), data.into()]
}
