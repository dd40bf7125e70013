//! A victim's resources go into a pile first, and on to the killer once the death is settled. Only
//! then is it known what was really lost.

use bardo_sdk::items::{self, Destination, Holder, Keep, Loss};
use bardo_sdk::vocabulary::show;
use bardo_sdk::{Audience, Death, Life, PlayerId, Refusal, now_ms, storage};

const CREDIT_MS: u64 = 10_000;
const PILE_MS: u32 = 60_000;

fn claim_key(victim: Life) -> String {
    format!("claim:{}", victim.number)
}

fn claimant(death: &Death) -> Result<Option<PlayerId>, Refusal> {
    let team = death.victim.info()?.team;
    let attackers = death.victim.attackers()?.into_iter();
    let recent = attackers.filter(|it| now_ms() - it.last_at_ms < CREDIT_MS).map(|it| it.life);
    let is_enemy = |life: &Life| life.info().is_ok_and(|other| other.online && other.team != team);
    Ok(death.killer.into_iter().chain(recent).find(is_enemy).map(|life| life.player))
}

pub fn take_from(death: &Death, resources: &[String]) -> Result<(), Refusal> {
    let carried = death.victim.carried()?;
    let kept = (0..).zip(&carried).filter(|(_, held)| !resources.contains(&held.stack.item));
    let kept: Vec<u32> = kept.map(|(index, _)| index).collect();
    let loses_any = kept.len() < carried.len();
    death.victim.set_item_loss(Loss {
        keep: Keep::Stacks(kept),
        rest: Destination::Pile,
        lifetime_ms: Some(PILE_MS),
        ..Loss::default()
    })?;
    match claimant(death)? {
        Some(player) if loses_any => storage::set(&claim_key(death.victim), &player),
        _ => Ok(()),
    }
}

pub fn hand_over(victim: Life, pile: Option<&str>) -> Result<(), Refusal> {
    let Some(killer) = storage::get::<PlayerId>(&claim_key(victim))? else { return Ok(()) };
    storage::remove(&claim_key(victim))?;
    let mut piles = items::graves(Some(victim.player), None)?.into_iter();
    let Some(pile) = piles.find(|it| Some(it.id.as_str()) == pile) else { return Ok(()) };
    let gains = pile.contents.iter().map(|stack| format!("+{} {}", stack.quantity, stack.item));
    let news = gains.collect::<Vec<_>>().join(", ");
    items::transfer(Holder::Grave(pile.id), Holder::Player(killer), pile.contents)?;
    show::chat(&news, Audience::Player(killer))
}
