//! Who is sent a password or a token, and who is not.

use std::{fs, os::unix::fs::PermissionsExt};

use bardo_tests::{
    Run,
    certificates::{P256, certify, issue},
};
use serde_json::{Value, json};

use super::{
    Desk,
    mock::{Answer, Mock, Request},
};

/// `ada:hunter2`
const BASIC: &str = "Basic YWRhOmh1bnRlcjI=";
const LOGIN: &str = "--ca-file ca.crt --username ada --password-file password";

fn desk_with_certificates() -> Desk {
    let desk = Desk::new();
    certify(desk.folder.path(), "ca", P256, "");
    issue(desk.folder.path(), "server", P256, "IP:127.0.0.1", "ca");
    desk.write("password", "hunter2\n");
    desk
}

fn challenge_unless(request: &Request, authorization: &str, challenge: &str) -> Option<Answer> {
    let is_let_in = request.authorization.as_deref() == Some(authorization);
    (!is_let_in).then(|| Answer::with(401, "www-authenticate", challenge))
}

fn demand_tokens_of(registry: &Mock, service: &Mock) {
    let challenge = format!(r#"Bearer realm="{}/token?v=2",service="a, b""#, service.url);
    registry.meddle(move |request| challenge_unless(request, "Bearer t0ken", &challenge));
}

#[track_caller]
fn assert_was_called_with_no_login(mock: &Mock) {
    let requests = mock.requests();
    assert!(!requests.is_empty());
    assert!(requests.iter().all(|request| request.authorization.is_none()), "{requests:?}");
}

#[test]
fn a_password_or_an_identity_token_buys_a_token_and_a_public_mod_needs_neither() {
    let desk = desk_with_certificates();
    let [registry, service] = [(); 2].map(|()| Mock::encrypted(desk.folder.path()));
    demand_tokens_of(&registry, &service);
    service.meddle(|request| {
        let is_known = request.authorization.as_deref() == Some(BASIC)
            || String::from_utf8_lossy(&request.body).contains("refresh_token=refresh%21");
        Some(if is_known {
            Answer::ok(r#"{"token": "t0ken"}"#)
        } else {
            Answer::with(401, "a", "b")
        })
    });
    desk.publish(&format!("{} {LOGIN}", registry.arena), "1.0.0", "");
    let asked: Vec<_> = service.requests().into_iter().map(|request| request.path).collect();
    let scope = "repository%3Amods%2Farena%3Apull%2Cpush";
    assert_eq!(asked, [format!("/token?v=2&scope={scope}&service=a%2C%20b")]);
    assert!(registry.requests().iter().all(|it| it.authorization.as_deref() != Some(BASIC)));

    let pull = || desk.pull(&format!("{} --ca-file ca.crt", registry.arena));
    pull().expect(2, &["401", "docker login"]);
    let auths = json!({"auths": {&registry.url: {"identitytoken": "refresh!"}}});
    desk.write("docker/config.json", auths.to_string());
    pull().expect(0, &[]);

    desk.write("docker/config.json", r#"{"credsStore": "that-is-not-installed"}"#);
    pull().expect(2, &["docker-credential-that-is-not-installed cannot be run"]);
    service.meddle(|_| Some(Answer::ok(r#"{"access_token": "t0ken"}"#)));
    pull().expect(0, &[]);
    assert_was_called_with_no_login(&service);
}

#[test]
fn a_login_comes_from_the_environment_or_from_dockers_entry_for_that_very_host() {
    let desk = desk_with_certificates();
    let registry = Mock::encrypted(desk.folder.path());
    registry.meddle(|request| challenge_unless(request, BASIC, r#"Basic realm="mods""#));
    desk.publish(&format!("{} {LOGIN}", registry.arena), "1.0.0", "");
    let host = registry.url.strip_prefix("https://").unwrap();
    let pull = || {
        let mut command = desk.command(&format!("pull {} --key author.pub", registry.arena));
        command.env("BARDO_REGISTRY_CA_FILE", "ca.crt").env("PATH", desk.path("bin"));
        command
    };
    let mut as_ada = pull();
    Run::of(as_ada.env("BARDO_REGISTRY_USERNAME", "ada")).expect(2, &["has no password"]);
    Run::of(as_ada.env("BARDO_REGISTRY_PASSWORD", "hunter2")).expect(0, &[]);
    let refused = Run::of(as_ada.env("BARDO_REGISTRY_PASSWORD", "hunter3")).expect(2, &["401"]);
    assert!(!refused.stderr.contains("hunter"));

    let answer = json!({"Username": "ada", "Secret": "hunter2"});
    let helper =
        format!("#!/bin/sh\nread -r host\n[ \"$1 $host\" = 'get {host}' ] && echo '{answer}'");
    desk.write("bin/docker-credential-vault", helper);
    let executable = fs::Permissions::from_mode(0o755);
    fs::set_permissions(desk.path("bin/docker-credential-vault"), executable).unwrap();
    let with = |config: Value| {
        desk.write("docker/config.json", format!("\u{feff}{config}"));
        Run::of(&mut pull())
    };
    let auth = json!({"auth": BASIC.strip_prefix("Basic ")});
    with(json!({"auths": {host: auth}})).expect(0, &[]);
    with(json!({"auths": {host: {"username": "ada", "password": "hunter2"}}})).expect(0, &[]);
    with(json!({"credsStore": "other", "credHelpers": {host: "vault"}})).expect(0, &[]);
    with(json!({"auths": {"127.0.0.1": auth}})).expect(2, &["docker login"]);
}

#[test]
fn no_login_follows_a_redirect_or_an_upload_to_another_host() {
    let desk = desk_with_certificates();
    let [registry, store, thief] = [(); 3].map(|()| Mock::encrypted(desk.folder.path()));
    let elsewhere = store.url.clone();
    registry.meddle(move |request| {
        challenge_unless(request, BASIC, r#"Basic realm="mods""#).or_else(|| {
            let status = if request.method == "POST" { 202 } else { 307 };
            let place = format!("{elsewhere}{}", request.path);
            request.path.contains("/blobs/").then(|| Answer::with(status, "location", &place))
        })
    });
    desk.publish(&format!("{} {LOGIN}", registry.arena), "1.0.0", "");
    desk.pull(&format!("{} {LOGIN}", registry.arena)).expect(0, &[]);
    assert_eq!(desk.read("arena.wasm"), desk.read("built.wasm"));
    assert!(store.requests().iter().any(|request| request.method == "PUT"));
    assert_was_called_with_no_login(&store);

    // Nor can that host ask for one.
    demand_tokens_of(&store, &thief);
    desk.pull(&format!("{} {LOGIN} -o again.wasm", registry.arena)).expect(2, &["401"]);
    assert_was_called_with_no_login(&store);
    assert!(thief.requests().is_empty());
}

#[test]
fn no_login_goes_over_plain_http_unasked_and_https_never_leads_there() {
    let desk = desk_with_certificates();
    let (registry, plain) = (Mock::encrypted(desk.folder.path()), Mock::plain());
    let pull = || desk.pull(&format!("{} {LOGIN} --login-over-http", registry.arena));
    demand_tokens_of(&registry, &plain);
    pull().expect(2, &["not encrypted"]);
    let place = format!("{}/?signed=secret", plain.url);
    registry.meddle(move |_| Some(Answer::with(302, "location", &place)));
    assert!(!pull().expect(2, &["not encrypted"]).stderr.contains("secret"));
    assert!(plain.requests().is_empty());

    desk.publish(&plain.arena, "1.0.0", "");
    plain.meddle(|request| challenge_unless(request, BASIC, r#"Basic realm="mods""#));
    desk.pull(&format!("{} {LOGIN}", plain.arena)).expect(2, &["not sent", "--login-over-http"]);
    assert_was_called_with_no_login(&plain);
    desk.pull(&format!("{} {LOGIN} --login-over-http", plain.arena)).expect(0, &[]);

    let refused = desk.pull(&plain.arena.replace("://", "://ada:hunter2@"));
    assert!(!refused.expect(2, &["no user or password"]).stderr.contains("hunter2"));
}
