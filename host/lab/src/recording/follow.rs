//! Stands in for the game once a changed mod has made the match go another way.
//!
//! The recorded commands answered the old output. Sent as they are, one longer delay would make
//! every later life number stale, and the rest of the replay would say nothing.

mod orders;

use std::collections::BTreeMap;

use bardo::{Answer, Command, Op, Reply, Step, Text, World, command};
use serde_json::Value;

use crate::driving::player;

/// How often a held player asks again.
const RETRY_MS: u64 = 250;

#[derive(Default)]
pub(super) struct Follower {
    /// The replay's id for each recorded grave.
    graves: BTreeMap<Text, Text>,
    /// Players who were granted a respawn in the recording but not yet here, and when they ask next.
    asking: BTreeMap<Text, u64>,
    orders: orders::Orders,
}

impl Follower {
    /// Makes a command name the same life, revision, order or grave as it did when it got `reply`.
    pub fn translate(&self, command: &mut Command, reply: &Value, world: &World) {
        self.orders.translate(&mut command.op);
        if let Op::Death(command::Death { player: key, revision: Some(revision), .. }) =
            &mut command.op
        {
            let current = player(world, key).map_or(0, |info| info.revision);
            *revision = if reply["stale_revision"] == true { u64::MAX } else { current };
        }
        let grave = match &mut command.op {
            Op::Death(death) if death.life.is_some() => {
                let current = player(world, &death.player).map(|info| info.life);
                death.life = if reply["committed"] == true { current } else { Some(u64::MAX) };
                return;
            }
            Op::Confirm(confirm) if reply["ok"] == true => return confirm.life = None,
            Op::SetItems(set) if reply["ok"] == true => {
                return set.revision = player(world, &set.player).map_or(0, |info| info.revision);
            }
            Op::Open(open) => &mut open.grave,
            Op::Loot(loot) => &mut loot.grave,
            Op::Bless(bless) => &mut bless.grave,
            Op::Repair(repair) => &mut repair.grave,
            Op::InspectGrave(ask) => &mut ask.grave,
            Op::ReturnGrave(mend) => &mut mend.grave,
            Op::MoveGrave(mend) => &mut mend.grave,
            _ => return,
        };
        if let Some(own) = self.graves.get(grave) {
            *grave = own.clone();
        }
    }

    /// Pairs up the graves that one step made on each side, and the orders that fill and empty them.
    pub fn learn_graves(&mut self, recorded: &[Value], replayed: &[Value]) {
        fn made(lines: &[Value]) -> Option<&str> {
            let mut rest = lines.iter().skip_while(|line| line["event"] != "died");
            let victim = &rest.next()?["player"];
            rest.filter(|line| line["event"] == "grave" && line["owner"] == *victim).last()?["grave"]
                .as_str()
        }
        if let Some(grave) = made(recorded) {
            self.graves.insert(grave.into(), made(replayed).unwrap_or_default().into());
        }
        // What did not fit gets a new grave when its order is saved, and that is the latest grave.
        fn latest(lines: &[Value]) -> Option<&str> {
            lines.last().filter(|reply| reply["settled"].is_u64())?;
            let graves = lines.iter().filter(|line| line["event"] == "grave");
            graves.filter_map(|line| line["grave"].as_str()).max_by_key(|id| (id.len(), *id))
        }
        if let Some(grave) = latest(recorded) {
            let own = latest(replayed).unwrap_or(grave);
            self.graves.entry(grave.into()).or_insert_with(|| own.into());
        }
        self.orders.learn(recorded, replayed);
    }

    /// Notes whether a player who asked to respawn has to ask again.
    pub fn hear(&mut self, player: &Text, reply: Option<&Reply>, now: u64) {
        match reply.map(|reply| &reply.result) {
            Some(Ok(Answer::NotYet { wait_ms, .. })) => {
                self.asking.insert(player.clone(), now + wait_ms.unwrap_or(RETRY_MS))
            }
            _ => self.asking.remove(player),
        };
    }

    /// Sends the requests that fall due by `until`, and returns their events.
    pub fn ask_again(&mut self, world: &mut World, until: u64) -> Step {
        let mut whole = Step::default();
        while let Some((key, &at)) = self.asking.iter().min_by_key(|(_, at)| **at) {
            if at > until {
                break;
            }
            let (key, at) = (key.clone(), at.max(world.now()));
            let step = world.execute(at, command::Respawn::new(&key));
            self.hear(&key, step.reply.as_ref(), at);
            whole.events.extend(step.events);
        }
        whole
    }
}
