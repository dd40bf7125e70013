//! From an op to the rule that carries it out.

use super::Engine;
use crate::{
    mods::ModEvent,
    protocol::{
        Answer, Code, Op, PROTOCOL_VERSION, Refusal, Stack,
        command::{Death, GameEvent, Hello, Join, SendPlayer},
        refuse,
    },
    rules::{Adoption, Report, check_name},
    state::PlayerId,
};

const DONE: Answer = Answer::Done {};

fn ordered(order: Option<u64>) -> Answer {
    order.map_or(DONE, |order| Answer::Ordered { order })
}

impl Engine {
    /// Runs an op and all that follows from it at this instant. A refused op changes nothing.
    #[inline]
    pub(super) fn run(&mut self, op: &Op) -> Result<Answer, Refusal> {
        let mark = self.state.mark();
        self.begin_chain(false);
        self.is_in_command = true;
        let result = self.apply(op);
        match result {
            Ok(_) => self.settle(),
            // The player has left, and only the reply is not final.
            Err(Refusal { code: Code::InTransit, .. }) if matches!(op, Op::SendPlayer(_)) => {
                self.settle();
            }
            Err(_) => self.state.roll_back(mark),
        }
        result
    }

    #[inline]
    fn apply(&mut self, op: &Op) -> Result<Answer, Refusal> {
        let state = &mut *self.state;
        match op {
            Op::Death(report) => return self.death(report),
            Op::Join(join) => return self.join(join.clone()),
            Op::Respawn(request) => return self.request_respawn(request),
            Op::Hit(hit) => state.hit(hit)?,
            Op::Hello(Hello { can: Some(can), .. }) => {
                self.learn_abilities(can);
                return self.query(op);
            }
            Op::ForceSpawn(spawn) => {
                return Ok(Answer::Spawned { life: state.force_spawn(spawn)? });
            }
            Op::SetItems(set) => {
                return Ok(Answer::ItemsSet { revision: state.set_items(set.clone())? });
            }
            Op::Loot(loot) => {
                return state.loot(loot).map(|(taken, order)| Answer::Looted { taken, order });
            }
            Op::Orders(ask) => return state.orders(ask),
            Op::Saved(saved) => return state.saved(saved),
            Op::Carrying(seen) => return Ok(Answer::Viewed { left_out: state.carrying(seen)? }),
            Op::ReturnGrave(mend) => return state.return_grave(mend),
            Op::MoveGrave(mend) => return state.move_grave(mend),
            Op::LeaveAll(_) => return self.leave_all(),
            Op::SendPlayer(send) => return self.send_player(send),
            Op::RunErrand(run) => {
                return Ok(Answer::Errand { report: state.run_errand(&run.errand)?.into() });
            }
            Op::Leave(leave)
                if state.departure(&leave.player).is_some_and(|it| it.is_connected) =>
            {
                state.disconnect(&leave.player);
            }
            Op::Leave(leave) => {
                let id = state.online(&leave.player)?.0;
                self.leave(id, |engine, event, id| {
                    engine.state.leaving = Some(id);
                    engine.tell_all(event);
                    engine.kill_leaver(id);
                    engine.state.leaving = None;
                })?;
            }
            Op::Move(to) => state.move_player(to)?,
            Op::Confirm(confirm) => state.confirm(confirm)?,
            Op::Set(set) => state.set_facts(set.clone())?,
            Op::Give(give) => {
                let stack = Stack::new(&give.item, give.quantity).with_data(give.data.clone());
                return state.give(state.known(&give.player)?.0, stack).map(ordered);
            }
            Op::Take(take) => {
                let stack = Stack::new(&take.item, take.quantity).with_data(take.data.clone());
                return state.take(state.known(&take.player)?.0, stack).map(ordered);
            }
            Op::Equip(equip) => state.equip(equip)?,
            Op::Unequip(unequip) => state.unequip(unequip)?,
            Op::Bless(bless) => state.bless(bless)?,
            Op::Repair(repair) => state.repair(repair)?,
            Op::GameEvent(event) => self.game_event(event.clone())?,
            Op::Tick(_) => {}
            Op::Load(load) => self.load(&load.r#mod)?,
            Op::Unload(unload) => self.unload(&unload.r#mod)?,
            Op::Reload(reload) => self.reload(&reload.r#mod)?,
            query => return self.query(query),
        }
        Ok(DONE)
    }

    /// Answers an op that only reads, without moving time.
    pub fn query(&self, op: &Op) -> Result<Answer, Refusal> {
        let state = &*self.state;
        Ok(match op {
            Op::Hello(_) => Answer::Hello {
                protocol: PROTOCOL_VERSION,
                world: state.world.clone(),
                seq: state.clock.last_seq + state.events.len() as u64,
                at: state.now(),
                resync: false,
                rules: Some(state.world_rules().into()),
            },
            Op::Open(open) => Answer::Opened { items: state.open_grave(open)? },
            Op::Player(ask) => {
                Answer::Player(state.player_info(state.known(&ask.player)?.0)?.into())
            }
            Op::Players(ask) => state.players_page(ask)?,
            Op::Locks(page) => state.locks_page(page.after, page.limit),
            Op::Graves(ask) => state.graves_page(ask),
            Op::History(ask) => state.history_page(ask)?,
            Op::Storage(ask) => state.storage_page(ask)?,
            Op::InspectGrave(ask) => {
                let (id, grave) = state.find_grave(&ask.grave)?;
                Answer::Grave { grave: grave.info(id).into(), items: grave.items.clone() }
            }
            Op::Ledger(_) => {
                let (balanced, items) = state.ledger();
                Answer::Ledger { balanced, items }
            }
            Op::Mods(_) => {
                Answer::Mods { mods: self.slots.iter().map(|s| s.info(state)).collect() }
            }
            other => return refuse!(InvalidCommand, "`{}` changes the world", other.name()),
        })
    }

    #[inline]
    fn death(&mut self, report: &Death) -> Result<Answer, Refusal> {
        let (life, reason, items, order) = match &mut self.state.report_death(report, None)? {
            &mut Report::Ignored { life, reason } => (life, Some(reason), None, None),
            Report::Committed { life, event, items } => {
                self.tell_all(event);
                (*life, None, items.take(), self.state.settle_death())
            }
        };
        let Adoption { left_out, stale_revision } = items.map(|items| *items).unwrap_or_default();
        let committed = reason.is_none();
        Ok(Answer::Death { committed, life, reason, left_out, stale_revision, order })
    }

    fn join(&mut self, join: Join) -> Result<Answer, Refusal> {
        let found = self.state.tables.players.find(&join.player);
        let returning = found.is_some_and(|(_, player)| !player.has_just_arrived());
        let known = found.map(|(id, player)| (id, player.is_online()));
        let id = match known {
            Some((id, true)) => id,
            Some((id, false)) if !returning => self.state.welcome(id, join).map(|()| id)?,
            Some((id, false)) => self.state.bring_back(id, join).map(|()| id)?,
            None => self.state.add_player(join)?,
        };
        if known.is_none_or(|(_, online)| !online) {
            let player = self.state.life(id)?;
            self.tell_all(&ModEvent::Join { player, returning });
            // The reply tells the state after any grant that is due at once.
            self.settle();
        }
        let player = self.state.player(id)?;
        Ok(Answer::Joined { life: player.life, state: player.state(self.state.now()) })
    }

    /// The game sends them, so they have not fled, and no mod can kill them as they leave.
    fn send_player(&mut self, send: &SendPlayer) -> Result<Answer, Refusal> {
        let id = self.state.check_sendable(send)?;
        let (player, is_online) = (self.state.life(id)?, self.state.player(id)?.is_online());
        if is_online {
            self.state.take_offline(id);
            self.tell_all(&ModEvent::Leave { player });
        }
        Err(self.state.depart(id, &send.to, is_online))
    }

    fn leave_all(&mut self) -> Result<Answer, Refusal> {
        let travelling: Vec<_> = self.state.tables.travel.departures.keys().cloned().collect();
        travelling.iter().for_each(|key| self.state.disconnect(key));
        let online: Vec<_> = self.state.tables.online.iter().copied().collect();
        // There may be more of them than a step has room for. None has fled, so none can be killed.
        let tell = |engine: &mut Self, event: &ModEvent, _| {
            engine.state.queue(event.clone());
            engine.deliver_queued();
        };
        online.iter().try_for_each(|&id| self.leave(id, tell))?;
        Ok(Answer::AllLeft { left: online.len() as u64 })
    }

    fn leave(
        &mut self,
        id: PlayerId,
        tell: fn(&mut Self, &ModEvent, PlayerId),
    ) -> Result<(), Refusal> {
        let player = self.state.life(id)?;
        self.state.take_offline(player.player);
        tell(self, &ModEvent::Leave { player }, id);
        self.state.forget_unless_kept(player.player);
        Ok(())
    }

    fn game_event(&mut self, GameEvent { name, player, data }: GameEvent) -> Result<(), Refusal> {
        check_name("event name", &name)?;
        self.state.check_value(data.as_ref())?;
        let player = player.map(|key| self.state.life(self.state.online(&key)?.0)).transpose()?;
        self.tell_all(&ModEvent::Game { name, player, data });
        Ok(())
    }
}
