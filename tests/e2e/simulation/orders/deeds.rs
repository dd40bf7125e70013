//! What the players do.

use bardo::{Answer, Stack, Vec3, World, command};
use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg64Mcg;

use super::game::{Game, Save};
use crate::simulation::play::{PLAYERS, look};

fn some_stack(rng: &mut Pcg64Mcg) -> Stack {
    match rng.random_range(0..3) {
        0 => Stack::new("sword", 1).with_data(Some(rng.random_range(1..4_u64).into())),
        1 => Stack::new("lobster", rng.random_range(1..=10)),
        _ => Stack::new("coins", rng.random_range(1..250)),
    }
}

/// The world is only looked at for what a game would have heard: lives and graves.
pub fn act(game: &mut Game, world: &World, rng: &mut Pcg64Mcg) {
    let (key, other) = (*PLAYERS.choose(rng).unwrap(), *PLAYERS.choose(rng).unwrap());
    let position = Vec3::from([rng.random_range(-7..=7).into(), 0.0, 0.0]);
    let held = game.player(key).pack.stacks().choose(rng).cloned();
    let (view, number) = (game.player(key).pack.view(), game.player(key).number());
    match (rng.random_range(0..100), held) {
        (0..10, _) => {
            game.send(key, command::Join::new(key).position(position).placed(rng.random_bool(0.5)));
            game.ask(key);
        }
        (10..12, _) => game.send(key, command::Leave::new(key)),
        (12..24, _) => {
            let life = look(world, key).map_or(0, |info| info.life);
            let mut death = command::Death::new(key).life(life).killer(other).position(position);
            death.inventory = rng.random_bool(0.9).then_some(view);
            death.order = rng.random_bool(0.8).then_some(number);
            game.send(key, death);
        }
        (24..34, _) => game.send(key, command::Respawn::new(key)),
        (34..37, _) => game.send(key, command::ForceSpawn::new(key)),
        (37..40, _) => game.send(key, command::Carrying::new(key).inventory(view).order(number)),
        (40..44, _) => {
            let Stack { item, quantity, data, .. } = some_stack(rng);
            let mut give = command::Give::new(key, item, quantity);
            give.data = data;
            game.send(key, give);
        }
        (44..47, _) => game.send(key, command::Take::new(key, "coins", rng.random_range(1..99))),
        (47..51, Some(stack)) => game.player(key).spend(&stack),
        (51..59, Some(stack)) => {
            let Save { players, chest } = &mut game.live;
            players.get_mut(key).unwrap().pack.move_to(chest, &stack);
        }
        (59..66, _) => {
            let Save { players, chest } = &mut game.live;
            let Some(stack) = chest.stacks().choose(rng).cloned() else { return };
            chest.move_to(&mut players.get_mut(key).unwrap().pack, &stack);
        }
        (66..88, _) => {
            let Ok(Answer::Graves { graves, .. }) = world.peek(command::Graves::new()) else {
                panic!("the graves cannot be listed");
            };
            let Some(grave) = graves.choose(rng) else { return };
            match rng.random_range(0..10) {
                0..2 => return game.send(key, command::ReturnGrave::new(&grave.grave)),
                2 => {
                    return game
                        .send(key, command::MoveGrave::new(&grave.grave).position(position));
                }
                _ => {}
            }
            let key = if rng.random_bool(0.6) { grave.owner.as_str() } else { key };
            let loot = command::Loot::new(key, &grave.grave).position(grave.position);
            game.send(
                key,
                if rng.random_bool(0.2) { loot.item("coins").quantity(7) } else { loot },
            );
        }
        (88..90, _) => game.send(key, command::GameEvent::new("poke").player(key)),
        _ => game.player(key).find(&some_stack(rng)),
    }
}
