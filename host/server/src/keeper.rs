//! Runs each world that the catalog gives this process.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Context, Result};

use crate::{driver, fleet::Fleet, stopping::Unstored, tenancy::Tenancy, worlds::Server};

const TURN: Duration = Duration::from_millis(200);

pub struct Keeper {
    fleet: Arc<Fleet>,
    thread: JoinHandle<Option<Unstored>>,
}

impl Keeper {
    pub fn start(server: &Arc<Server>, fleet: &Arc<Fleet>) -> Result<Self> {
        let no_thread = "cannot start a thread; raise the limit on processes";
        let (own_server, own_fleet) = (server.clone(), fleet.clone());
        // Apart from the keeper, since a compile may take minutes. Nobody waits for it.
        let restock = move || {
            while !own_server.is_stopping() {
                own_fleet.library.restock(&*own_fleet.catalog);
                thread::sleep(TURN);
            }
        };
        thread::Builder::new().name("bardo-library".into()).spawn(restock).context(no_thread)?;
        fleet.catalog.set_accepting(true);
        let (server, own_fleet) = (server.clone(), fleet.clone());
        let keeper = thread::Builder::new().name("bardo-keeper".into());
        let thread = keeper.spawn(move || keep(&server, &own_fleet)).context(no_thread)?;
        Ok(Self { fleet: fleet.clone(), thread })
    }

    /// Once the server is stopping: waits until each world is stored and released.
    pub fn finish(self) -> Option<Unstored> {
        self.fleet.catalog.set_accepting(false);
        let unstored = self.thread.join().unwrap_or_default();
        self.fleet.catalog.leave();
        unstored
    }
}

fn keep(server: &Arc<Server>, fleet: &Arc<Fleet>) -> Option<Unstored> {
    let mut tenants: Vec<JoinHandle<Option<Unstored>>> = Vec::new();
    let mut unstored = None;
    while !server.is_stopping() {
        for tenure in fleet.catalog.claims(TURN) {
            let world = tenure.name().to_owned();
            let tenancy = Tenancy::new(server.clone(), fleet.clone(), tenure);
            // Mods start on it, so it needs a world's stack.
            match driver::thread().name("bardo-tenancy".into()).spawn(move || tenancy.run()) {
                Ok(tenant) => tenants.push(tenant),
                Err(error) => {
                    tracing::error!(world, %error, "cannot start a thread; raise the limit");
                    thread::sleep(TURN);
                }
            }
        }
        for tenant in tenants.extract_if(.., |tenant| tenant.is_finished()) {
            unstored = unstored.or(tenant.join().unwrap_or_default());
        }
    }
    tenants.iter().for_each(|tenant| tenant.thread().unpark());
    tenants.into_iter().fold(unstored, |first, tenant| first.or(tenant.join().unwrap_or_default()))
}
