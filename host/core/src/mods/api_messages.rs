//! What a running handler can tell the game, and the other mods.

use super::{Api, Deed, ModEvent, Task, To, is_listed};
use crate::{
    config::Permission,
    protocol::{Audience, Code, EventKind, Refusal, Text, refuse, written_bytes},
    rules::check_name,
    state::{Life, State},
};

/// These end two mods that answer each other, yet let a round's end speak of every player.
const MAX_DEPTH: u32 = 16;
const MAX_WORDS_PER_CHAIN: u32 = 10_000;

impl State {
    /// Queues a message or a change of team for the other mods, unless the chain has gone too far.
    pub(crate) fn tell_others(&mut self, event: ModEvent) -> Result<(), Refusal> {
        if !self.is_heard(event.handler()) {
            return Ok(());
        }
        if let Some(by) = self.acting_mod().cloned()
            && (self.chain.depth >= MAX_DEPTH
                || self.chain.count(by, Deed::Word) > MAX_WORDS_PER_CHAIN)
        {
            return refuse!(
                OverLimit,
                "mods keep answering each other; one command or timer is good for {MAX_WORDS_PER_CHAIN} messages, {MAX_DEPTH} deep"
            );
        }
        self.queue_task(Task::Tell(event), self.chain.depth + 1);
        Ok(())
    }

    fn pay_for_output(&mut self, bytes: usize) -> Result<(), Refusal> {
        let Some(call) = &mut self.call else { return Ok(()) };
        if !call.pay_for_output(bytes) {
            let rate = call.setup.limits.output_bytes;
            return refuse!(
                OverLimit,
                "the mod writes over {rate} bytes a second; send less, or raise `output_bytes`"
            );
        }
        Ok(())
    }

    fn emit(
        &mut self,
        by: &Text,
        name: &str,
        data: Option<&str>,
        to: Vec<Audience>,
    ) -> Result<(), Refusal> {
        check_name("event name", name)?;
        let data = self.parse_data(data, Code::InvalidData)?;
        if let Some(call) = &self.call {
            if call.setup.terms.emits.as_ref().is_some_and(|declared| !is_listed(declared, name)) {
                return refuse!(
                    Denied,
                    "the manifest does not declare `{name}`; add it to `emits`"
                );
            }
            if call.emits >= call.setup.limits.emits {
                return refuse!(OverLimit, "one handler may emit {} times", call.emits);
            }
        }
        let bytes = written_bytes(&(name, &data));
        for audience in to {
            self.pay_for_output(bytes + written_bytes(&audience))?;
            self.raise(
                audience,
                EventKind::Emitted { r#mod: by.clone(), name: name.into(), data: data.clone() },
            );
        }
        self.call.iter_mut().for_each(|call| call.emits += 1);
        Ok(())
    }
}

impl Api<'_> {
    pub fn emit(&mut self, name: &str, data: Option<&str>, to: To) -> Result<(), Refusal> {
        self.guarded("emit", Permission::Emit, |state, by| {
            let audience = match to {
                To::All => Audience::All,
                To::Player(id) => Audience::Player { to: state.player(id)?.key.clone() },
                To::Server => Audience::Server,
            };
            state.emit(&by, name, data, vec![audience])
        })
    }

    /// One event for each member, so that a game needs no notion of teams to keep the secret.
    pub fn emit_to_team(
        &mut self,
        team: &str,
        name: &str,
        data: Option<&str>,
    ) -> Result<(), Refusal> {
        self.guarded("emit-to-team", Permission::Emit, |state, by| {
            let online = state.tables.online.iter().filter_map(|&id| state.tables.players.get(id));
            let members = online.filter(|player| player.team.as_deref() == Some(team));
            let to = members.map(|member| Audience::Player { to: member.key.clone() }).collect();
            state.emit(&by, name, data, to)
        })
    }

    pub fn publish(
        &mut self,
        topic: &str,
        player: Option<Life>,
        data: Option<&str>,
    ) -> Result<(), Refusal> {
        self.guarded("publish", Permission::Publish, |state, sender| {
            check_name("topic", topic)?;
            let data = state.parse_data(data, Code::InvalidData)?;
            state.pay_for_output(written_bytes(&(topic, &data)))?;
            state.tell_others(ModEvent::Message { sender, topic: topic.into(), player, data })
        })
    }
}
