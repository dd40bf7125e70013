//! The CNCF's layout of a Wasm artifact: a manifest, a config and one layer, which is the component.

use std::{collections::BTreeMap, time::SystemTime};

use anyhow::{Context, Result, bail, ensure};
use bardo::{Gamemode, Manifest, Package};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::reference::{digest_of, is_digest};

pub const MANIFEST_TYPE: &str = "application/vnd.oci.image.manifest.v1+json";
const CONFIG_TYPE: &str = "application/vnd.wasm.config.v0+json";
const LAYER_TYPE: &str = "application/wasm";
/// This is a stored format. Mirrors copy an annotation, but not always an artifact that refers to another.
const SIGNATURE_ANNOTATION: &str = "bardo.signature.minisign.v1";
const MAX_SIGNATURE_BYTES: usize = 16 << 10;

/// What a manifest says of its mod.
pub struct Artifact {
    pub digest: String,
    pub size: u64,
    pub signature: Option<String>,
}

#[derive(Deserialize)]
struct Written {
    #[serde(default)]
    layers: Vec<Layer>,
    annotations: Option<BTreeMap<String, String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    media_type: String,
    digest: String,
    size: u64,
}

impl Artifact {
    pub fn parse(manifest: &[u8]) -> Result<Self> {
        let Written { layers, annotations } = serde_json::from_slice(manifest)
            .ok()
            .context("its manifest is damaged, or this is no OCI registry; check the address")?;
        let Some([Layer { digest, size, .. }]) =
            <[Layer; 1]>::try_from(layers).ok().filter(|[layer]| layer.media_type == LAYER_TYPE)
        else {
            bail!("it is not a mod, which is one `{LAYER_TYPE}` layer; check the address");
        };
        ensure!(is_digest(&digest), "its layer has no SHA-256 digest; have it published again");
        let most = Package::MAX_BYTES;
        ensure!(
            size <= most as u64,
            "it is {size} bytes, and a mod is at most {} MiB; check the address",
            most >> 20
        );
        let signature = annotations.and_then(|mut all| all.remove(SIGNATURE_ANNOTATION));
        let fits = signature.as_ref().is_none_or(|text| text.len() <= MAX_SIGNATURE_BYTES);
        ensure!(fits, "its signature is too large to be one; have it published again");
        Ok(Self { digest, size, signature })
    }
}

/// The config blob, and the manifest that names it and the component.
pub fn describe(
    gamemode: &Gamemode,
    about: &Manifest,
    component: &[u8],
    signature: &str,
) -> (Vec<u8>, Vec<u8>) {
    let created = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let mut layer = descriptor(LAYER_TYPE, component);
    let config = json!({
        "created": created,
        "author": about.author,
        "architecture": "wasm",
        "os": "wasip2",
        "layerDigests": [layer["digest"]],
        "component": { "exports": gamemode.exports(), "imports": gamemode.imports() },
    });
    let config = config.to_string().into_bytes();
    let mut annotations = json!({ SIGNATURE_ANNOTATION: signature });
    for (key, value) in [
        ("title", Some(&about.name)),
        ("version", about.version.as_ref()),
        ("created", Some(&created)),
        ("description", about.description.as_ref()),
        ("authors", about.author.as_ref()),
        ("licenses", about.license.as_ref()),
    ] {
        if let Some(value) = value {
            annotations[format!("org.opencontainers.image.{key}")] = json!(value);
        }
    }
    layer["annotations"] =
        json!({ "org.opencontainers.image.title": format!("{}.wasm", about.name) });
    let manifest = json!({
        "schemaVersion": 2,
        "mediaType": MANIFEST_TYPE,
        "config": descriptor(CONFIG_TYPE, &config),
        "layers": [layer],
        "annotations": annotations,
    });
    (config, manifest.to_string().into_bytes())
}

fn descriptor(media_type: &str, bytes: &[u8]) -> Value {
    json!({ "mediaType": media_type, "digest": digest_of(bytes), "size": bytes.len() })
}
