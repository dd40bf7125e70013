//! Hits, attackers and wishes. Only a mod for API 1.1 can hear them, so they are sent only beside
//! one, and a seed plays for any other mod what it always did.

use bardo::{Ability, Json, ReportedAttacker, command, config::Trigger};
use rand::{RngExt, seq::IndexedRandom};
use serde_json::json;

use super::Bots;

const MOST_ATTACKERS: usize = 4;

impl Bots {
    pub(super) fn greet(&mut self) {
        if self.is_modern && !std::mem::replace(&mut self.has_greeted, true) {
            let can: Vec<_> = Ability::ALL.iter().map(|ability| ability.as_str().into()).collect();
            self.send(command::Hello::new().can(can));
        }
    }

    pub(super) fn wound(&mut self, victim: usize, attacker: usize, weapon: &str) {
        if !self.is_modern {
            return;
        }
        let (key, damage) = (self.bots[attacker].key.clone(), self.rng.random_range(1..=40_u8));
        let bot = &mut self.bots[victim];
        let earlier = bot.hurt_by.iter().position(|other| other.attacker == key);
        let mut sum = earlier.map_or(ReportedAttacker::new(&key), |at| bot.hurt_by.remove(at));
        sum.damage = Some(sum.damage.unwrap_or(0.0) + f64::from(damage));
        sum.weapon = Some(weapon.into());
        bot.hurt_by.truncate(MOST_ATTACKERS - 1);
        bot.hurt_by.insert(0, sum);
        let hit = command::Hit::new(&bot.key, key).life(bot.life).damage(f64::from(damage));
        self.send(hit.weapon(weapon));
    }

    /// Some games count the attackers themselves.
    pub(super) fn name_attackers(&mut self, victim: usize, report: &mut command::Death) {
        let attackers = std::mem::take(&mut self.bots[victim].hurt_by);
        if !attackers.is_empty() && self.rng.random_bool(0.3) {
            report.attackers = Some(attackers);
        }
    }

    /// What a player might type: the name of someone to come back beside.
    pub(super) fn wish(&mut self) -> Option<Json> {
        if !self.is_modern || self.rng.random_bool(0.5) {
            return None;
        }
        json!({ "text": self.bots.choose(&mut self.rng)?.key }).try_into().ok()
    }

    /// Under the timer a request ends the default wait, so it is sent only for a mod that needs it.
    pub(super) fn wish_under_timer(&mut self, index: usize) {
        if self.wishes_are_needed
            && self.config.respawn.trigger == Trigger::Timer
            && self.once_in(10.0)
            && let Some(wish) = self.wish()
        {
            self.send(command::Respawn::new(&self.bots[index].key).data(wish));
        }
    }
}
