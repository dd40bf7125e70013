//! Damaged addresses, registry manifests and signatures.

use bardo::{Config, Package, internal::trusted_comment};
use bardo_registry::{Artifact, Reference};
use minisign::{KeyAlgorithm, KeyPair};
use serde_json::json;

use super::parsers::{accepts_some, damage, damage_text};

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
