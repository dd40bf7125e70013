//! Uses every import and export, and reports what it sees. The other languages do the same.
#![forbid(unsafe_code)]

use bardo_sdk::items::{self, Destination, Holder, Keep, Looters, Loss, NewPile, Slot};
use bardo_sdk::vocabulary::{Command, show};
use bardo_sdk::*;
use serde_json::Value;

macro_rules! note {
    ($name:expr, $($value:expr),+) => {
        emit($name, Some(json!([$($value),+])), Audience::Server).unwrap()
    };
}

fn code<T>(result: Result<T, Refusal>) -> String {
    result.map_or_else(|refusal| refusal.to_string(), |_| "ok".to_owned())
}

fn value(data: &Option<Json>) -> Option<Value> {
    data.as_ref().map(|json| json.parse().unwrap())
}

/// An enum's case as the word that the script SDKs use.
fn word(case: impl std::fmt::Debug) -> String {
    format!("{case:?}").to_lowercase()
}

fn point() -> Spawn {
    let data = Some(json!({ "shield": true }));
    Spawn { position: Vec3::new(1.5, 2.0, -3.0), heading: 450.0, interior: 7, data }
}

fn loss_for(death: &Death) -> Loss {
    match (death.weapon.as_str(), death.killer) {
        ("top", Some(killer)) => Loss {
            keep: Keep::Top(1),
            rest: Destination::Pile,
            position: Some(Vec3::new(4.0, 0.0, 4.0)),
            lifetime_ms: Some(5000),
            looters: Looters::Only(vec![killer.player]),
        },
        ("stacks", _) => {
            Loss { keep: Keep::Stacks(vec![0]), looters: Looters::Everyone, ..Loss::default() }
        }
        ("destroy", _) => {
            Loss { keep: Keep::Top(0), rest: Destination::Destroy, ..Loss::default() }
        }
        _ => Loss::default(),
    }
}

fn use_storage(life: Life) {
    for key in ["k:a", "k:b", "k:c", "other"] {
        storage::set(key, &life).unwrap();
    }
    note!("remove", code(storage::remove("k:b")), storage::get::<Life>("k:b").unwrap());
    note!("keys", storage::keys("k:", None).unwrap(), storage::keys("k:", Some("k:c")).unwrap());
    note!("stored", storage::get::<Life>("k:a").unwrap().unwrap().info().unwrap().key);
    timers::set("never", 500, None).unwrap();
    note!("remaining", timers::remaining_ms("never").unwrap(), code(timers::cancel("never")));
    note!("remaining", timers::remaining_ms("never").unwrap());
}

fn use_items(life: Life) {
    let cut = |quantity| Stack { data: Some(json!({ "cut": 2 })), ..Stack::new("gem", quantity) };
    note!("give", code(life.give(cut(5))));
    note!("take", code(life.take(cut(2))));
    note!("take", code(life.take(Stack::new("gem", 1))));
    note!("give", code(life.give(Stack::new("gem", 0))));
    let skull = code(life.set_skulled(true));
    note!("mark", skull, code(life.set_team(Some("red"))), code(life.set_team(None)));
}

fn use_world() {
    let nobody = code(players::find("nobody"));
    note!("players", players::all().unwrap(), players::find("ann").unwrap(), nobody);
    note!("chance", random());
    for spawn in spawn_points() {
        note!("point", spawn.point.position.x, spawn.point.heading, spawn.team);
    }
}

fn use_show(life: Life) {
    let (all, one) = (Audience::All, Audience::Player(life.player));
    note!("show", code(show::chat("a \"é\"\n", one)), code(show::announce("Go", all)));
    note!("show", code(show::hud("a", Some("Lap 1"), all)), code(show::hud("a", None, one)));
    note!("show", code(show::countdown("b", "Back in", 1500, one)));
    let full = show::scoreboard(Some("Kills"), &[("A\"", 3.0), ("B", -0.1)], all);
    note!("show", code(full), code(show::scoreboard(None, &[], one)));
}

