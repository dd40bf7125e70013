//! What the API server makes of the chart, and what Helm says of wrong values.

use bardo_tests::network::{eventually, folder};
use serde_json::{Value, json};

use super::control_plane::{ControlPlane, helm};

const GAME: &str = "the-games-own-token";

fn least_and(more: Value) -> Value {
    let mut values = json!({
        "image": {"repository": "registry.example.com/bardo"},
        "database": {"url": "postgres://bardo:hunter2@db/bardo"},
        "tokens": {"game": GAME},
    });
    values.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    values
}

#[test]
#[ignore = "tests/run kubernetes"]
fn wrong_values_are_named_with_their_mend_and_no_secret() {
    let home = folder(&[]);
    helm(home.path(), "lint --strict", &least_and(json!({}))).expect(0, &["0 chart(s) failed"]);
    let all = ["image.repository", "database.url", "database.existingSecret", "tokens.game"];
    helm(home.path(), "template one", &json!({})).expect(1, &all);
    let pull = |reference| json!({"reference": reference, "file": "a.wasm", "keys": ["k"]});
    for (values, words) in [
        (json!({"tokens": {"game": "hunter2"}}), "tokens.game must be 16 to 1024"),
        (json!({"tokens": {"game": GAME, "viewer": GAME}}), "are the same"),
        (json!({"tokens": {"game": GAME, "existingSecret": "own"}}), "leave out tokens.game"),
        (json!({"tokens": {"game": GAME, "revoked": ["hunter2"]}}), "tokens.revoked[0]"),
        (json!({"database": {"url": "mysql://a:hunter2@db"}}), "must start with postgres://"),
        (json!({"database": {"url": "postgres://db", "existingSecret": "own"}}), "set either"),
        (json!({"worlds": {"my world": ""}}), "is no world's name"),
        (json!({"worlds": {"lobby": {"preset": "rpg"}}}), "want string"),
        (json!({"mods": {"scripts": {"lobby.toml": ""}}}), "ends in .lua"),
        (json!({"mods": {"pull": [pull("example.com:5000/a")]}}), "a tag or a digest"),
        (json!({"mods": {"pull": [pull("example.com/a:1"), pull("example.com/b:1")]}}), "rename"),
        (json!({"replicaCount": 2}), "replicaCount"),
        (json!({"listen": {"port": 80}}), "/listen/port"),
    ] {
        let run = helm(home.path(), "template one", &least_and(values)).expect(1, &[words]);
        assert!(!run.stderr.contains("hunter2") && !run.stderr.contains(GAME), "{}", run.stderr);
    }
}

#[test]
#[ignore = "tests/run kubernetes"]
fn the_api_server_takes_the_least_values_and_the_most_under_restricted_security() {
    let plane = ControlPlane::start();
    let odd_text = "\u{feff}# \"é\" {{ .Values }} \\n\r\n\tpreset = 'rpg' \u{1f480}\n";
    let most = least_and(json!({
        "image": {"repository": "bardo", "digest": format!("sha256:{}", "0".repeat(64)), "pullSecrets": ["a"]},
        "database": {"existingSecret": "db", "urlKey": "uri", "passwordKey": "pw", "caSecret": "ca"},
        "tokens": {"existingSecret": "tokens", "revoked": ["1234567890123456"]},
        "tls": {"existingSecret": "tls"},
        "worlds": {"123": odd_text, "no": ""},
        "mods": {
            "pull": [{"reference": "example.com/a:1", "file": "a.wasm", "keys": ["k"], "name": "b"}],
            "pullSecret": "login", "pullCaSecret": "ca",
            "volume": {"persistentVolumeClaim": {"claimName": "mods"}},
        },
        "listen": {"host": "[::]", "port": 8443},
        "service": {"type": "LoadBalancer", "port": 443, "annotations": {"a": "1"}},
        "preStopSeconds": 0, "drainSeconds": 100,
        "disruptionBudget": {"maxUnavailable": "34%"},
        "spread": {"whenUnsatisfiable": "DoNotSchedule"},
        "podSecurityContext": {"runAsUser": null, "runAsGroup": null, "fsGroup": null},
        "extraArgs": ["--stall-ms=100"], "extraEnv": [{"name": "A", "value": "1"}],
        "podAnnotations": {"a": "1"}, "podLabels": {"b": "2"}, "nodeSelector": {"c": "3"},
        "tolerations": [{"operator": "Exists"}],
    }));
    for (release, name, values) in
        [("bardo", "bardo", least_and(json!({}))), ("2.b", "bardo-2-b", most)]
    {
        plane.install(release, &values).expect(0, &[&format!("://{name}.games.svc")]);
        let deployment = plane.get(&format!("deployment {name}"));
        assert!(["hunter2", GAME].iter().all(|it| !deployment.to_string().contains(it)));
        let spec = &deployment["spec"]["template"]["spec"];
        let mut pod =
            json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": spec});
        plane.create(&pod, "--dry-run=server").expect(0, &["server dry run"]);
        pod["spec"]["securityContext"]["runAsUser"] = json!(0);
        plane.create(&pod, "--dry-run=server").expect(1, &["violates PodSecurity"]);
        assert!(spec["terminationGracePeriodSeconds"].as_u64() > values["drainSeconds"].as_u64());

        let pods = plane.pods(release, 3);
        let service = plane.get(&format!("service {name}"))["spec"].take();
        let labels = service["selector"].as_object().unwrap().iter();
        let labels =
            Vec::from_iter(labels.map(|(key, it)| format!("{key}={}", it.as_str().unwrap())));
        let served = plane.get(&format!("pods --selector {}", labels.join(",")))["items"].take();
        assert_eq!(served.as_array().unwrap().len(), 3);
        let port = &pods[0]["spec"]["containers"][0]["ports"][0];
        assert_eq!(service["ports"][0]["targetPort"], port["name"]);
        eventually("the budget to count its pods", || {
            let budget = plane.get(&format!("poddisruptionbudget {name}"))["status"].take();
            budget["expectedPods"] == 3 && budget["desiredHealthy"].as_u64() > Some(0)
        });
    }
    let worlds = plane.get("configmap bardo-2-b-worlds")["data"].take();
    assert_eq!(worlds, json!({"123.toml": odd_text, "no.toml": ""}));
}
