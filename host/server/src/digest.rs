//! How code and configs are named by what they hold.

use sha2::{Digest, Sha256};

/// SHA-256, in hex.
pub fn digest_of(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