fn use_messages(life: Life) {
    let team = code(life.set_secret_team(Some("spy")));
    let whisper = code(emit_to_team("spy", "whisper", Some(json!({ "n": 1 }))));
    let full = code(publish("ping", Some(life), Some(json!({ "n": "é" }))));
    note!(
        "talk",
        team,
        whisper,
        full,
        code(publish("ping", None, None)),
        storage::version().unwrap()
    );
}

fn use_holders(life: Life) {
    let gems =
        |quantity| vec![Stack { data: Some(json!({ "cut": 2 })), ..Stack::new("gem", quantity) }];
    let own = || Holder::Player(life.player);
    let hand = || Holder::Slot(Slot { player: life.player, name: "hand".into() });
    let held = code(items::transfer(own(), hand(), gems(1)));
    let near = NewPile {
        position: Vec3::new(1.0, 0.0, 1.0),
        lifetime_ms: Some(5000),
        looters: Looters::Everyone,
        ..NewPile::default()
    };
    let pile = items::transfer(hand(), Holder::Pile(near), gems(1)).unwrap().unwrap();
    let greedy = code(items::transfer(Holder::Grave(pile.clone()), own(), gems(2)));
    let lost = code(items::transfer(own(), Holder::Grave("x".into()), gems(1)));
    let far = NewPile {
        position: Vec3::new(2.0, 0.0, 2.0),
        interior: 4,
        lifetime_ms: Some(9000),
        looters: Looters::Only(vec![life.player]),
    };
    let dropped = items::drop_pile(vec![Stack::new("bread", 2)], far).unwrap();
    note!("move", held, pile, greedy, lost, dropped);
    for it in items::graves(None, None).unwrap() {
        let Stack { item, quantity, data } = &it.contents[0];
        let (ends, data) = (it.expires_at_ms, value(data));
        note!(
            "grave",
            it.id,
            it.pile,
            it.owner,
            it.position,
            it.interior,
            ends,
            it.pending,
            item,
            quantity,
            data
        );
    }
    let later = items::graves(None, Some("gravestone_1")).unwrap();
    note!("pages", items::graves(Some(life.player), None).unwrap().len(), later.len());
}

fn use_combat(life: Life) {
    let attackers = life.attackers().unwrap();
    for it in &attackers {
        note!("attacker", it.life, it.damage, it.weapon, it.last_at_ms);
    }
    let first = code(life.kill(Some(attackers[0].life), Some("void")));
    note!("kill", first, code(life.kill(None, None)));
}

#[derive(Default)]
struct Conformance;

gamemode!(Conformance);

impl Gamemode for Conformance {
    fn start(&mut self, settings: Json) {
        // The other SDKs draw once here, to seed their language's own random.
        random();
        note!("start", settings.parse::<Value>().unwrap()["greeting"], now_ms());
        for level in [Level::Debug, Level::Info, Level::Warn, Level::Error] {
            log(level, &word(level));
        }
    }

    fn player_join(&mut self, life: Life, returning: bool) -> JoinChoice {
        let players::Player { key, name, team, state, online, .. } = life.info().unwrap();
        note!("join", life, returning, key, name, team, word(state), online);
        match key.as_str() {
            "held" => JoinChoice::Hold,
            "placed" => JoinChoice::At(point()),
            _ => JoinChoice::Usual,
        }
    }

    fn player_leave(&mut self, life: Life) {
        let player = players::get(life.player).unwrap();
        note!("leave", player.life, player.online, player.position, player.interior);
    }

    fn player_spawn(&mut self, life: Life, at: Spawn, cause: SpawnCause) {
        note!("spawn", life, at.position, at.heading, at.interior, value(&at.data), word(cause));
    }

