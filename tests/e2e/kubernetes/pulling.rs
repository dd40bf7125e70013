//! A pod that fetches its mod from a real registry, with a login and a private authority.

use std::process::Command;

use bardo_tests::{
    Run,
    certificates::{P256, certify, issue},
    postgres::Postgres,
};
use serde_json::json;

use super::{
    control_plane::{ControlPlane, free_ports, tool},
    image::Image,
    kubelet::Pod,
};
use crate::publishing::{
    Desk,
    stock_tools::{HTPASSWD, PASSWORD, Registry},
};

#[test]
#[ignore = "tests/run kubernetes"]
fn a_pod_with_no_world_pulls_a_signed_mod_for_one_that_is_made_later() {
    let (plane, image, postgres) = (ControlPlane::start(), Image::build(), Postgres::start());
    let (desk, home) = (Desk::new(), plane.home.path());
    certify(&desk.path(""), "ca", P256, "");
    issue(&desk.path(""), "server", P256, "IP:127.0.0.1", "ca");
    desk.write("htpasswd", HTPASSWD);
    desk.write("password", PASSWORD);
    let guarded = json!({
        "http": {"tls": {"certificate": "server.crt", "key": "server.key"}},
        "auth": {"htpasswd": {"realm": "mods", "path": "htpasswd"}},
    });
    let registry = Registry::start(&desk, "home", guarded);
    let (host, key) = (&registry.host, &desk.key);
    let login = "--ca-file ca.crt --username ada --password-file password";
    desk.run("new arena").expect(0, &[]);
    desk.run(&format!("publish arena {host}/arena --key-file author.key {login}")).expect(0, &[]);

    let secret = format!("docker-registry login --docker-server {host} --docker-username ada");
    let mut create = tool(home, &format!("kubectl create secret {secret} --docker-password"));
    Run::of(create.arg(PASSWORD)).expect(0, &[]);
    let authority = format!("generic ca --from-file {}", desk.path("ca.crt").display());
    plane.kubectl(&format!("create secret {authority}")).expect(0, &[]);
    let ([port], token) = (free_ports(), "the-games-own-token");
    let pull = json!({"reference": format!("{host}/arena:0.1.0"), "file": "a.wasm", "keys": [key]});
    let values = json!({
        "image": {"repository": "registry.example.com/bardo"},
        "replicas": 1,
        "listen": {"host": "127.0.0.1", "port": port},
        "database": {"url": postgres.url()},
        "tokens": {"game": token},
        "mods": {"pull": [pull], "pullSecret": "login", "pullCaSecret": "ca"},
    });
    plane.install("bardo", &values);
    let pod = Pod::new(&plane, &image, &plane.pods("bardo", 1)[0], "127.0.0.1");
    let container = pod.start();
    assert!(pod.probe("readiness"));

    let ask = |method: &str, path: &str, body: &str| {
        let mut curl = Command::new("curl");
        curl.args(["-sS", "--noproxy", "*", "--oauth2-bearer", token, "-X", method, "-d", body]);
        Run::of(curl.arg(format!("http://127.0.0.1:{port}/v1/worlds{path}")))
    };
    ask("GET", "", "").expect(0, &[r#"{"worlds":[]}"#]);
    let entry = format!("name = 'arena'\npath = 'pulled/a.wasm'\ntrusted_keys = ['{key}']");
    ask("PUT", "/match", &format!("[[mods]]\n{entry}")).expect(0, &[r#""status":"ok""#]);
    ask("POST", "/match/commands", r#"{"op": "mods"}"#).expect(0, &["arena", "running"]);
    container.terminate();
}
