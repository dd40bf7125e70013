//! Minisign's keys: making a pair, and reading each half.

use std::{
    env,
    fs::{self, OpenOptions},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use bardo::internal::{read_text, trusted_comment};
use base64::prelude::{BASE64_STANDARD, Engine};
use minisign::{KeyAlgorithm, KeyPair, PublicKey, SecretKey};

pub struct SigningKey {
    secret: SecretKey,
    public: PublicKey,
}

impl SigningKey {
    /// Where minisign keeps its secret key.
    pub fn usual_path() -> Result<PathBuf> {
        let folder = env::var_os("MINISIGN_CONFIG_DIR").filter(|it| !it.is_empty());
        let folder = folder.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".minisign")));
        Ok(folder.context("there is no home folder; name the key's file")?.join("minisign.key"))
    }

    /// Reads a key file's text, or just its last line. `password` is asked only if the key has one.
    pub fn parse(text: &str, password: impl FnOnce() -> Result<String>) -> Result<Self> {
        let line = last_line(text);
        let is_public = PublicKey::from_base64(line).is_ok();
        ensure!(!is_public, "this is the public key; name the secret one, whose file ends in .key");
        let bytes = BASE64_STANDARD.decode(line).unwrap_or_default();
        let mut secret = (SecretKey::from_bytes(&bytes).ok())
            .filter(|secret| secret.algorithm() == KeyAlgorithm::Ed25519)
            .context("this is no minisign secret key of Ed25519; make one with `bardo keygen`")?;
        if secret.is_encrypted() {
            let whole = format!("untrusted comment: \n{line}");
            secret = SecretKey::from_box(whole.into(), Some(password()?)).map_err(|error| {
                anyhow!("{error}; give its password in BARDO_KEY_PASSWORD or --key-password-file")
            })?;
        }
        Ok(Self { public: PublicKey::from_secret_key(&secret)?, secret })
    }

    /// Writes a new key to `path`, and its public half beside it. Returns that half, and its path.
    pub fn generate(
        path: &Path,
        password: impl FnOnce() -> Result<Option<String>>,
    ) -> Result<(String, PathBuf)> {
        let public_path = path.with_extension("pub");
        ensure!(public_path != path, "name the secret key's file, such as `mods.key`");
        for path in [path, &public_path] {
            let shown = path.display();
            ensure!(!path.exists(), "{shown} exists, and a key is never replaced; name a new file");
        }
        let pair = match password()? {
            Some(password) => {
                KeyPair::generate_encrypted_keypair(KeyAlgorithm::Ed25519, Some(password))?
            }
            None => KeyPair::generate_unencrypted_keypair(KeyAlgorithm::Ed25519)?,
        };
        create(path, &pair.sk.to_box(Some("minisign secret key"))?.to_bytes(), 0o600)?;
        create(&public_path, &pair.pk.to_box()?.to_bytes(), 0o666)?;
        Ok((pair.pk.to_base64(), public_path))
    }

    pub fn public_key(&self) -> String {
        self.public.to_base64()
    }

    pub(crate) fn sign(&self, component: &[u8], name: &str, version: &str) -> Result<String> {
        let (trusted, note) = (trusted_comment(name, version), "signature of a Bardo gamemode");
        let signature =
            minisign::sign(Some(&self.public), &self.secret, component, Some(&trusted), Some(note));
        Ok(signature?.into_string())
    }
}

/// A public key as a config has it, from the key itself or the path of its file.
pub fn read_public_key(key_or_path: &str) -> Result<String> {
    let parse = |text: &str| {
        let key = PublicKey::from_base64(last_line(text)).ok()?;
        (key.algorithm() == KeyAlgorithm::Ed25519).then(|| key.to_base64())
    };
    // It is not repeated, since it may be a secret key.
    parse(key_or_path).or_else(|| parse(&read_text(key_or_path).ok()?)).context(
        "a --key is neither a minisign public key (56 characters that begin with `RW`) nor a \
         readable .pub file with one",
    )
}

fn last_line(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim().lines().last().unwrap_or_default().trim()
}

fn create(
    path: &Path,
    bytes: &[u8],
    #[cfg_attr(not(unix), expect(unused))] mode: u32,
) -> Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| options.write(true).create_new(true).open(path))
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
        .with_context(|| format!("cannot write {}", path.display()))
}
