//! What everything that plays a world needs: scenarios, replays and the fuzzer.

use bardo::{Answer, Command, Config, Op, PlayerInfo, Shorts, Step, Text, World, command};

pub(crate) fn drain(world: &mut World) -> Step {
    world.flush();
    let mut whole = Step::default();
    while let Some(step) = world.poll() {
        whole.events.extend(step.events);
        whole.reply = step.reply.or(whole.reply);
    }
    whole
}

/// Keeps a busy machine from changing a run's outcome: fuel, which repeats, ends a call first.
pub(crate) fn relax_timeouts(config: &mut Config, at_least_ms: u32) {
    let own = config.mods.iter_mut().filter_map(|entry| entry.limits.as_mut());
    for limits in own.chain([&mut config.mod_limits]) {
        limits.timeout_ms = limits.timeout_ms.max(at_least_ms);
    }
}

pub(crate) fn player(world: &World, key: &Text) -> Option<Box<PlayerInfo>> {
    match world.peek(command::Player::new(key)) {
        Ok(Answer::Player(info)) => Some(info),
        _ => None,
    }
}

/// Makes a command name the player's present life or revision, if it names any.
pub(crate) fn bind(mut command: Command, world: &World) -> Command {
    let life = |key: &Text, named: &mut Option<u64>| {
        if let Some(named) = named.as_mut().filter(|named| **named != 0) {
            *named = player(world, key).map_or(*named, |info| info.life);
        }
    };
    match &mut command.op {
        Op::Death(death) => {
            life(&death.player, &mut death.life);
            if let Some(revision) = &mut death.revision {
                *revision = player(world, &death.player).map_or(0, |info| info.revision);
            }
        }
        Op::Confirm(confirm) => life(&confirm.player, &mut confirm.life),
        Op::Hit(hit) => life(&hit.player, &mut hit.life),
        Op::SetItems(set) => set.revision = player(world, &set.player).map_or(0, |p| p.revision),
        _ => {}
    }
    command
}

/// The player whose item order a command names, that order's number, and any shorts.
pub(crate) fn named_order(op: &mut Op) -> Option<(&Text, &mut u64, Option<&mut Shorts>)> {
    use command::{Carrying, Death, Saved};
    match op {
        Op::Death(Death { player, order: Some(order), .. })
        | Op::Carrying(Carrying { player, order: Some(order), .. }) => Some((player, order, None)),
        Op::Orders(question) => Some((&question.player, &mut question.after, None)),
        Op::Saved(Saved { player, order, short, .. }) => Some((player, order, short.as_mut())),
        _ => None,
    }
}
