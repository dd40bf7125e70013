//! The conveniences, which do not follow from the contract.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::generated::bindings::host::storage;
use crate::{Json, Refusal, Spawn, Stack, Vec3};

impl Vec3 {
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }
}

impl Spawn {
    /// Outdoors, facing +z.
    pub fn at(position: Vec3) -> Self {
        Self { position, ..Self::default() }
    }
}

impl Stack {
    /// A stack with no `data`.
    pub fn new(item: impl Into<String>, quantity: u32) -> Self {
        Self { item: item.into(), quantity, data: None }
    }
}

/// The value under `key`, if there is one. A value that is no `T`, such as one that an older
/// version of the mod wrote, is [`Refusal::InvalidData`].
pub fn storage_get<T: DeserializeOwned>(key: &str) -> Result<Option<T>, Refusal> {
    let value = storage::get(key)?.map(|text| Json(text).parse());
    value.transpose().map_err(|_| Refusal::InvalidData)
}

/// Stores `value` under `key`, as JSON.
#[track_caller]
pub fn storage_set(key: &str, value: &(impl Serialize + ?Sized)) -> Result<(), Refusal> {
    Ok(storage::set(key, Json::new(value).as_str())?)
}
