//! A handover that is cut short, repeated or late, and worlds that are deleted or restored meanwhile.

use bardo::{Command, Courier, Unanswered};
use bardo_tests::{Game, Output};
use serde_json::json;

use super::{about, ada, drive, gold, keyed, rpg, send, trip, with_ada};

/// Ada has left, and the courier's next command is the delivery, which is returned too.
fn about_to_deliver(here: &mut Game, there: &mut Game) -> (Courier, Command) {
    here.send(keyed(send("ada", "there"), "k"));
    let mut courier = Courier::new("here", "there");
    drive(&mut courier, here, Some(there), 3);
    let (_, delivery) = courier.command().unwrap();
    (courier, delivery)
}

fn finish(here: &mut Game, there: Option<&mut Game>) -> Output {
    let events = drive(&mut Courier::new("here", "there"), here, there, 20).events;
    Output { events, reply: here.send(keyed(send("ada", "there"), "k")).reply }
}

#[test]
fn a_delivery_counts_once_however_late_it_comes_again() {
    let (mut here, mut there, mut beyond) = (with_ada(rpg()), rpg(), rpg());
    let (_, delivery) = about_to_deliver(&mut here, &mut there);
    there.host.execute(delivery.clone());
    trip(&mut there, Some(&mut beyond)).ok();
    // Long after every retry key has expired.
    there.wait(20 * 3_600_000);
    there.host = there.host.restart().unwrap();
    finish(&mut here, Some(&mut there)).ok();

    // A later player raises the floor, so the verdict itself is dropped.
    here.join("bo");
    here.send(send("bo", "there"));
    finish(&mut here, Some(&mut there));
    let late = Output::from(&there.host.execute(delivery));
    assert_eq!(late.reply["report"]["received"][0][1], "forgotten");
    let all = [&mut here, &mut there, &mut beyond].map(ada);
    assert_eq!(json!(all), json!(["unknown-player", "unknown-player", gold(7)]));
}

#[test]
fn a_refusal_is_final() {
    let (mut here, mut there) = (with_ada(rpg()), Game::new(json!({}), &[]));
    there.join("ada");
    let (_, delivery) = about_to_deliver(&mut here, &mut there);
    assert_eq!(finish(&mut here, Some(&mut there)).reply["error"], "player-exists");
    there.ok(about("leave", "ada"));
    there.host.execute(delivery);
    assert_eq!((ada(&mut here), ada(&mut there)), (gold(7), json!("unknown-player")));
}

#[test]
fn a_player_cannot_overtake_their_own_departure() {
    let (mut here, mut there) = (with_ada(rpg()), rpg());
    let (_, delivery) = about_to_deliver(&mut here, &mut there);
    there.host.execute(delivery);
    assert_eq!(trip(&mut there, Some(&mut here)).reply["error"], "player-exists");
    finish(&mut here, Some(&mut there)).ok();
    assert_eq!((ada(&mut here), ada(&mut there)), (json!("unknown-player"), gold(7)));
}

#[test]
fn a_world_that_is_deleted_before_the_delivery_sends_them_back() {
    for unanswered in [Unanswered::NotRun, Unanswered::NoSuchWorld] {
        let mut here = with_ada(rpg());
        let (mut courier, _) = about_to_deliver(&mut here, &mut rpg());
        courier.hear_nothing(unanswered);
        drive(&mut courier, &mut here, None, 20);
        assert_eq!(finish(&mut here, None).reply["error"], "unknown-world");
        assert_eq!(ada(&mut here), gold(7));
    }
}

#[test]
fn a_world_that_is_deleted_after_it_may_have_taken_them_sends_nobody_back() {
    let (mut here, mut there, mut beyond) = (with_ada(rpg()), rpg(), rpg());
    let (_, delivery) = about_to_deliver(&mut here, &mut there);
    there.host.execute(delivery.clone());
    trip(&mut there, Some(&mut beyond)).ok();
    let ended = finish(&mut here, None);
    assert_eq!(ended.reply["error"], "unconfirmed");
    assert_eq!(ended.one("audit")["name"], "send-unconfirmed");
    assert_eq!(here.ok(about("history", "ada")).reply["journeys"][0]["items"]["gold"], 7);
    let mut successor = rpg();
    successor.host.execute(delivery);
    let all = [&mut here, &mut successor, &mut beyond].map(ada);
    assert_eq!(json!(all), json!(["unknown-player", "unknown-player", gold(7)]));
}

#[test]
fn a_source_that_has_counted_less_than_the_destination_loses_nobody() {
    let mut there = rpg();
    for _ in 0..3 {
        // The same name and id each time, as with a file that is put back by hand.
        trip(&mut with_ada(rpg()), Some(&mut there)).ok();
    }
    assert_eq!(there.ok(json!({"op": "ledger"})).reply["items"]["gold"]["held"], 21);
}
