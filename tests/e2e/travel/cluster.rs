//! Three real nodes on a real PostgreSQL, with a relay on every link.

use std::{
    collections::BTreeMap, net::Ipv4Addr, sync::atomic::Ordering::SeqCst, thread::sleep,
    time::Duration,
};

use bardo_tests::{
    network::{Server, eventually},
    postgres::Postgres,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use tempfile::TempDir;

use super::{
    crowd::{self, Crowd},
    relay::Relay,
};

const LEASE: Duration = Duration::from_secs(2);

/// Lets the backends of a node whose lease has ended live on, so that its late writes reach the fence.
const SPARE_BACKENDS: &str =
    "CREATE OR REPLACE FUNCTION bardo.end_backends() RETURNS void LANGUAGE sql AS ''";
const NO_FENCE: &str = "CREATE OR REPLACE FUNCTION bardo.fence(world bardo.worlds, epoch bigint, \
    batch bigint) RETURNS boolean LANGUAGE sql AS 'SELECT true'";

/// A world's owner shows only its memory, which a late write does not reach.
const STORED_TWICE: &str = "SELECT convert_from(value, 'UTF8')::json ->> 'key' FROM bardo.rows \
    WHERE kind = 'player' GROUP BY 1 HAVING count(*) > 1";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Kill,
    Pause,
    /// Between a node and the database.
    CutDatabaseLink,
    /// To a node, from games and from the other nodes.
    CutNodeLink,
    /// A node's writes reach the database after others have taken its worlds.
    LateWrites,
    DatabaseCrash,
}

const FAULTS: [Fault; 6] = {
    use Fault::*;
    [Kill, Pause, CutDatabaseLink, CutNodeLink, LateWrites, DatabaseCrash]
};

struct Node {
    server: Option<Server>,
    door: Relay,
    to_database: Relay,
}

struct Cluster {
    nodes: [Node; 3],
    database: Postgres,
    files: TempDir,
    rng: Pcg64Mcg,
    faults: BTreeMap<Fault, u32>,
}

impl Cluster {
    fn start() -> Self {
        let node = |_| Node { server: None, door: Relay::new(), to_database: Relay::new() };
        let mut cluster = Self {
            nodes: std::array::from_fn(node),
            database: Postgres::start(),
            files: crowd::worlds(),
            rng: Pcg64Mcg::seed_from_u64(1),
            faults: BTreeMap::new(),
        };
        (0..3).for_each(|at| cluster.start_node(at));
        cluster
    }

    fn start_node(&mut self, at: usize) {
        let Node { server, door, to_database } = &mut self.nodes[at];
        to_database.lead_to(Some((Ipv4Addr::LOCALHOST, self.database.port).into()));
        to_database.lose_one_reply_in(0);
        let (url, seconds) = (self.database.url_at(to_database.address.port()), LEASE.as_secs());
        let flags = format!(
            "--worlds worlds --store {url} --lease-seconds {seconds} --advertise {}",
            door.address
        );
        door.lead_to(server.insert(Server::start(self.files.path(), &flags)).address.parse().ok());
        to_database.lose_one_reply_in(150);
        door.lose_one_reply_in(40);
    }

    fn kill(&mut self, at: usize) {
        self.nodes[at].door.lead_to(None);
        self.nodes[at].server = None;
    }

    fn crash_database(&mut self, for_how_long: Duration) {
        self.nodes.iter().for_each(|node| node.to_database.lead_to(None));
        self.database.crash();
        sleep(for_how_long);
        self.database.restart();
        let address = (Ipv4Addr::LOCALHOST, self.database.port).into();
        self.nodes.iter().for_each(|node| node.to_database.lead_to(Some(address)));
    }

    /// Some faults end within the lease, and some outlast it.
    fn suffer(&mut self, fault: Fault) {
        *self.faults.entry(fault).or_default() += 1;
        let (at, length) =
            (self.rng.random_range(0..3), LEASE.mul_f64(self.rng.random_range(0.2..2.0)));
        let Node { server, door, to_database } = &self.nodes[at];
        match fault {
            Fault::Kill => {
                self.kill(at);
                sleep(length);
                return self.start_node(at);
            }
            Fault::DatabaseCrash => return self.crash_database(length / 2),
            Fault::Pause => server.as_ref().unwrap().signal("STOP"),
            Fault::CutDatabaseLink => to_database.cut(),
            Fault::CutNodeLink => door.cut(),
            Fault::LateWrites => to_database.hold(),
        }
        sleep(if fault == Fault::LateWrites { 2 * LEASE + length } else { length });
        server.as_ref().unwrap().signal("CONT");
        to_database.mend();
        door.mend();
    }

    fn restart_all(&mut self) {
        (0..3).for_each(|at| self.kill(at));
        self.crash_database(Duration::ZERO);
        (0..3).for_each(|at| self.start_node(at));
    }

    /// Goes round the `faults` until each has had its turn, and there have been so many `transfers`.
    fn play(mut self, games: usize, faults: &[Fault], transfers: u64) -> Result<(), String> {
        let crowd = Crowd::new(self.nodes.iter().map(|node| node.door.address).collect());
        let (done, is_breached) = (|| crowd.transfers.load(SeqCst), || crowd.breach().is_some());
        let trouble = |cluster: &mut Self| {
            for (turn, &fault) in faults.iter().cycle().enumerate() {
                let due = done() + 30;
                eventually("transfers", || done() >= due || is_breached());
                let twice = cluster.database.sql(STORED_TWICE);
                if !twice.is_empty() {
                    crowd.report(&format!("stored twice: {}", twice.replace('\n', ", ")));
                }
                if is_breached() || (turn >= faults.len() && done() >= transfers) {
                    break;
                }
                cluster.suffer(fault);
            }
        };
        let verdict = crowd.play_through(games, &mut self, trouble, Self::restart_all);
        let lost = |link: fn(&Node) -> &Relay| -> u64 {
            self.nodes.iter().map(|node| link(node).lost_replies()).sum()
        };
        println!(
            "{} transfers, {:?} sent back, {:?} retries, {:?}; lost replies: {} of nodes, {} of the database; {verdict:?}",
            done(),
            crowd.sent_back,
            crowd.retries,
            self.faults,
            lost(|node| &node.door),
            lost(|node| &node.to_database),
        );
        verdict
    }
}

#[test]
fn players_cross_between_nodes_through_each_fault() {
    Cluster::start().play(6, &FAULTS, 0).unwrap();
}

#[test]
#[ignore = "takes minutes: `tests/run cluster`"]
fn ten_thousand_transfers_double_and_lose_nothing() {
    Cluster::start().play(16, &FAULTS, 10_000).unwrap();
}

#[test]
#[ignore = "takes minutes: `tests/run cluster`"]
fn late_writes_do_harm_once_the_fence_is_out_and_not_before() {
    let play = |sabotage: &[&str]| {
        let cluster = Cluster::start();
        sabotage.iter().for_each(|sql| drop(cluster.database.sql(sql)));
        cluster.play(16, &[Fault::LateWrites; 8], 0)
    };
    play(&[SPARE_BACKENDS]).unwrap();
    // Which write is late is a matter of chance, and a later one may cover it.
    assert!((0..8).any(|_| play(&[SPARE_BACKENDS, NO_FENCE]).is_err()), "it passes with no fence");
}
