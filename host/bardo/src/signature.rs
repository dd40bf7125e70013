//! Minisign signatures, whose trusted comment ties a file to a mod's name and version.

use std::path::{Path, PathBuf};

use bardo_core::decode::brief;
use minisign_verify::{Error as Flaw, PublicKey, Signature};

use crate::files::read_up_to;

/// This is a stored format. Another meaning gets another word.
const COMMENT_FORMAT: &str = "bardo-mod-v1";
const MAX_SIGNATURE_BYTES: usize = 16 << 10;

/// What a signature that has been verified says of a gamemode.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Signed {
    /// The public key that signed it.
    pub key: String,
    /// The name that it was signed under.
    pub name: String,
    /// The version that it was signed as.
    pub version: String,
}

/// What a signature of this mod must say.
pub fn trusted_comment(name: &str, version: &str) -> String {
    format!("{COMMENT_FORMAT} name={name} version={version}")
}

/// Where the signature of this file is kept, as minisign has it: `FILE.minisig`.
pub fn signature_path(file: &Path) -> PathBuf {
    file.with_added_extension("minisig")
}

impl Signed {
    pub(crate) fn verify(bytes: &[u8], signature: &str, keys: &[String]) -> Result<Self, String> {
        let signature = Signature::decode(signature.trim())
            .map_err(|_| "its signature is damaged, or is not minisign's; pull it again")?;
        let mut why = "is signed by a key that is not trusted for it; if its author has a new \
                       key, get that from them and trust it";
        for key in keys {
            let verified = PublicKey::from_base64(key)
                .and_then(|public| public.verify(bytes, &signature, true));
            match verified {
                Ok(()) => return Self::from_comment(key, signature.trusted_comment()),
                Err(Flaw::InvalidSignature) => {
                    why = "does not match its signature, so one of them has changed since it \
                           was signed; get both again from a source that you trust";
                }
                Err(_) => {}
            }
        }
        Err(why.into())
    }

    fn from_comment(key: &str, comment: &str) -> Result<Self, String> {
        let fields = comment.strip_prefix(COMMENT_FORMAT).and_then(|it| it.strip_prefix(" name="));
        let Some((name, version)) = fields.and_then(|it| it.split_once(" version=")) else {
            return Err(format!(
                "its signature's trusted comment is `{}`, which names no mod; sign it with \
                 `bardo publish`, or with the comment `{}`",
                brief(comment, 100),
                trusted_comment("NAME", "VERSION")
            ));
        };
        Ok(Self { key: key.into(), name: name.into(), version: version.into() })
    }
}

pub(crate) fn read_signature(file: &Path) -> Result<String, String> {
    let path = signature_path(file);
    let shown = path.display();
    // Reading a pipe would never end.
    if !path.is_file() {
        return Err(format!(
            "must be signed under this config, but there is no {shown}; get both with `bardo pull`"
        ));
    }
    match read_up_to(&path, MAX_SIGNATURE_BYTES) {
        Ok(Some(bytes)) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        Ok(None) => Err(format!("{shown} is too large for a signature; pull it again")),
        Err(error) => Err(format!("{shown} cannot be read: {error}")),
    }
}
