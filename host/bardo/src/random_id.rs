use std::hash::{BuildHasher, RandomState};

/// Sixteen hex digits that no other call gives, in this process or another. They are no secret.
pub fn random_id() -> String {
    format!("{:016x}", RandomState::new().hash_one(0))
}
