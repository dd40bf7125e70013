//! The flags of a node.

use std::fs;

use bardo_tests::{
    Run,
    network::{Server, folder},
    postgres::{PASSWORD, Postgres},
};

use super::{LONG_LEASE, get, join, node};

#[test]
fn the_url_and_the_password_come_from_files_or_the_environment_and_reach_no_log() {
    let database = Postgres::start_secure();
    let url = format!("{}?sslmode=require", database.url());
    let files =
        folder(&[("url", &format!("\u{feff}{url}\r\n")), ("password", &format!("{PASSWORD}\n"))]);
    let by_files = format!("--store-file url --store-password-file password {LONG_LEASE}");
    let first = Server::start(files.path(), &by_files);
    let mut command = Server::command(files.path(), &format!("--listen 0 {LONG_LEASE}"));
    let second = Server::spawn(command.env("BARDO_STORE", &url).env("PGPASSWORD", PASSWORD));
    join(&second, "main");
    assert_eq!(second.metric("bardo_nodes"), 2.0);
    assert!(!(first.log() + &second.log()).contains("s3cr3t"));

    let wrong = url.replace("bardo@", "bardo:hunter2@");
    for args in ["--listen 0", "--help", "--stdio"] {
        let run = Run::of(Server::command(files.path(), args).env("BARDO_STORE", &wrong));
        assert_eq!(run.code, if args == "--help" { 0 } else { 2 });
        assert!(!(run.stdout + &run.stderr).contains("hunter2"));
    }
}

#[test]
fn a_node_finds_the_address_to_give_or_says_what_is_wrong() {
    let (database, files) = (Postgres::start(), folder(&[]));
    fs::write(files.path().join("token"), "the-games-own-token").unwrap();
    let url_of = |server: &Server| {
        let nodes = get(server, "/v1/nodes", &[("Authorization", "Bearer the-games-own-token")]);
        let mut nodes = nodes["nodes"].as_array().unwrap().iter();
        nodes.find(|node| node["is_self"] == true).unwrap()["url"].as_str().unwrap().to_owned()
    };
    let store = format!("--store {} {LONG_LEASE}", database.url());
    let mut everywhere =
        Server::start_at("0.0.0.0:0", files.path(), &format!("{store} --token-file token"));
    everywhere.address = everywhere.address.replace("0.0.0.0", "127.0.0.1");
    assert_eq!(url_of(&everywhere), format!("http://{}", everywhere.address));
    let named = node(&database, files.path(), &format!("--advertise localhost {LONG_LEASE}"));
    assert_eq!(
        url_of(&named),
        format!("http://{}", named.address.replace("127.0.0.1", "localhost"))
    );
    join(&named, "main");

    for (args, why) in [
        (format!("{store} --advertise 0.0.0.0"), "as the other nodes reach"),
        (format!("{store} --advertise 7450"), "as the other nodes reach"),
        (format!("{store} --advertise localhost:99999"), "as the other nodes reach"),
        (format!("{store} --advertise https://localhost"), "speaks http"),
        (format!("{store} --data data"), "cannot be used with"),
        (format!("{store} --mods-dir absent"), "is no folder"),
        ("--lease-seconds 5".into(), "--store"),
        (format!("--data {}", database.url()), "URL to `--store`"),
        (format!("--db {}", database.url()), "URL to `--store`"),
        ("--store-file absent".into(), "absent"),
    ] {
        Run::of(&mut Server::command(files.path(), &format!("--listen 0 {args}")))
            .expect(2, &[why]);
    }
}
