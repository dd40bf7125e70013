//! Writing the history of deaths, and reading it.
//!
//! A death that moves no item writes no row of its own. Its few facts stay with the dead player, in
//! a [`Cause`], until there is more to tell: most often the respawn. Only then is it filed.

use std::sync::Arc;

use super::{Dying, queries::page};
use crate::{
    config::ZoneKind,
    mods::{Destination, Keep, Loss},
    protocol::{
        Answer, DeathRecord, Fate, FateKind, Keeping, LossRule, LossTarget, Refusal, Stack, Tally,
        Text, command::History,
    },
    state::{Cause, Grave, GraveId, Life, Player, Row, State},
};

/// The counter with the world time from which the history is whole.
const SINCE: &str = "history-since";
const MAX_FATES: usize = 32;
/// Under a limit that was lowered, the history shrinks a little with each death.
const PRUNED_PER_DEATH: usize = 4;

pub(super) fn tally<'a>(stacks: impl IntoIterator<Item = &'a Stack>) -> Tally {
    tally_units(stacks.into_iter().map(|stack| (stack, stack.quantity)))
}

pub(super) fn tally_units<'a>(parts: impl Iterator<Item = (&'a Stack, u32)>) -> Tally {
    let mut tally = Tally::new();
    for (stack, units) in parts.filter(|&(_, units)| units > 0) {
        *tally.entry(stack.item.clone()).or_default() += u64::from(units);
    }
    tally
}

impl DeathRecord {
    /// Looting a stack at a time is one fate.
    fn add_fate(&mut self, mut fate: Fate) {
        let goes_on = |last: &mut Arc<Fate>| {
            matches!(fate.what, FateKind::Looted | FateKind::Taken | FateKind::Added)
                && (last.what, &last.grave, &last.by, &last.to)
                    == (fate.what, &fate.grave, &fate.by, &fate.to)
        };
        for (item, units) in self.fates.pop_if(goes_on).iter().flat_map(|last| &last.items) {
            let sum = fate.items.entry(item.clone()).or_default();
            *sum = sum.saturating_add(*units);
        }
        self.fates.push(fate.into());
        if self.fates.len() > MAX_FATES {
            self.fates.remove(0);
            self.fates_dropped = Some(self.fates_dropped.unwrap_or(0).saturating_add(1));
        }
    }
}

impl State {
    /// The death that this player is in, whether or not it is filed.
    pub(super) fn present_death(&self, player: &Player) -> Option<DeathRecord> {
        let (dead, history) = (player.dead()?, &self.tables.history);
        let mut death = match &player.cause {
            None => DeathRecord::clone(history.get(&player.key, player.life)?),
            Some(_) if self.config.limits.deaths_per_player == 0 => return None,
            &Some(Cause { ref killer, ref weapon, duel, skulled, protected }) => DeathRecord {
                player: player.key.clone(),
                name: player.name.clone(),
                life: player.life,
                number: history.of(&player.key).last().map_or(1, |it| it.number.saturating_add(1)),
                at: dead.at,
                killer: killer.clone(),
                killed_by: player.last_death.as_ref()?.killed_by.clone(),
                weapon: weapon.clone(),
                assists: Vec::new(),
                by_mod: None,
                position: dead.position,
                interior: dead.interior,
                rule: LossRule {
                    by: None,
                    keep: Keeping::Everything,
                    units: None,
                    rest: LossTarget::Grave,
                    zone: if duel { self.config.zone_at(dead.position) } else { ZoneKind::None },
                    duel,
                    skulled,
                    protected,
                },
                kept: Tally::new(),
                lost: Tally::new(),
                pending: false,
                short: Tally::new(),
                grave: None,
                fates: Vec::new(),
                fates_dropped: None,
                decided_by: None,
                delay_ms: None,
                respawn: None,
            },
        };
        death.decided_by = dead.decision.as_ref().map(|decision| decision.by.clone());
        death.delay_ms = dead.decided_delay_ms();
        Some(death)
    }

    /// The caller ends the player's [`Cause`], if they have one.
    pub(super) fn file_death(&mut self, death: DeathRecord) {
        let (key, limits) = (death.player.clone(), &self.config.limits);
        let (most_own, most) = (limits.deaths_per_player as usize, limits.deaths as usize);
        self.write(Row::Death(key.clone(), death.life, Some(death.into())));
        for _ in most_own..self.tables.history.of(&key).len() {
            self.write(Row::Death(key.clone(), self.tables.history.of(&key)[0].life, None));
        }
        for _ in 0..self.tables.history.len().saturating_sub(most).min(PRUNED_PER_DEATH) {
            let Some(oldest) = self.tables.history.iter().next().cloned() else { break };
            self.write(Row::Death(oldest.player.clone(), oldest.life, None));
            self.write(Row::Counter(SINCE.into(), Some(oldest.at.max(self.history_since()))));
        }
    }

