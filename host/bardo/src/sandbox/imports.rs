//! The host's side of `bardo:gamemode`. Each function is charged, then passed to the core.

use wasmtime::{Result, component::LinkerInstance};

use super::{
    fault::Stop,
    fuel::{Extra, weight, weight_of_stacks},
    host::{
        Cx, Host, charge, charge_bytes, charge_json,
        cost::{HEAVY, LIST_ENTRY, READ, WRITE},
        enter, grant,
    },
    wit::{
        env, items, players, respawn, storage, timers,
        types::{Life, Spawn, Vec3},
    },
};
use crate::{FaultReason, Refusal, Stack, Text};

type Instance<'a> = LinkerInstance<'a, Host>;

/// An interface that this version does not have gets nothing, and fails to link if it needs anything.
pub(super) fn define(interface: &str, instance: &mut Instance) -> Result<()> {
    match interface {
        "respawn" => define_respawn(instance),
        "players" => define_players(instance),
        "items" => define_items(instance),
        "storage" => define_storage(instance),
        "timers" => define_timers(instance),
        "env" => define_env(instance),
        "sources" => define_sources(instance),
        _ => Ok(()),
    }
}

/// A refusal is a value for the guest. Only running out of fuel is an error for wasmtime.
#[inline]
fn answer<T, E: From<Refusal>>(result: Result<T, Refusal>) -> Result<(Result<T, E>,)> {
    Ok((result.map_err(E::from),))
}

fn data_of(point: &Option<Spawn>) -> Option<&str> {
    point.as_ref()?.data.as_deref()
}

fn define_respawn(instance: &mut Instance) -> Result<()> {
    let answer = answer::<(), respawn::Error>;
    type SetRespawn = (Life, Option<u32>, Option<Spawn>);
    instance.func_wrap(
        "set-respawn",
        move |mut cx: Cx, (victim, delay_ms, point): SetRespawn| {
            charge_json(&mut cx, data_of(&point))?;
            let mut api = enter(&mut cx, WRITE, &[data_of(&point)])?;
            answer(api.set_respawn(victim.into(), delay_ms, point.map(Into::into)))
        },
    )?;
    instance.func_wrap("hold-respawn", move |mut cx: Cx, (victim,): (Life,)| {
        answer(enter(&mut cx, WRITE, &[])?.hold_respawn(victim.into()))
    })?;
    instance.func_wrap("release-respawn", move |mut cx: Cx, (victim,): (Life,)| {
        answer(enter(&mut cx, WRITE, &[])?.release_respawn(victim.into()))
    })?;
    instance.func_wrap("spawn-now", move |mut cx: Cx, (current, point): (Life, Option<Spawn>)| {
        charge_json(&mut cx, data_of(&point))?;
        let mut api = enter(&mut cx, HEAVY, &[data_of(&point)])?;
        answer(api.spawn_now(current.into(), point.map(Into::into)))
    })
}

fn define_players(instance: &mut Instance) -> Result<()> {
    use players::Error;
    instance.func_wrap("all", |mut cx: Cx, (): ()| {
        let lives = enter(&mut cx, READ, &[])?.online_players();
        let count = lives.as_ref().map_or(0, Vec::len);
        grant(&mut cx, Extra::for_answer, count * size_of::<Life>())?;
        charge(&mut cx, LIST_ENTRY * count as u64)?;
        answer::<Vec<Life>, Error>(lives.map(|lives| lives.into_iter().map(Life::from).collect()))
    })?;
    instance.func_wrap("get", |mut cx: Cx, (id,): (u64,)| {
        let now = cx.data().state.now();
        answer::<_, Error>(enter(&mut cx, WRITE, &[])?.player(id).map(|player| players::Player {
            life: Life { player: id, number: player.life },
            key: player.key.to_string(),
            name: player.name.to_string(),
            team: player.team.as_ref().map(Text::to_string),
            state: player.state(now).into(),
            online: player.is_online(),
            position: player.position.into(),
            interior: player.interior,
        }))
    })?;
    instance.func_wrap("find", |mut cx: Cx, (key,): (String,)| {
        answer::<_, Error>(enter(&mut cx, READ, &[Some(&key)])?.find_player(&key).map(Life::from))
    })?;
    instance.func_wrap("killed-by", |mut cx: Cx, (victim,): (Life,)| {
        let text = enter(&mut cx, READ, &[])?.killed_by(victim.into());
        answer::<_, Error>(text.map(|text| text.to_string()))
    })?;
    instance.func_wrap("in-duel", |mut cx: Cx, (id,): (u64,)| {
        answer::<_, Error>(enter(&mut cx, READ, &[])?.player(id).map(|player| player.duel))
    })?;
    instance.func_wrap("set-team", |mut cx: Cx, (id, team): (u64, Option<String>)| {
        let team = team.as_deref();
        answer::<_, Error>(enter(&mut cx, HEAVY, &[team])?.set_team(id, team))
    })
}

