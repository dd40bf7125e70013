//! Moving, fighting and reporting deaths.

use bardo::{Vec3, command};
use rand::{RngExt, seq::IndexedRandom};

use super::{Bots, Presence, TICK_MS};

const WEAPONS: [&str; 6] = ["rifle", "shotgun", "pistol", "sniper", "grenade", "knife"];
const MELEE_WEAPONS: [&str; 4] = ["scimitar", "bow", "staff", "dagger"];
const BODY_PARTS: [&str; 5] = ["torso", "torso", "head", "arm", "leg"];
const HAZARDS: [&str; 3] = ["a fall", "Goblin", "lava"];
const WOUNDS_PER_KILL: f64 = 3.0;
const RANGE: f64 = 40.0;
const UNITS_PER_SECOND: f64 = 7.0;
/// However far a goal is, a bot closes this share of the way each second.
const SHARE_PER_SECOND: f64 = 0.25;
const SPAWN_GRACE_MS: u64 = 2000;
/// A bot looks at this many others, so a crowd costs no more for each than a small match.
const RIVALS_SEEN: usize = 16;

impl Bots {
    pub(super) fn roam_and_fight(&mut self, index: usize, now: u64) {
        let rival = self.nearest_rival(index, now);
        self.walk(index, rival);
        let (peaceful, here) = (self.plays_with_items(), self.bots[index].position);
        let in_range = rival.filter(|&rival| self.bots[rival].position.distance(here) <= RANGE);
        let weapons: &[&str] = if peaceful { &MELEE_WEAPONS } else { &WEAPONS };
        let seconds_per_kill = if peaceful { 40.0 } else { 8.0 };
        if let Some(victim) = in_range.filter(|_| self.is_modern)
            && self.once_in(seconds_per_kill / WOUNDS_PER_KILL)
        {
            let weapon = self.pick(weapons);
            self.wound(victim, index, weapon);
        }
        if let Some(victim) = in_range
            && self.once_in(seconds_per_kill)
        {
            let (weapon, body_part) = (self.pick(weapons), self.pick(&BODY_PARTS));
            self.wound(victim, index, weapon);
            let report = self.report_of(victim).killer(&self.bots[index].key);
            self.die(victim, report.weapon(weapon).body_part(body_part), now);
        } else if self.once_in(if peaceful { 90.0 } else { 240.0 }) {
            let hazard = self.pick(&HAZARDS);
            self.die(index, self.report_of(index).killed_by(hazard), now);
        } else if self.once_in(600.0) {
            self.die(
                index,
                self.report_of(index).killer(&self.bots[index].key).weapon("grenade"),
                now,
            );
        }
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words.choose(&mut self.rng).copied().unwrap_or_default()
    }

    fn nearest_rival(&self, index: usize, now: u64) -> Option<usize> {
        let (bot, count) = (&self.bots[index], self.bots.len());
        let others = (1..count.min(RIVALS_SEEN + 1)).map(|offset| (index + offset) % count);
        let rivals = others.filter(|&other| {
            let other = &self.bots[other];
            matches!(other.presence, Presence::Playing { since, .. } if now >= since + SPAWN_GRACE_MS)
                && other.interior == bot.interior
                && (other.team.is_none() || other.team != bot.team)
        });
        let distance = |other: usize| self.bots[other].position.distance(bot.position);
        rivals.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    fn walk(&mut self, index: usize, rival: Option<usize>) {
        let goal = match self.bots[index].goal {
            Some(goal) => goal,
            None => self.new_goal(index, rival),
        };
        let bot = &mut self.bots[index];
        let (from, distance) = (bot.position, bot.position.distance(goal));
        let stride = UNITS_PER_SECOND.max(distance * SHARE_PER_SECOND) * TICK_MS as f64 / 1000.0;
        bot.goal = (distance > stride).then_some(goal);
        let share = (stride / distance).min(1.0);
        let along = |from: f64, to: f64| ((from + (to - from) * share) * 10.0).round() / 10.0;
        bot.position = [along(from.x, goal.x), along(from.y, goal.y), along(from.z, goal.z)].into();
        let step = command::Move::new(&bot.key, bot.position);
        self.send(step);
    }

    /// Into a zone now and then; else somewhere near a rival, or near here.
    fn new_goal(&mut self, index: usize, rival: Option<usize>) -> Vec3 {
        let up = self.config.up;
        let mut goal = up.turn(self.bots[rival.unwrap_or(index)].position);
        if let Some(zone) =
            self.config.zones.choose(&mut self.rng).filter(|_| self.rng.random_bool(0.3))
        {
            let mut within = |axis: usize| {
                let share: f64 = self.rng.random();
                zone.min[axis] * (1.0 - share) + zone.max[axis] * share
            };
            (goal.x, goal.z) = (within(0), within(1));
        }
        goal.x += self.rng.random_range(-RANGE..RANGE);
        goal.z += self.rng.random_range(-RANGE..RANGE);
        self.config.bounds.clamp(up.turn(goal))
    }

    fn report_of(&self, victim: usize) -> command::Death {
        let bot = &self.bots[victim];
        let report = command::Death::new(&bot.key).life(bot.life).position(bot.position);
        match &bot.own {
            Some(own) => report.inventory(own.pack.view()).order(own.number()),
            None => report,
        }
    }

    /// Real servers report a death twice, or again long after.
    fn die(&mut self, victim: usize, mut report: command::Death, now: u64) {
        self.name_attackers(victim, &mut report);
        self.bots[victim].presence = Presence::Out;
        self.send(report.clone());
        if self.rng.random_bool(0.1) {
            let mut duplicate = report.clone();
            duplicate.life = None;
            self.send(duplicate);
        }
        if self.rng.random_bool(0.1) {
            self.late.push((now + self.rng.random_range(500..15_000), report.into()));
        }
    }
}
