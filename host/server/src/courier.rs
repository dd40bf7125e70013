//! Carries a world's departing players to their destinations, wherever those run.

use std::{
    collections::HashMap,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use bardo::{Courier, Party, Text};
use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::time::{sleep, timeout};

use crate::{
    ask::{NoReply, ask_here, may_have_run},
    hosted::Hosted,
    worlds::Server,
};

/// For a destination's reply. Asking again is safe.
const PATIENCE: Duration = Duration::from_secs(10);
const FIRST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// Serves every world that is open here, or will be.
pub async fn run_all(server: Arc<Server>) {
    loop {
        for world in server.worlds() {
            if !world.shared.has_courier.swap(true, Relaxed) {
                tokio::spawn(run(server.clone(), world));
            }
        }
        server.world_added.notified().await;
    }
}

/// Until the world stops. Each destination has a courier of its own, so none waits for another.
async fn run(server: Arc<Server>, world: Arc<Hosted>) {
    let carrying = async {
        let mut couriers = FuturesUnordered::new();
        // For each destination that has a courier: whether it may have missed someone.
        let mut served = HashMap::<Text, bool>::new();
        world.shared.departures.notify_one();
        loop {
            tokio::select! {
                () = world.shared.departures.notified() => {
                    let all = world.look(|sight| sight.world.destinations()).await;
                    for to in all.unwrap_or_default() {
                        served.entry(to.clone()).and_modify(|again| *again = true).or_insert_with(|| {
                            couriers.push(carry(&server, &world, to));
                            false
                        });
                    }
                }
                Some(to) = couriers.next() => {
                    if served.remove(&to) == Some(true) {
                        served.insert(to.clone(), false);
                        couriers.push(carry(&server, &world, to));
                    }
                }
            }
        }
    };
    tokio::select! {
        () = carrying => {}
        () = world.stops() => {}
    }
}

/// Until nobody is on their way to that world, whose name it returns.
async fn carry(server: &Server, world: &Hosted, to: Text) -> Text {
    let (mut courier, mut setbacks) = (Courier::new(&world.name, &to), 0_u32);
    while let Some((party, command)) = courier.command() {
        let outcome = match party {
            Party::Source => ask_here(world, command).await,
            Party::Destination => (timeout(PATIENCE, server.ask(&to, command)).await)
                .unwrap_or_else(|_| Err(may_have_run(format!("no reply in {PATIENCE:?}")))),
        };
        let (why, went_well) = match outcome {
            Ok(result) => {
                let why = result.as_ref().err().map(ToString::to_string).unwrap_or_default();
                (why, courier.hear(result))
            }
            Err(NoReply(unanswered, why)) => (why, courier.hear_nothing(unanswered)),
        };
        if went_well {
            continue;
        }
        setbacks = setbacks.saturating_add(1);
        // Ever more rarely, since a world may be closed for days.
        if setbacks >= 4 && setbacks.is_power_of_two() {
            tracing::warn!(
                world = world.name,
                ?to,
                ?party,
                setbacks,
                ?why,
                "players wait to travel"
            );
        }
        sleep(FIRST_PAUSE.saturating_mul(setbacks).min(LONGEST_PAUSE)).await;
    }
    to
}
