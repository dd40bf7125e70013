//! Carries a world's departing players to their destinations, wherever those run.

use std::{
    collections::HashMap,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use bardo::{Answer, Command, Courier, Party, Refusal, Text, Unanswered};
use futures_util::{StreamExt, stream::FuturesUnordered};
use serde::Deserialize;
use tokio::time::{sleep, timeout};

use crate::{ask, hosted::Hosted, worlds::Server};

/// For a destination's reply. Asking again is safe.
const PATIENCE: Duration = Duration::from_secs(10);
const FIRST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

type Outcome = Result<Result<Answer, Refusal>, Unanswered>;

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
        let (outcome, why) = match party {
            Party::Source => {
                let reply = world.ask(command).await;
                (reply.map(|reply| reply.result).ok_or(Unanswered::Unknown), String::new())
            }
            Party::Destination => ask_destination(server, &to, command).await,
        };
        let why = if let Ok(Err(refusal)) = &outcome { refusal.to_string() } else { why };
        if courier.hear(outcome) {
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

async fn ask_destination(server: &Server, to: &str, command: Command) -> (Outcome, String) {
    let (unanswered, why) = match timeout(PATIENCE, server.ask(to, command)).await {
        Ok(Ok(reply)) => {
            let result = match reply["ok"] == true {
                true => Answer::deserialize(&reply).map(Ok),
                false => Refusal::deserialize(&reply).map(Err),
            };
            match result {
                Ok(result) => return (Ok(result), String::new()),
                Err(error) => (Unanswered::Unknown, format!("its reply cannot be read: {error}")),
            }
        }
        Ok(Err(ask::Unanswered::NoSuchWorld(why))) => (Unanswered::NoSuchWorld, why),
        Ok(Err(ask::Unanswered::NotRun(why))) => (Unanswered::NotRun, why),
        Ok(Err(ask::Unanswered::Unknown(why))) => (Unanswered::Unknown, why),
        Err(_) => (Unanswered::Unknown, format!("no reply in {PATIENCE:?}")),
    };
    (Err(unanswered), why)
}
