//! Damaged addresses, keys, signatures, logins and answers of a registry.

use std::{fs, sync::Mutex};

use bardo::{Config, Package, internal::trusted_comment};
use bardo_registry::{Artifact, Reference, SigningKey, follow, read_public_key};
use minisign::{KeyAlgorithm, KeyPair};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64Mcg;
use serde_json::json;

use super::damage::{accepts_some, damage, damage_text};
use crate::publishing::{
    Desk,
    mock::{Answer, Mock},
};

#[test]
fn addresses() {
    let good = format!("http://localhost:5000/mods/a-1:1.2.0+b7@sha256:{}", "a".repeat(64));
    accepts_some("addresses", 3000, |rng| {
        let Ok(reference) = damage_text(&good, rng).parse::<Reference>() else { return false };
        assert_eq!(reference.to_string().parse::<Reference>().unwrap(), reference);
        true
    });
}

#[test]
fn registry_manifests() {
    let digest = format!("sha256:{}", "a".repeat(64));
    let layer = json!({"mediaType": "application/wasm", "digest": digest, "size": 1000});
    let good =
        json!({"schemaVersion": 2, "layers": [layer], "annotations": {"a": "1"}}).to_string();
    accepts_some("registry manifests", 3000, |rng| {
        let Ok(artifact) = Artifact::parse(&damage(good.as_bytes(), rng)) else { return false };
        assert!(
            artifact.size <= Package::MAX_BYTES as u64 && artifact.digest.len() == digest.len()
        );
        true
    });
}

#[test]
fn signatures() {
    let KeyPair { pk, sk } = KeyPair::generate_unencrypted_keypair(KeyAlgorithm::Ed25519).unwrap();
    let config = Config::from_json(json!({"trusted_keys": [pk.to_base64()]}), "config").unwrap();
    let (bytes, comment) = (wat::parse_str("(component)").unwrap(), trusted_comment("m", "1.2.0"));
    let good = minisign::sign(None, &sk, &bytes[..], Some(&comment), None).unwrap().into_string();
    accepts_some("signatures", 1000, |rng| {
        let signature = damage_text(&good, rng);
        let read = Package::from_component_under("m", &bytes, Some(&signature), &config);
        read.inspect(|package| assert_eq!(package.signed().unwrap().version, "1.2.0")).is_ok()
    });
}

#[test]
fn keys() {
    let desk = Desk::new();
    let [secret, public] = ["author.key", "author.pub"].map(|file| desk.read(file));
    let secret = String::from_utf8(secret).unwrap();
    accepts_some("keys", 500, |rng| {
        desk.write("damaged.pub", damage(&public, rng));
        let public = read_public_key(desk.path("damaged.pub").to_str().unwrap());
        let no_password = || Err(std::io::Error::other("it has no password").into());
        let secret = SigningKey::parse(&damage_text(&secret, rng), no_password);
        let found: Vec<_> = public.into_iter().chain(secret.map(|key| key.public_key())).collect();
        assert!(found.iter().all(|key| read_public_key(key).unwrap() == *key));
        found.len() == 2
    });
}

/// Links are only read here, never followed: a damaged one could name any host.
#[test]
fn links() {
    let base = "https://registry.invalid:5000/v2/mods/a/tags/list?n=1".parse().unwrap();
    let good =
        ["https://[::1]:443/a?b=1", "//b.invalid:80/2", "/v2/token?a=%41", "?from=2", "up/3"];
    accepts_some("links", 3000, |rng| {
        let Ok(url) = follow(&base, &damage_text(good.choose(rng).unwrap(), rng)) else {
            return false;
        };
        assert_eq!(url.scheme_str(), Some("https"));
        true
    });
}

/// A whole pull, with a login. What says where to go next is never damaged, for the same reason.
#[test]
fn registry_answers_and_logins() {
    let (desk, mock) = (Desk::new(), Mock::plain());
    desk.publish(&mock.arena, "1.0.0", "");
    let host = mock.url.trim_start_matches("http://");
    let logins =
        json!({"auths": {host: {"auth": "YWRhOnNlY3JldDEy"}, "docker.io": {}}}).to_string();
    let pull = format!("pull {} --key author.pub --login-over-http -o new/arena.wasm", mock.arena);
    let (manifest, built) = (mock.stored("1.0.0"), desk.read("built.wasm"));
    accepts_some("registry answers and logins", 30, |rng| {
        let dice = Mutex::new(Pcg64Mcg::seed_from_u64(rng.random()));
        let maybe_damage = move |good: &[u8]| {
            let rng = &mut *dice.lock().unwrap();
            if rng.random_ratio(1, 4) { damage(good, rng) } else { good.into() }
        };
        desk.write("docker/config.json", maybe_damage(logins.as_bytes()));
        let manifest = manifest.clone();
        mock.meddle(move |request| {
            let body: &[u8] = match request.path.split(['/', '?']).nth(4) {
                _ if request.path.starts_with("/token") => br#"{"token": "t0", "expires_in": 60}"#,
                _ if request.authorization.is_none() => {
                    let rest = maybe_damage(br#"service="s1",scope="repository:a:pull""#);
                    let rest = String::from_utf8_lossy(&rest).replace(['\r', '\n'], " ");
                    let challenge = format!("www-authenticate: Bearer realm=\"/token\",{rest}\r\n");
                    let error = maybe_damage(br#"{"errors": [{"code": 1, "message": "log in"}]}"#);
                    return Some(Answer::Whole(401, challenge, error));
                }
                Some("tags") => br#"{"tags": ["0.9.0", "1.0.0", "2.0.0-rc.1", "v0.1.0_b7"]}"#,
                Some("manifests") => &manifest,
                _ => return None,
            };
            Some(Answer::ok(maybe_damage(body)))
        });
        let run = desk.run(&pull);
        assert!(matches!(run.code, 0 | 2) && !run.stderr.contains("panicked"), "{run:?}");
        let pulled = fs::read(desk.path("new/arena.wasm")).ok();
        assert!(pulled.as_ref() == (run.code == 0).then_some(&built), "{run:?}");
        fs::remove_dir_all(desk.path("new")).is_ok()
    });
}
