//! The URLs that people paste, against a server that wants TLS and a password.

use std::fs;

use bardo_postgres::Address;
use bardo_tests::{
    Run, bardo,
    certificates::{P256, certify, issue},
    network::folder,
    postgres::{PASSWORD, Postgres},
};

const ENCODED: &str = "s3cr3t%3A%2F%40%20%3F%23%26%2541%C3%A9";
/// What `bardo audit` says once it is in.
const IS_IN: &str = "no tables of Bardo's";

#[test]
fn each_form_connects_or_says_why_not_and_none_shows_the_password() {
    let server = Postgres::start_secure();
    let (port, listed) = (server.port, PASSWORD.replace(':', "\\:"));
    let files = folder(&[
        ("password", &format!("\u{feff}{PASSWORD}\r\n\r\n")),
        ("two lines", "s3cr3t\ns3cr3t\n"),
        (
            "pgpass",
            &format!("# s3cr3t\nlocalhost:1:*:*:no\r\nlocalhost:{port}:*:bardo:{listed}\r\n"),
        ),
    ]);
    let root = fs::read_to_string(server.root_certificate()).unwrap();
    fs::write(files.path().join("root ca.pem"), format!("\u{feff}{}", root.replace('\n', "\r\n")))
        .unwrap();
    let home = server.root_certificate().parent().unwrap().to_owned();
    fs::copy(home.join("server.crt"), files.path().join("own.pem")).unwrap();
    certify(files.path(), "other", P256, "");
    issue(&home, "ada", P256, "DNS:unused.invalid", "root");
    server.sql("CREATE ROLE ada LOGIN");

    let audit = |url: &str, variables: &[(&str, &str)], words: &str| {
        let mut audit = bardo();
        audit.args(["audit", url]).current_dir(&files).env_clear().envs(variables.iter().copied());
        let run = Run::of(&mut audit).expect(2, &[words]);
        assert!(!run.stderr.contains("s3cr3t"), "{url}: {}", run.stderr);
    };
    let (place, by_ip) = (format!("localhost:{port}/bardo"), format!("127.0.0.1:{port}/bardo"));
    let with_password = [
        (place.clone(), IS_IN),
        (format!("{place}?sslmode=require&channel_binding=require&application_name=x"), IS_IN),
        (
            format!("{place}?ssl=true&pgbouncer=true&connect_timeout=10&"),
            "`pgbouncer`, which Bardo does not use",
        ),
        (format!("{place}?sslmode=verify-full&sslrootcert=root%20ca.pem"), IS_IN),
        (format!("{place}?sslMode=VERIFY-FULL&sslrootcert=own.pem"), IS_IN),
        (format!("{by_ip}?sslmode=verify-ca&sslrootcert=root%20ca.pem"), IS_IN),
        (format!("{by_ip}?sslmode=verify-full&sslrootcert=root%20ca.pem"), "not valid for name"),
        (format!("{place}?sslmode=verify-full"), "UnknownIssuer"),
        (format!("{place}?sslrootcert=system"), "UnknownIssuer"),
        (format!("{place}?sslmode=verify-ca&sslrootcert=other.crt"), "UnknownIssuer"),
        (format!("{place}?sslmode=require&sslrootcert=other.crt"), "UnknownIssuer"),
        (format!("{place}?sslmode=verify-ca"), "sslrootcert=FILE"),
        (format!("{place}?sslmode=verify-ca&sslrootcert=none.pem"), "cannot read none.pem"),
        (format!("{place}?sslmode=verify-ca&sslrootcert=password"), "certificates in PEM"),
        (format!("{place}?sslmode=disable"), "no encryption"),
        (format!("{place}?sslmod=verify-full"), "`sslmod`, which Bardo does not know"),
        (format!("{place}?sslmode=yes"), "verify-ca or verify-full"),
        (format!("{place}?connect_timeout=soon"), "`connect_timeout`"),
        (format!("{place}?commit_worlds=0"), "from 1 to 1024"),
        (format!("{place}2"), "createdb"),
        (format!("{by_ip}?options=-c%20search_path%3D%27x%27"), IS_IN),
        (format!("127.0.0.1:{port},{place}"), IS_IN),
    ];
    for (rest, words) in &with_password {
        audit(&format!("postgres://bardo:{ENCODED}@{rest}"), &[], words);
    }
    let bare = format!("postgresql://bardo@{place}");
    audit(&format!(" \"jdbc:postgresql://{place}?user=bardo&password={ENCODED}\"\r\n"), &[], IS_IN);
    audit(
        &format!("postgresql+psycopg2://bardo:{ENCODED}@{place}"),
        &[("PGPASSWORD", "no")],
        IS_IN,
    );
    audit(&bare, &[("PGPASSWORD", PASSWORD)], IS_IN);
    audit(&bare, &[("PGPASSWORD", "no"), ("BARDO_STORE_PASSWORD_FILE", "password")], IS_IN);
    audit(&bare, &[("PGPASSFILE", "pgpass")], IS_IN);
    audit(&bare, &[("PGPASSWORD", PASSWORD), ("PGSSLMODE", "verify-full")], "UnknownIssuer");
    audit(&bare, &[("BARDO_STORE_PASSWORD_FILE", "two lines")], "alone on one line");
    audit(&bare, &[("PGPASSWORD", "s3cr3t")], "password authentication failed");
    audit(&bare, &[], "set PGPASSWORD");
    audit(&format!("postgres://bardo:{PASSWORD}@{place}"), &[], "percent-encode");
    audit(&format!("postgress://bardo:s3cr3t@{place}"), &[], "does not begin with postgres://");
    let (home, ada) = (home.display(), format!("postgres://ada@{place}"));
    audit(
        &format!("postgres://bardo@:{port}/bardo?host={home}"),
        &[("PGPASSWORD", PASSWORD)],
        IS_IN,
    );
    audit(&format!("{ada}?sslcert={home}/ada.crt&sslkey={home}/ada.key"), &[], IS_IN);
    audit(&format!("{ada}?sslcert={home}/ada.crt&sslkey=other.key"), &[], "the certificate's key");
    audit(&ada, &[], "client certificate");
    server.stop();
    audit(&bare, &[("PGPASSWORD", PASSWORD)], "does not answer");
}

