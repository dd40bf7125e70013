//! wit/api.toml, which explains each key.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    pub world: String,
    pub interpreter: String,
    pub refusals: Vec<(String, String)>,
    pub modules: BTreeMap<String, String>,
    pub calls: BTreeMap<String, BTreeMap<String, CallSpec>>,
    pub handlers: BTreeMap<String, HandlerSpec>,
    pub types: BTreeMap<String, TypeSpec>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Host,
    Lua,
    Js,
    Python,
    Rust,
    C,
    Go,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CallSpec {
    pub permission: Option<String>,
    pub fuel: String,
    pub core: Option<String>,
    pub method: bool,
    pub also: Option<String>,
    pub named: bool,
    pub optional: Vec<String>,
    pub done: bool,
    pub refusals: Vec<String>,
    pub internal: bool,
    pub by_hand: Vec<Side>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HandlerSpec {
    pub event: Option<String>,
    pub json: Vec<String>,
    pub own_data: bool,
    pub by_hand: Vec<Side>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TypeSpec {
    pub optional: Vec<String>,
    pub by_hand: Vec<Side>,
    pub rust_derives: Vec<String>,
    pub c_prefix: Option<String>,
    pub c_by_value: bool,
}