fn define_items(instance: &mut Instance) -> Result<()> {
    use items::Error;
    instance.func_wrap("carried", |mut cx: Cx, (id,): (u64,)| {
        let belongings = enter(&mut cx, READ, &[])?.belongings(id);
        let held = || belongings.iter().flat_map(|all| all.carried());
        grant(&mut cx, Extra::for_answer, weight_of_stacks(held().map(|(_, stack)| stack)))?;
        let mut carried = Vec::new();
        for (slot, stack) in held() {
            let stack = items::Stack::from(stack);
            enter(&mut cx, READ, &[Some(&stack.item), stack.data.as_deref()])?;
            carried.push(items::CarriedStack { stack, slot: slot.map(Text::to_string) });
        }
        answer::<_, Error>(belongings.map(|_| carried))
    })?;
    instance.func_wrap("value", |mut cx: Cx, (item,): (String,)| {
        Ok((enter(&mut cx, READ, &[Some(&item)])?.config().item(&item).value,))
    })?;
    instance.func_wrap("zone-at", |mut cx: Cx, (position,): (Vec3,)| {
        let fuel = READ + 10 * cx.data().state.config().zones.len() as u64;
        let api = enter(&mut cx, fuel, &[])?;
        Ok((items::Zone::from(api.config().zone_at(position.into())),))
    })?;
    instance.func_wrap("is-skulled", |mut cx: Cx, (id,): (u64,)| {
        answer::<_, Error>(enter(&mut cx, READ, &[])?.player(id).map(|player| player.skulled))
    })?;
    instance.func_wrap("set-skulled", |mut cx: Cx, (id, skulled): (u64, bool)| {
        answer::<_, Error>(enter(&mut cx, HEAVY, &[])?.set_skulled(id, skulled))
    })?;
    instance.func_wrap("set-item-loss", |mut cx: Cx, (victim, loss): (Life, items::Loss)| {
        if let items::Keep::Stacks(indexes) = &loss.keep {
            charge(&mut cx, LIST_ENTRY * indexes.len() as u64)?;
        }
        if let items::Looters::Only(players) = &loss.looters {
            charge(&mut cx, LIST_ENTRY * players.len() as u64)?;
        }
        answer::<_, Error>(enter(&mut cx, WRITE, &[])?.set_item_loss(victim.into(), loss.into()))
    })?;
    instance.func_wrap("give", |mut cx: Cx, (id, stack): (u64, items::Stack)| {
        let (item, data) = (&stack.item, stack.data.as_deref());
        charge_json(&mut cx, data)?;
        let mut api = enter(&mut cx, HEAVY, &[Some(item), data])?;
        answer::<_, Error>(api.give(id, Stack::new(item, stack.quantity), data))
    })?;
    instance.func_wrap("take", |mut cx: Cx, (id, stack): (u64, items::Stack)| {
        let (item, data) = (&stack.item, stack.data.as_deref());
        charge_json(&mut cx, data)?;
        let mut api = enter(&mut cx, HEAVY, &[Some(item), data])?;
        answer::<_, Error>(api.take(id, Stack::new(item, stack.quantity), data))
    })
}

fn define_storage(instance: &mut Instance) -> Result<()> {
    use storage::Error;
    instance.func_wrap("get", |mut cx: Cx, (key,): (String,)| {
        let value = enter(&mut cx, READ, &[Some(&key)])?.storage_get(&key);
        let bytes = value.iter().flatten().map(|value| value.len()).sum();
        grant(&mut cx, Extra::for_answer, bytes)?;
        charge_bytes(&mut cx, bytes)?;
        answer::<_, Error>(value.map(|value| value.as_ref().map(Text::to_string)))
    })?;
    instance.func_wrap("set", |mut cx: Cx, (key, value): (String, String)| {
        let mut api = enter(&mut cx, WRITE, &[Some(&key), Some(&value)])?;
        answer::<_, Error>(api.storage_set(&key, &value))
    })?;
    instance.func_wrap("remove", |mut cx: Cx, (key,): (String,)| {
        answer::<_, Error>(enter(&mut cx, WRITE, &[Some(&key)])?.storage_remove(&key))
    })?;
    instance.func_wrap("keys", |mut cx: Cx, (prefix, after): (String, Option<String>)| {
        let after = after.as_deref();
        let keys = enter(&mut cx, READ, &[Some(&prefix), after])?.storage_keys(&prefix, after);
        grant(&mut cx, Extra::for_answer, keys.iter().flatten().map(|key| key.len()).sum())?;
        for key in keys.iter().flatten() {
            enter(&mut cx, LIST_ENTRY, &[Some(key)])?;
        }
        answer::<Vec<String>, Error>(keys.map(|keys| keys.iter().map(Text::to_string).collect()))
    })
}

