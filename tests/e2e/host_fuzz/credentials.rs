//! What says who a client or a node is, and where a node is. Nothing here opens a connection.

use std::fs;

use bardo_postgres::Address;
use bardo_server::{
    Issuer, Reach, Rights, Scope, WorldToken, read_token,
    readers::{Content, Peers, Revoked, identity, parse_advertised},
};
use bardo_tests::certificates::{P256, certify};
use rand::{RngExt, seq::IndexedRandom};
use serde_json::json;
use ureq::http::{HeaderMap, HeaderValue, Uri};

use super::damage::{accepts_some, damage, damage_text};

pub const SECRET: &str = "a-token-for-the-tests-only-0123456789";
const TOKEN_ID: u64 = 0x0123_4567_89ab_cdef;

fn reach() -> Reach {
    Reach { worlds: vec!["arena-1".into(), "duel-2*".into()], send_to: vec!["lobby-3".into()] }
}

pub fn world_token(rights: Rights, reach: Reach) -> String {
    Issuer::new(SECRET).sign(&WorldToken { id: TOKEN_ID, rights, reach }).unwrap()
}

#[test]
fn world_tokens() {
    let (issuer, good) = (Issuer::new(SECRET), world_token(Rights::Admin, reach()));
    accepts_some("world tokens", 5000, |rng| {
        let token = damage_text(&good, rng);
        assert_eq!(issuer.verify(&token).is_some(), token == good, "{token}");
        Issuer::is_a_worlds(&token)
    });
}

#[test]
fn files_of_tokens_and_passwords() {
    let folder = tempfile::tempdir().unwrap();
    let (path, token) = (folder.path().join("file"), world_token(Rights::Game, reach()));
    let list = format!("# revoked\n{token} # 1\r\n00000000000000ff\n");
    let address = Address::parse("postgres://ada@db.invalid/game").unwrap();
    accepts_some("files of tokens and passwords", 1000, |rng| {
        fs::write(&path, damage(SECRET.as_bytes(), rng)).unwrap();
        let read = [
            read_token(Some(&path), "UNUSED").map(drop),
            address.clone().with_password_file(path.clone()).map(drop),
        ];
        fs::write(&path, damage(list.as_bytes(), rng)).unwrap();
        let revoked = Revoked::parse(&Content::read(&path).unwrap());
        for error in read.iter().filter_map(|it| it.as_ref().err()).chain(revoked.as_ref().err()) {
            let message = format!("{error:#}");
            assert!(!message.contains(&SECRET[..12]) && !message.contains("bardo1."), "{message}");
        }
        revoked.is_ok_and(|revoked| revoked.has(TOKEN_ID))
    });
}

/// As a server reads them, and as the link to PostgreSQL does.
#[test]
fn pem_files() {
    let folder = tempfile::tempdir().unwrap();
    certify(folder.path(), "own", P256, "");
    let paths = ["own.crt", "own.key"].map(|name| folder.path().join(name));
    let good = paths.each_ref().map(|path| fs::read_to_string(path).unwrap());
    let [chain, key] = paths.each_ref().map(|path| path.display());
    let files = format!("sslrootcert={chain}&sslcert={chain}&sslkey={key}");
    let url = format!("postgres://ada@db.invalid/game?sslmode=verify-full&{files}");
    let secret = &good[1].lines().nth(1).unwrap()[48..];
    accepts_some("PEM files", 500, |rng| {
        let (mut texts, which) = (good.clone().map(String::into_bytes), rng.random_range(0..2));
        match rng.random() {
            true => texts[which] = damage(&texts[which], rng),
            // Still base64, so that the damage reaches what is encoded.
            false => {
                let at = rng.random_range(0..texts[which].len());
                texts[which][at] = *b"AQgw/+09".choose(rng).unwrap();
            }
        }
        paths.iter().zip(texts).for_each(|(path, text)| fs::write(path, text).unwrap());
        let served = identity(&paths.each_ref().map(|path| Content::read(path).unwrap()));
        for error in served.as_ref().err().into_iter().chain(&Address::parse(&url).err()) {
            assert!(!format!("{error:#}").contains(secret), "{error:#}");
        }
        served.is_ok()
    });
}

#[test]
fn node_headers() {
    let (peers, access) = (Peers::new(SECRET.as_bytes()), (Rights::Viewer, Scope::from(reach())));
    let good = peers.pass(17, &access);
    accepts_some("node headers", 5000, |rng| {
        let pass = damage(good.as_bytes(), rng);
        let Ok(value) = HeaderValue::from_bytes(&pass) else { return false };
        let headers = HeaderMap::from_iter([("bardo-node-1".parse().unwrap(), value)]);
        let admitted = peers.admit(&headers, Some(17)).unwrap().ok().map(|found| json!(found));
        assert_eq!(admitted, (pass == good.as_bytes()).then(|| json!(access)));
        admitted.is_some()
    });
}

#[test]
fn advertised_addresses() {
    let good =
        ["https://node-1.invalid:7450/", "192.0.2.1", "[2001:db8::1]:80", "2001:db8::1", "a1"];
    accepts_some("advertised addresses", 10_000, |rng| {
        let text = damage_text(good.choose(rng).unwrap(), rng);
        let Ok(address) = parse_advertised(&text, "https", 7450) else { return false };
        // As another node will read it.
        let url: Uri = format!("https://{address}").parse().expect(&text);
        assert!(url.port_u16() > Some(0) && url.host() != Some(""), "{text:?} gave {address}");
        assert_eq!(parse_advertised(&address, "https", 1).ok(), Some(address), "{text:?}");
        true
    });
}