    /// Does nothing for a death that is not, or no longer, in the history.
    pub(super) fn amend_death(
        &mut self,
        key: &str,
        life: u64,
        edit: impl FnOnce(&mut DeathRecord),
    ) {
        let is_unfiled = |(_, player): &(_, &Player)| player.life == life && player.cause.is_some();
        let death = match self.tables.players.find(key).filter(is_unfiled) {
            Some((id, player)) => {
                self.present_death(player).inspect(|_| self.edit_player(id, |it| it.cause = None))
            }
            None => self.tables.history.get(key, life).map(|death| DeathRecord::clone(death)),
        };
        if let Some(mut death) = death {
            edit(&mut death);
            self.file_death(death);
        }
    }

    #[cold]
    pub(super) fn note_attackers(&mut self, victim: Life, assists: &[Text], by_mod: Option<&Text>) {
        self.amend_death(&self.key_of(victim.player), victim.number, |death| {
            (death.assists, death.by_mod) = (assists.into(), by_mod.cloned());
        });
    }

    /// `by` is the mod that chose the `loss`.
    pub(super) fn note_loss(
        &mut self,
        dying: &Dying,
        (by, loss): (Option<&Text>, &Loss),
        [kept, lost]: [Tally; 2],
        grave: Option<GraveId>,
    ) {
        let (keep, units) = match loss.keep {
            Keep::Everything => (Keeping::Everything, None),
            Keep::Top(units) => (Keeping::Top, Some(units)),
            Keep::Stacks(_) => (Keeping::Stacks, None),
        };
        let rest = match loss.rest {
            Destination::Grave => LossTarget::Grave,
            Destination::Pile => LossTarget::Pile,
            Destination::Destroy => LossTarget::Destroy,
        };
        let zone = self.config.zone_at(dying.position);
        let pending = self.game_keeps_items() && !lost.is_empty();
        self.amend_death(&self.key_of(dying.victim.player), dying.victim.number, |death| {
            death.rule = LossRule { by: by.cloned(), keep, units, rest, zone, ..death.rule };
            (death.kept, death.lost, death.pending) = (kept, lost, pending);
            death.grave = grave.map(Grave::name);
        });
    }

    /// A fate of now, with no details.
    pub(super) fn fate(&self, what: FateKind, grave: GraveId, stacks: &[Stack]) -> Fate {
        let (at, grave, items) = (self.now(), Grave::name(grave), tally(stacks));
        let (by, by_name, to, position, reason) = Default::default();
        Fate { what, at, grave, by, by_name, to, items, position, reason }
    }

    /// `grave` may be gone by now.
    pub(super) fn note_fate(&mut self, grave: &Grave, fate: Fate) {
        if let Some(life) = grave.death {
            self.amend_death(&grave.owner_key, life, |death| death.add_fate(fate));
        }
    }

    /// For items that have just reached a grave.
    pub(super) fn note_arrival(
        &mut self,
        what: FateKind,
        id: GraveId,
        stacks: &[Stack],
        by: Option<Text>,
    ) {
        if let Some(grave) = self.tables.graves.get(&id).cloned() {
            let position = (what == FateKind::NoRoom).then_some(grave.position);
            self.note_fate(&grave, Fate { by, position, ..self.fate(what, id, stacks) });
        }
    }

    /// The world time from which no death is missing, but those past a player's own limit.
    pub fn history_since(&self) -> u64 {
        self.tables.counters.get(SINCE).copied().unwrap_or(0)
    }

    pub(crate) fn history_page(&self, ask: &History) -> Result<Answer, Refusal> {
        super::check_name("player key", &ask.player)?;
        let player = self.tables.players.find(&ask.player);
        let present = player.and_then(|(_, player)| self.present_death(player)).map(Arc::new);
        let present_life = present.as_ref().map(|death| death.life);
        let filed = self.tables.history.of(&ask.player).iter().rev();
        let filed = filed.filter(|it| Some(it.life) != present_life).map(|it| it.record.clone());
        let most = self.config.limits.deaths_per_player as usize;
        let all: Vec<_> = present.into_iter().chain(filed).take(most).collect();
        let dropped = all.last().map_or(0, |oldest| oldest.number.saturating_sub(1));
        let wanted = all.into_iter().filter(|death| ask.after.is_none_or(|life| death.life < life));
        let (deaths, next) = page(wanted.map(|death| (death.life, death)), ask.limit, true);
        let journeys = ask.after.is_none().then(|| self.journeys(&ask.player)).flatten();
        let (since, at) = (self.history_since(), self.now());
        Ok(Answer::History { deaths: deaths.into(), next, dropped, since, at, journeys })
    }

    /// Of all players, oldest first. It looks at each of them, so it is for a world that has just
    /// opened.
    pub fn latest_deaths(&self, most: usize) -> Vec<Arc<DeathRecord>> {
        let players = self.tables.players.iter().map(|(_, player)| player);
        let unfiled = players.filter(|player| player.cause.is_some());
        let unfiled = unfiled.filter_map(|player| self.present_death(player)).map(Arc::new);
        let mut all: Vec<_> =
            self.tables.history.iter().rev().take(most).cloned().chain(unfiled).collect();
        all.sort_unstable_by_key(|death| (death.at, death.life));
        all.split_off(all.len().saturating_sub(most))
    }
}
