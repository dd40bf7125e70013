//! `gamemode.toml`: what a gamemode says of itself.

mod api;
mod header;
mod settings;
mod terms;

use std::collections::{BTreeMap, BTreeSet};

pub use api::Api;
use bardo_core::decode::{self, Mismatch};
pub(crate) use header::Header;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
pub use settings::SettingRange;

use crate::{Ability, FileError, FuzzRules, Json, Permission};

const FORMAT: u64 = 1;

bardo_core::names! {
    /// A language that `bardo build` can build.
    Language {
        /// Lua 5.4.
        Lua = "lua",
        /// Rust.
        Rust = "rust",
        /// JavaScript.
        Js = "js",
        /// TypeScript.
        Ts = "ts",
        /// Python.
        Python = "python",
        /// C or C++.
        C = "c",
        /// Go.
        Go = "go",
        /// Any other, built by the manifest's own `[build]` command.
        Other = "other",
    }
}

/// A gamemode's `gamemode.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Manifest {
    /// What its storage, timers and config entry are under.
    pub name: String,
    /// The author's own version.
    pub version: Option<String>,
    /// What it is written in.
    pub language: Language,
    /// One line about it.
    pub description: Option<String>,
    /// Who made it.
    pub author: Option<String>,
    /// The terms that it may be used under, such as `MIT`.
    pub license: Option<String>,
    /// The level of the API that it was written for, such as `1.1`.
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub api: Api,
    /// The source file to start from, if not the language's usual one.
    pub entry: Option<String>,
    /// The permissions that it cannot work without.
    #[serde(default)]
    pub permissions: Vec<Permission>,
    /// Every setting that it has, with its default.
    #[serde(default)]
    pub settings: Map<String, Value>,
    /// The least and the most that a setting may be, by its name.
    #[serde(default)]
    pub ranges: BTreeMap<String, SettingRange>,
    /// The only values that a setting may have, by its name.
    #[serde(default)]
    pub choices: BTreeMap<String, Vec<Value>>,
    /// The game events that it takes.
    #[serde(default)]
    pub events: Vec<GameEventInfo>,
    /// The topics of other mods' messages that it hears. One that ends in `*` is a prefix.
    #[serde(default)]
    pub subscribes: Vec<String>,
    /// The only names that it may emit, if it promises that. One that ends in `*` is a prefix.
    pub emits: Option<Vec<String>>,
    /// The mods that must be loaded with it: a name, and perhaps versions, as in `gun-game >=1.2`.
    #[serde(default)]
    pub requires: Vec<String>,
    /// The mods that must not be, in the same form.
    #[serde(default)]
    pub conflicts: Vec<String>,
    /// What the game must be able to do for it.
    #[serde(default)]
    pub needs: Vec<Ability>,
    /// The version of what it keeps in storage, from 1. Raise it to migrate in `start`.
    pub storage_version: Option<std::num::NonZeroU32>,
    /// Checks that need no code.
    #[serde(default)]
    pub fuzz: FuzzRules,
    /// How to build it, in place of the language's usual way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<BuildCommand>,
    /// The settings whose default is written as an integer. In `settings`, 2.0 is 2 as well.
    #[serde(skip)]
    whole_settings: BTreeSet<String>,
}

/// A manifest's `[build]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BuildCommand {
    /// The program and its arguments, run in the folder with no shell.
    pub command: Vec<String>,
    /// The component or core module that it writes.
    pub output: String,
    /// The files and folders that it reads; by default, the whole folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<String>,
}

/// A game event that a gamemode takes. In a manifest, just the name will do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GameEventInfo {
    /// The `name` of the `event` command.
    pub name: String,
    /// When the game should send it.
    pub description: Option<String>,
    /// An example of its data, which bots and the fuzzer start from.
    pub data: Option<Json>,
}

impl Manifest {
    /// The manifest's name in a gamemode's folder.
    pub const FILE_NAME: &str = "gamemode.toml";

    /// Reads a manifest, calling it `file` in errors.
    pub fn parse(text: &str, file: &str) -> Result<Self, FileError> {
        decode::from_toml(text, file, Self::from_value).map(|it| it.noting_whole_settings(text))
    }

    /// The JSON Schema of a manifest's keys.
    #[cfg(feature = "schema")]
    pub fn schema() -> Value {
        let mut document = bardo_core::schema::Document::of_input();
        let mut manifest = document.describe::<Self>();
        let keys = &mut manifest["properties"];
        keys["format"] = json!({ "description": "The version of this format.", "const": FORMAT });
        keys["name"]["pattern"] = r"^[^\s/\\]{1,64}$".into();
        let event = &mut keys["events"]["items"];
        *event = json!({ "anyOf": [{ "type": "string" }, event.take()] });
        FuzzRules::widen(document.definition("FuzzRules"));
        document.finish("Manifest", manifest)
    }

    fn from_value(mut value: Value) -> Result<Self, Mismatch> {
        let format = value.as_object_mut().and_then(|keys| keys.remove("format"));
        if let Some(format) = format.filter(|format| *format != FORMAT) {
            let mend = format!("this Bardo reads format {FORMAT}; upgrade it to read {format}");
            return Err(Mismatch::new(&["format"], mend));
        }
        // First, since a later level's keys would be reported as typing errors.
        if let Some(api) = value.get("api") {
            let level = api.as_str().map_or_else(|| format!("api = {api}"), String::from);
            level.parse::<Api>().map_err(|why| Mismatch::new(&["api"], why))?;
        }
        let events = value.get_mut("events").and_then(Value::as_array_mut).into_iter().flatten();
        events.filter(|event| event.is_string()).for_each(|name| *name = json!({ "name": name }));
        FuzzRules::expand(&mut value);
        let manifest: Self = decode::from_value(value)?;
        manifest.fuzz.validate()?;
        let fits = |c: char| !(c.is_control() || c.is_whitespace() || "/\\".contains(c));
        if !(1..=64).contains(&manifest.name.chars().count()) || !manifest.name.chars().all(fits) {
            let mend = "use 1 to 64 characters with no spaces or slashes, such as `my-mode`";
            return Err(Mismatch::new(&["name"], mend));
        }
        if manifest.has_misplaced_permissions() {
            let mend = "this line is under [settings], where it grants nothing; move it above";
            return Err(Mismatch::new(&["settings", "permissions"], mend));
        }
        manifest.check_defaults()?;
        manifest.terms()?;
        Ok(manifest)
    }

    /// Under API 1.0, the names of later permissions are words like any other.
    fn has_misplaced_permissions(&self) -> bool {
        use Permission::{Eliminate, Kill, MoveItems, Publish};
        let is_known = |permission: &Permission| {
            self.api >= Api::V1_1 || !matches!(permission, Publish | Kill | MoveItems | Eliminate)
        };
        let list = self.settings.get("permissions").map(Vec::<Permission>::deserialize);
        list.and_then(Result::ok).is_some_and(|list| !list.is_empty() && list.iter().all(is_known))
    }
}
