//! The pods that Kubernetes makes of the chart, run from the image against a real PostgreSQL.

use std::{fs, process::Command};

use bardo_tests::{
    Run,
    certificates::{P256, issue},
    network::eventually,
    postgres::{PASSWORD, Postgres},
};
use serde_json::{Value, json};

use super::{
    control_plane::{ControlPlane, free_ports},
    image::Image,
    kubelet::Pod,
};

const GAME: &str = "the-games-own-token";
/// The only name in the certificate.
const SERVICE: &str = "bardo.games.svc";

fn delay(seconds: u32) -> String {
    format!("function player_death(victim) victim:set_respawn{{ delay_ms = {seconds}000 }} end")
}

fn config(path: &str) -> String {
    format!("preset = 'rpg'\n[[mods]]\nname = 'delay'\npath = '{path}'\n")
}

/// As through the Service, with this pod behind it. Returns the response's last line.
fn ask(plane: &ControlPlane, pod: &Pod, token: &str, request: &str, body: &str) -> Value {
    let (method, path) = request.split_once(' ').unwrap();
    let port = &pod.server()["ports"][0]["containerPort"];
    let mut curl = Command::new("curl");
    curl.args(["-sS", "--noproxy", "*", "--cacert", "ca.crt", "-X", method, "-d", body]);
    curl.args([
        "--connect-to",
        &format!("{SERVICE}:443:{}:{port}", pod.ip),
        "--oauth2-bearer",
        token,
    ]);
    let run = Run::of(curl.arg(format!("https://{SERVICE}{path}")).current_dir(&plane.home));
    run.expect(0, &[]).json_lines().pop().unwrap_or_default()
}

fn create_secrets(plane: &ControlPlane, postgres: &Postgres) {
    issue(plane.home.path(), "bardo", P256, &format!("DNS:{SERVICE}"), "ca");
    plane.kubectl("create secret tls own-tls --cert bardo.crt --key bardo.key").expect(0, &[]);
    let entries = json!({
        "uri": format!("postgres://bardo@localhost:{}/bardo?sslmode=verify-full", postgres.port),
        "password": PASSWORD,
        "ca.crt": fs::read_to_string(postgres.root_certificate()).unwrap(),
    });
    for (kind, name, field, data) in [
        ("Secret", "own-db", "stringData", entries),
        ("ConfigMap", "own-mods", "data", json!({"long.lua": delay(900)})),
    ] {
        let object =
            json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, field: data});
        plane.create(&object, "").expect(0, &[]);
    }
}