    fn player_death(&mut self, death: Death) {
        let loss = loss_for(&death);
        let Death { victim, killer, weapon, body_part, position, interior, at_ms } = death;
        note!("death", victim, killer, weapon, body_part, position, interior, at_ms);
        if weapon == "void" {
            return note!("eliminate", code(victim.eliminate()));
        }
        let (cause, zone) = (victim.killed_by().unwrap(), word(items::zone_at(position)));
        note!("victim", cause, victim.in_duel().unwrap(), victim.is_skulled().unwrap(), zone);
        for items::CarriedStack { stack, slot } in victim.carried().unwrap() {
            let worth = items::value(&stack.item);
            note!("carried", stack.item, stack.quantity, value(&stack.data), slot, worth);
        }
        note!("loss", code(victim.set_item_loss(loss.clone())), code(victim.set_item_loss(loss)));
        let hold = code(victim.hold_respawn());
        note!("hold", hold, code(timers::set("wake", 1000, Some(Json::new(&victim)))));
    }

    fn timer(&mut self, name: &str, data: Option<Json>) {
        let victim: Life = data.unwrap().parse().unwrap();
        let at = |x| Some(Spawn::at(Vec3::new(x, 8.0, 7.0)));
        note!("timer", name, code(victim.release_respawn()));
        note!("decide", code(victim.set_respawn(None, at(f64::NAN))));
        note!("decide", code(victim.set_respawn(Some(4_000_000), None)));
        note!("decide", code(victim.set_respawn(Some(2000), at(9.0))));
        note!("decide", code(victim.set_respawn(None, None)));
    }

    fn game_event(&mut self, name: &str, life: Option<Life>, data: Option<Json>) {
        match (name, life) {
            ("storage", Some(life)) => use_storage(life),
            ("items", Some(life)) => use_items(life),
            ("revive", Some(life)) => {
                note!("revive", code(life.spawn_now(Some(point()))), code(life.spawn_now(None)));
            }
            ("show", Some(life)) => use_show(life),
            ("command", _) => {
                if let Some(Command { name, args, text, .. }) = Command::read(name, data.as_ref()) {
                    note!("command", name, text, args.first(), args.get(1));
                }
            }
            ("talk", Some(life)) => use_messages(life),
            ("move", Some(life)) => use_holders(life),
            ("combat", Some(life)) => use_combat(life),
            ("release", _) => note!("release", code(release_all())),
            ("charge", Some(life)) => note!("charge", code(life.take(Stack::new("coins", 5)))),
            ("world", _) => use_world(),
            ("echo", _) => {
                let to = life.map_or(Audience::All, |life| Audience::Player(life.player));
                note!("echo", code(emit("echo", data, to)));
            }
            _ => {
                storage::set("k:lost", &true).unwrap();
                panic!("on purpose");
            }
        }
    }

    fn grave_looted(&mut self, grave: Grave, looter: Life, taken: Vec<Stack>) {
        note!("looted", grave.id, grave.pile, grave.owner, grave.position, grave.interior, looter);
        for stack in taken {
            note!("taken", stack.item, stack.quantity, value(&stack.data));
        }
    }

    fn grave_expired(&mut self, grave: Grave) {
        note!("expired", grave.id, grave.pile);
    }

    fn death_settled(&mut self, victim: Life, grave: Option<&str>) {
        note!("settled", victim, grave);
    }

    fn choose_spawn(&mut self, victim: Life, wish: Option<Json>) -> Option<Spawn> {
        note!("choose", victim, value(&wish));
        (wish != Some(json!("anywhere"))).then(point)
    }

    fn team_changed(&mut self, life: Life, old_team: Option<&str>, new_team: Option<&str>) {
        note!("team", life, old_team, new_team);
    }

    fn message(&mut self, sender: &str, topic: &str, life: Option<Life>, data: Option<Json>) {
        note!("message", sender, topic, life, value(&data));
    }

    fn pile_looted(&mut self, pile: &str, looter: Life, taken: Vec<Stack>) {
        note!("pile", pile, looter, taken[0].item, taken[0].quantity);
    }

    fn pile_expired(&mut self, pile: &str) {
        note!("gone", pile);
    }

    fn order_short(&mut self, life: Life, stacks: Vec<Stack>, adding: bool) {
        note!("short", life, stacks[0].item, stacks[0].quantity, adding);
    }
}