fn define_timers(instance: &mut Instance) -> Result<()> {
    use timers::Error;
    type Set = (String, u32, Option<String>);
    instance.func_wrap("set", |mut cx: Cx, (name, delay_ms, data): Set| {
        let data = data.as_deref();
        charge_json(&mut cx, data)?;
        answer::<_, Error>(
            enter(&mut cx, WRITE, &[Some(&name), data])?.set_timer(&name, delay_ms, data),
        )
    })?;
    instance.func_wrap("cancel", |mut cx: Cx, (name,): (String,)| {
        answer::<_, Error>(enter(&mut cx, WRITE, &[Some(&name)])?.cancel_timer(&name))
    })?;
    instance.func_wrap("remaining-ms", |mut cx: Cx, (name,): (String,)| {
        answer::<_, Error>(enter(&mut cx, READ, &[Some(&name)])?.timer_remaining_ms(&name))
    })
}

fn define_env(instance: &mut Instance) -> Result<()> {
    instance.func_wrap("now-ms", |mut cx: Cx, (): ()| {
        charge(&mut cx, READ).map(|()| (cx.data().state.now(),))
    })?;
    instance
        .func_wrap("random", |mut cx: Cx, (): ()| Ok((enter(&mut cx, WRITE, &[])?.random(),)))?;
    instance.func_wrap("spawn-points", |mut cx: Cx, (): ()| {
        let api = enter(&mut cx, READ, &[])?;
        let bytes = (api.config().spawns.iter())
            .map(|spawn| size_of::<Spawn>() + weight(spawn.spawn().data.as_ref()))
            .sum();
        let points: Vec<_> = (api.config().spawns.iter())
            .map(|spawn| env::SpawnPoint {
                point: (&spawn.spawn()).into(),
                team: spawn.team.as_ref().map(Text::to_string),
            })
            .collect();
        grant(&mut cx, Extra::for_answer, bytes)?;
        for spawn in &points {
            enter(&mut cx, READ, &[spawn.point.data.as_deref()])?;
        }
        Ok((points,))
    })?;
    instance.func_wrap("log", |mut cx: Cx, (level, message): (env::Level, String)| {
        enter(&mut cx, WRITE, &[Some(&message)])?.log(level.into(), &message);
        Ok(())
    })?;
    type Emit = (String, Option<String>, env::Audience);
    instance.func_wrap("emit", |mut cx: Cx, (name, data, to): Emit| {
        let data = data.as_deref();
        charge_json(&mut cx, data)?;
        answer::<_, env::Error>(enter(&mut cx, HEAVY, &[Some(&name), data])?.emit(
            &name,
            data,
            to.into(),
        ))
    })?;
    instance.func_wrap("fail", |_: Cx, (message, backtrace): (String, String)| -> Result<()> {
        Err(Stop { reason: FaultReason::Error, message, backtrace }.into())
    })
}

fn define_sources(instance: &mut Instance) -> Result<()> {
    instance.func_wrap("entry", |mut cx: Cx, (): ()| {
        let entry = cx.data().sources.entry.clone();
        enter(&mut cx, READ, &[Some(&entry)])?;
        Ok((entry,))
    })?;
    instance.func_wrap("read", |mut cx: Cx, (path,): (String,)| {
        let file = cx.data().sources.files.get(&path).cloned();
        let fuel = READ + file.as_ref().map_or(0, Vec::len) as u64;
        enter(&mut cx, fuel, &[Some(&path)])?;
        Ok((file,))
    })?;
    instance.func_wrap("note-position", |mut cx: Cx, (backtrace,): (String,)| {
        charge(&mut cx, READ)?;
        charge_bytes(&mut cx, backtrace.len())?;
        cx.data_mut().script_position = backtrace;
        Ok(())
    })
}