#[test]
#[ignore = "tests/run kubernetes"]
fn the_charts_pods_serve_outlast_the_database_and_hand_over_in_an_upgrade() {
    let (plane, image, postgres) =
        (ControlPlane::start(), Image::build(), Postgres::start_secure());
    create_secrets(&plane, &postgres);
    let mut values = json!({
        "image": {"repository": "registry.example.com/bardo"},
        "replicas": 2,
        // Here the pods share one network, so each listens only on its own address.
        "listen": {"host": "$(BARDO_ADVERTISE)", "port": free_ports::<1>()[0]},
        "database": {"existingSecret": "own-db", "urlKey": "uri", "passwordKey": "password", "caSecret": "own-db"},
        "tokens": {"game": format!("{GAME}\n")},
        "tls": {"existingSecret": "own-tls"},
        "worlds": {"lobby": config("delay.lua"), "mines": config("volume/long.lua")},
        "mods": {"scripts": {"delay.lua": delay(300)}, "volume": {"configMap": {"name": "own-mods"}}},
    });
    plane.install("bardo", &values);
    let made = plane.pods("bardo", 2);
    let pods =
        [(0, "127.0.0.2"), (1, "127.0.0.3")].map(|(n, ip)| Pod::new(&plane, &image, &made[n], ip));
    let containers = pods.each_ref().map(Pod::start);
    for (pod, container) in pods.iter().zip(&containers) {
        for probe in ["startup", "liveness", "readiness"] {
            eventually(probe, || pod.probe(probe));
        }
        container.assert_has_no_privilege();
        let cache = pod.volume(&json!("cache")).join("private/code");
        assert!(fs::read_dir(cache).unwrap().count() > 0, "{}", container.log());
    }
    let owners = |pod: &Pod| {
        let nodes = ask(&plane, pod, GAME, "GET /v1/nodes", "")["nodes"].take();
        let count = |it: &Value| (it["name"].clone(), it["worlds"].as_array().unwrap().len());
        Vec::from_iter(nodes.as_array().unwrap().iter().map(count))
    };
    eventually("a world each", || {
        owners(&pods[0]) == pods.each_ref().map(|it| (json!(it.name()), 1))
    });

    // Each pod serves each world, so the links between them work with this certificate.
    let made =
        pods[0].exec("token lobby mines match-* --json").expect(0, &[]).json_lines().remove(0);
    let token = made["token"].as_str().unwrap();
    let put = |token| ask(&plane, &pods[1], token, "PUT /v1/worlds/match-1", &config("delay.lua"));
    assert_eq!(put(token)["error"], "denied");
    assert_eq!(put(GAME)["status"], "ok");
    let send = |pod: &Pod, token: &str, world: &str, command: Value| {
        let reply = ask(
            &plane,
            pod,
            token,
            &format!("POST /v1/worlds/{world}/commands"),
            &command.to_string(),
        );
        assert_eq!(reply["ok"], true, "{reply}");
        reply
    };
    let worlds = ["lobby", "mines", "match-1"];
    for world in worlds {
        send(&pods[0], token, world, json!({"op": "join", "player": "ada"}));
        for pod in &pods {
            send(
                pod,
                token,
                world,
                json!({"op": "give", "player": "ada", "item": "gold", "quantity": 7}),
            );
        }
    }

    values["tokens"]["revoked"] = json!([made["id"]]);
    plane.install("bardo", &values);
    assert_eq!(plane.get("deployment bardo")["metadata"]["generation"], 1);
    for pod in &pods {
        pod.refresh_volumes();
        eventually("the refusal", || {
            ask(&plane, pod, token, "GET /v1/worlds", "")["error"] == "unauthorized"
        });
    }

    postgres.stop();
    eventually("no pod to be ready", || pods.iter().all(|pod| !pod.probe("readiness")));
    assert!(pods.iter().all(|pod| pod.probe("liveness")));
    postgres.restart();
    eventually("every pod to be ready", || pods.iter().all(|pod| pod.probe("readiness")));

    values["mods"]["scripts"]["delay.lua"] = json!(delay(700));
    plane.install("bardo", &values);
    let is_new = |it: &Value| pods.iter().all(|pod| it["metadata"]["name"] != pod.name());
    let next = plane.pods("bardo", 3).into_iter().find(is_new).unwrap();
    let next = Pod::new(&plane, &image, &next, "127.0.0.4");
    let last = next.start();
    eventually("the new pod", || next.probe("readiness"));
    for container in containers {
        assert!([GAME, "s3cr3t"].iter().all(|secret| !container.log().contains(secret)));
        container.terminate();
    }
    assert_eq!(postgres.sql("SELECT count(*) FROM bardo.nodes WHERE expires_at > now()"), "1");
    eventually("the handover", || owners(&next) == [(json!(next.name()), 3)]);
    for (world, delay_ms) in worlds.into_iter().zip([700_000, 900_000, 300_000]) {
        let ada = || send(&next, GAME, world, json!({"op": "player", "player": "ada"}));
        assert_eq!(ada()["inventory"][0]["quantity"], 14, "{}", ada());
        send(&next, GAME, world, json!({"op": "death", "player": "ada", "position": [0, 0, 0]}));
        let seen =
            ask(&plane, &next, GAME, &format!("GET /console/worlds/{world}/player?name=ada"), "");
        assert_eq!(
            seen["ready_at"].as_u64().unwrap() - seen["died_at"].as_u64().unwrap(),
            delay_ms
        );
    }
    last.terminate();
}