/// Nothing here connects.
#[test]
fn a_password_that_is_not_encoded_never_shows() {
    let pieces = ["", ":", "/", "@", "?", "#", "&", "=", "%", "%00", ",", "[", "]", " ", "ssl"];
    let mut accepted = 0;
    for index in 0..pieces.len().pow(3) {
        let [a, b, c] = [1, 15, 225].map(|unit| pieces[index / unit % pieces.len()]);
        let password = format!("QQ{a}QQ{b}QQ{c}QQ");
        for url in [
            format!("postgres://ada:{password}@db.invalid:5/game?sslmode=require"),
            format!("postgres://db.invalid/game?password={password}"),
        ] {
            let address = Address::parse(&url);
            let shown = format!("{address:?}").to_uppercase();
            assert!(!shown.contains("QQ"), "{url}: {shown}");
            accepted += usize::from(address.is_ok());
        }
    }
    assert!(accepted > 3000);
}

#[test]
fn a_url_in_the_wrong_place_shows_no_password() {
    let url = "postgres://bardo:hunter2@127.0.0.1:1/bardo";
    let one_slash = url.replace("//", "/");
    for args in [
        format!("serve --listen 0 --store-file {url}"),
        format!("serve --listen 0 --data {one_slash}"),
        format!("serve --stdio --config={url}"),
        format!("run --db {url}"),
        format!("run {url}"),
        format!("new {url} --lang lua"),
        format!("audit {one_slash}"),
    ] {
        let run = bardo_tests::run(&args.split(' ').collect::<Vec<_>>()).expect(2, &["URL"]);
        assert!(!run.stderr.contains("hunter2"), "{args}: {}", run.stderr);
    }
}
