//! The end of a run: the commands stop, and time shows whether the gamemode finishes what it began.

use bardo::{Answer, Blocked, Permission, PlayerInfo, Step, World, command};
use serde_json::json;

use super::{
    Kind,
    case::{DAY_MS, Move},
    oracle::{Symptom, is_permitted},
    play::Play,
};

const FIRST_STRIDE_MS: u64 = 10_000;
/// In one longer jump, a busy timer would use up its budget and fall behind.
const QUIET_STRIDE_MS: u64 = 120_000;
const MOST_QUIET_STRIDES: u64 = 32;

impl Play {
    /// Waits for the holds to end and, with `until_quiet`, for all that the checks still await.
    /// Returns the steps of that time.
    pub fn outwait(&mut self, until_quiet: bool) -> Vec<Step> {
        let mut steps = Vec::new();
        self.played.own_moves = self.played.moves.len();
        self.outwait_holds(&mut steps);
        if until_quiet {
            self.outwait_checks(&mut steps);
        }
        if let Some(broken) = self.world().and_then(|world| self.wrong_elimination(world)) {
            self.note(Symptom::host_bug(broken));
        }
        steps
    }

    fn tick(&mut self, wait_ms: u64) -> Option<Step> {
        self.apply(&Move::after(wait_ms, command::Tick::new()))
    }

    fn outwait_holds(&mut self, steps: &mut Vec<Step>) {
        let Some(world) = self.world() else { return };
        let (began, cap_ms) = (world.now(), u64::from(world.config().respawn.max_delay_ms));
        // A hold that began shortly before the cap could not show whether it would have ended.
        let judged = |info: PlayerInfo| {
            let since = *self.oracle.out_since.get(&info.player)?;
            (began < since + cap_ms / 2).then(|| (since + cap_ms - 1, info))
        };
        let mut suspects: Vec<_> = held(world, false).into_iter().filter_map(judged).collect();
        let mut stride_ms = FIRST_STRIDE_MS;
        while let Some(world) = self.world() {
            let still = held(world, false);
            suspects.retain(|(_, info)| {
                still.iter().any(|s| (&s.player, s.life) == (&info.player, info.life))
            });
            let Some((last_ms, info)) = suspects.iter().min_by_key(|(last_ms, _)| *last_ms) else {
                return;
            };
            let now = world.now();
            if now < *last_ms {
                steps.extend(self.tick(stride_ms.min(last_ms - now)));
                stride_ms = DAY_MS.min(stride_ms * 3);
                continue;
            }
            // Timers that are behind might yet have ended the hold.
            if world.next_deadline().is_none_or(|deadline| deadline > now) {
                let symptom = held_to_cap(info, began, *last_ms, cap_ms);
                self.played.symptoms.push((self.played.own_moves, symptom));
            }
            return;
        }
    }

    /// The present time, and the later ones at which the checks have more to judge.
    fn awaited(&self) -> Option<(u64, Vec<u64>)> {
        let host = self.host.as_ref()?;
        let (now, mut deadlines) = (host.world().now(), host.judge().deadlines());
        deadlines.retain(|at| *at > now);
        Some((now, deadlines))
    }

    fn outwait_checks(&mut self, steps: &mut Vec<Step>) {
        // Rounds may follow each other for ever, so only what is awaited now sets the end.
        let Some((began, deadlines)) = self.awaited() else { return };
        let Some(end) = deadlines.into_iter().max() else { return };
        let longest_ms = QUIET_STRIDE_MS.max((end - began) / MOST_QUIET_STRIDES);
        let mut stride_ms = FIRST_STRIDE_MS;
        while let Some((now, deadlines)) = self.awaited()
            && let Some(next) = deadlines.into_iter().min().filter(|next| *next <= end)
        {
            steps.extend(self.tick(stride_ms.min(next - now)));
            stride_ms = longest_ms.min(stride_ms * 3);
        }
    }

    /// An elimination may outlast the play, but it needs a permission and has a cap of its own.
    fn wrong_elimination(&self, world: &World) -> Option<&'static str> {
        let (config, rules) = (world.config(), &world.config().respawn);
        let cap_ms = u64::from(rules.max_elimination_ms.max(rules.max_delay_ms));
        held(world, true).into_iter().find_map(|PlayerInfo { player, held_by, .. }| {
            if !held_by.iter().any(|by| is_permitted(config, Some(by), &[Permission::Eliminate])) {
                return Some("a mod without `eliminate` put a player out of the round");
            }
            let since = self.oracle.out_since.get(&player)?;
            (world.now() > since + cap_ms).then_some("an elimination outlasted its cap")
        })
    }
}

/// The online players whom a mod has eliminated, or else those whom one holds.
fn held(world: &World, is_eliminated: bool) -> Vec<PlayerInfo> {
    let Ok(Answer::Players { mut players, .. }) = world.peek(command::Players::new()) else {
        return Vec::new();
    };
    let is_meant = |blocked| (blocked == Blocked::Eliminated) == is_eliminated;
    players.retain(|it| it.online && it.blocked.is_some_and(is_meant) && !it.held_by.is_empty());
    players
}

fn held_to_cap(info: &PlayerInfo, from_ms: u64, last_ms: u64, cap_ms: u64) -> Symptom {
    let PlayerInfo { player, state, held_by, .. } = info;
    let holder = held_by.first().cloned().unwrap_or_default();
    let message = format!(
        "`{holder}` holds `{player}`, who is {state}, until the cap of {cap_ms} ms ends it; set a \
         timer that releases or respawns them"
    );
    let days = (from_ms..last_ms).step_by(DAY_MS as usize).skip(1);
    let mut epilogue: Vec<_> = days.map(|at| json!({ "op": "tick", "at": at })).collect();
    epilogue.push(
        json!({ "op": "player", "player": player, "at": last_ms, "expect": { "held_by": [] } }),
    );
    Symptom { epilogue, ..Symptom::new(Kind::HeldToCap, &format!("{holder} {state}"), message) }
}
