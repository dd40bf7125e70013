//! Nodes that share worlds, with no server around them.

use std::{collections::BTreeSet, sync::atomic::Ordering::SeqCst, time::Duration};

use bardo_postgres::{Claim, Database, Definition, Existing, Identity, Node, Summons};
use bardo_tests::network::{PATIENCE, eventually};
use serde_json::json;

use super::{Fresh, carried, commits::session, connect, gift, open, relay::relay, send};

/// No test waits for this to run out.
const LONG: Duration = Duration::from_secs(3600);

fn join(database: &Database, lease: Duration) -> Node {
    let identity = Identity { url: "http://unused.invalid".into(), name: None };
    let node = Node::join(database, identity, lease).unwrap();
    node.set_accepting(true);
    node
}

fn define(database: &Database, name: &str, config: &str) {
    let definition = Definition { config: config.into(), ..Definition::default() };
    database.put_world(name, &definition, Existing::Replace).unwrap();
}

fn next_claim(node: &Node) -> Claim {
    let mut claims = Vec::new();
    eventually("a claim", || {
        claims = node.claims(PATIENCE);
        !claims.is_empty()
    });
    claims.remove(0)
}

/// Lets each node do as it is told, until they hold these numbers of worlds, in any order.
#[track_caller]
fn settle(members: &mut [(Node, Vec<Claim>)], wanted: &[usize]) {
    eventually(&format!("shares of {wanted:?}"), || {
        for (node, claims) in &mut *members {
            claims.retain(|claim| claim.summons().is_none());
            claims.extend(node.claims(Duration::ZERO));
        }
        let all: Vec<_> = members.iter().flat_map(|(_, all)| all).map(Claim::name).collect();
        assert_eq!(all.iter().collect::<BTreeSet<_>>().len(), all.len(), "{all:?}");
        let mut counts: Vec<_> = members.iter().map(|(_, claims)| claims.len()).collect();
        counts.sort();
        counts == wanted
    });
}

#[test]
fn worlds_spread_to_nodes_that_join_and_from_those_that_leave() {
    let fresh = Fresh::new();
    let database = fresh.connect();
    (0..7).for_each(|n| define(&database, &format!("w{n}"), ""));
    let mut members = Vec::new();
    for shares in [&[7][..], &[3, 4], &[2, 2, 3], &[1, 2, 2, 2]] {
        members.push((join(&database, LONG), Vec::new()));
        settle(&mut members, shares);
    }
    // Seven first claims, and no move but to a newcomer.
    assert_eq!(fresh.sql("SELECT sum(epoch) FROM bardo.worlds"), (7 + 3 + 2 + 1).to_string());
    members[0].0.set_accepting(false);
    settle(&mut members, &[0, 2, 2, 3]);
    let (leaver, kept) = members.pop().unwrap();
    leaver.leave();
    assert!(kept.iter().all(|claim| claim.summons() == Some(Summons::Lost)));
    settle(&mut members, &[0, 3, 4]);
}

#[test]
fn an_owner_hears_of_changes_to_its_world() {
    let fresh = Fresh::new();
    let database = fresh.connect();
    let node = join(&database, LONG);
    define(&database, "w", "seed = 1");
    let claim = next_claim(&node);
    let mut first = open(claim.store());
    send(&mut first, gift("gold")).ok();
    let outsider = bardo::World::builder(bardo::Config::default()).store(database.store("w"));
    assert!(outsider.open().is_err_and(|error| error.to_string().contains("a node is serving")));

    define(&database, "w", "seed = 2");
    eventually("a summons", || claim.summons() == Some(Summons::Redefined));
    assert_eq!(claim.definition().unwrap().config, "seed = 2");
    claim.set_note(Some("a\0note")).unwrap();
    let mut second = open(claim.store());
    assert_eq!(send(&mut first, gift("gold")).reply["ok"], false);
    assert_eq!((carried(&mut second, "gold"), claim.summons()), (1, None));

    database.close_world("w").unwrap();
    eventually("a summons", || claim.summons() == Some(Summons::Closed));
    drop((first, second, claim));
    eventually("the release", || node.refresh().unwrap().owner("w").is_none());
    assert_eq!(node.survey().world("w").unwrap().note.as_deref(), Some("a\u{fffd}note"));
    assert!(database.open_world("w").unwrap());
    assert_eq!(carried(&mut open(next_claim(&node).store()), "gold"), 1);
}

#[test]
fn a_node_that_is_cut_off_stops_answering_before_another_takes_over_and_then_comes_back() {
    let fresh = Fresh::new();
    let (url, faults) = relay(&fresh);
    let (database, cut_off) = (fresh.connect(), join(&connect(&url), Duration::from_secs(6)));
    define(&database, "w", "");
    let old_claim = next_claim(&cut_off);
    let (mut old, old_id) = (open(old_claim.store()), cut_off.id().unwrap());
    send(&mut old, gift("gold")).ok();
    let heir = join(&database, LONG);
    // As if it had been paused in the middle of a commit.
    let mut paused = session(
        &fresh,
        &format!(
            "\\connect - bardo\nSET application_name = 'bardo node {old_id} x';
             BEGIN; SELECT FROM bardo.worlds FOR NO KEY UPDATE"
        ),
    );
    faults.is_cut.store(true, SeqCst);

    let claim = next_claim(&heir);
    assert_eq!(old_claim.summons(), Some(Summons::Lost));
    assert_eq!(send(&mut old, json!({"op": "player", "player": "ada"})).reply["ok"], false);
    assert!(old.has_ended() && cut_off.trouble().is_some() && claim.epoch() > old_claim.epoch());
    assert_eq!(carried(&mut open(claim.store()), "gold"), 1);
    let backends = format!(
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'bardo node {old_id} %'"
    );
    eventually("its backends to end", || fresh.sql(&backends) == "0");
    paused.kill().and_then(|()| paused.wait()).unwrap();

    faults.is_cut.store(false, SeqCst);
    eventually("a new lease", || cut_off.id().is_some_and(|id| id != old_id));
    drop((old, old_claim, heir));
    assert_eq!(carried(&mut open(next_claim(&cut_off).store()), "gold"), 1);
}

/// The reply to a read leaves behind that of a commit, which may have succeeded long before.
#[test]
fn no_read_is_answered_once_the_lease_is_lost() {
    let fresh = Fresh::new();
    let database = fresh.connect();
    define(&database, "w", "");
    let node = join(&database, LONG);
    let claim = next_claim(&node);
    let (mut world, batch) = (open(claim.store()), "SELECT batch FROM bardo.worlds");
    let before = fresh.sql(batch);
    world.submit(0, bardo::Command::from_value(gift("gold")).unwrap());
    eventually("the commit", || fresh.sql(batch) != before);
    node.leave();
    assert_eq!(send(&mut world, json!({"op": "player", "player": "ada"})).reply["ok"], false);
}

#[test]
fn a_node_stops_when_a_newer_one_migrates_the_tables() {
    let fresh = Fresh::new();
    let node = join(&fresh.connect(), Duration::from_secs(4));
    fresh.sql("UPDATE bardo.meta SET version = version + 1");
    eventually("it to say why", || node.trouble().is_some_and(|why| why.contains("upgrade")));
    assert!(!node.is_held());
}
