//! `--set`: a mod's setting from the command line.

use anyhow::{Result, bail};
use bardo::{Api, Config, Gamemode, internal::decode};
use serde_json::{Value, json};

use crate::terminal::safe;

/// `NAME=VALUE` or `MOD.NAME=VALUE`.
#[derive(Clone)]
pub struct Assignment {
    target: String,
    text: String,
}

impl Assignment {
    pub fn parse(argument: &str) -> Result<Self, String> {
        let parts = argument.split_once('=').filter(|(target, _)| !target.trim().is_empty());
        let (target, text) = parts.ok_or("use NAME=VALUE or MOD.NAME=VALUE, such as lives=3")?;
        Ok(Self { target: target.trim().into(), text: text.into() })
    }

    /// A setting that is text takes the text as it is, so `007` stays `007`.
    fn value(&self, default: Option<&Value>) -> Value {
        let as_json = || serde_json::from_str(&self.text).ok();
        let as_toml = || {
            let mut keys =
                decode::from_toml(&format!("value = {}", self.text), "--set", Ok).ok()?;
            keys.get_mut("value").map(Value::take)
        };
        let is_text = default.is_some_and(Value::is_string);
        let parsed = if is_text { None } else { as_json().or_else(|| default.and(as_toml())) };
        let mut value = parsed.unwrap_or_else(|| json!(self.text));
        decode::tidy_numbers(&mut value);
        value
    }
}

/// One setting of one mod.
pub struct Setting {
    owner: String,
    name: String,
    value: Value,
}

/// A bare name goes to every mod whose manifest has it, or else to those with no manifest.
pub fn resolve(
    assignments: &[Assignment],
    gamemodes: &[Gamemode],
    config: &Config,
) -> Result<Vec<Setting>> {
    let default = |owner: &str, name: &str| {
        gamemodes.iter().find(|it| it.name() == owner)?.manifest()?.settings.get(name)
    };
    let loaded = gamemodes.iter().map(Gamemode::name);
    let on_demand = config.mods.iter().filter(|entry| entry.on_demand);
    let owners: Vec<_> = loaded.clone().chain(on_demand.map(|it| it.name.as_str())).collect();
    let mut settings = Vec::new();
    for assignment in assignments {
        let target = assignment.target.as_str();
        let named = owners
            .iter()
            .filter_map(|&owner| Some((owner, target.strip_prefix(owner)?.strip_prefix('.')?)));
        let mut places = Vec::from_iter(named.max_by_key(|(owner, _)| owner.len()));
        if places.is_empty() {
            let declaring = loaded.clone().filter(|owner| default(owner, target).is_some());
            places.extend(declaring.map(|owner| (owner, target)));
        }
        if let Some((owner, _)) = target.rsplit_once('.').filter(|_| places.is_empty()) {
            bail!("--set {target}: {}", decode::unknown("mod", owner, &owners));
        }
        if places.is_empty() {
            let bare = gamemodes.iter().filter(|gamemode| gamemode.manifest().is_none());
            places.extend(bare.map(|gamemode| (gamemode.name(), target)));
        }
        if places.is_empty() {
            let manifests = gamemodes.iter().filter_map(Gamemode::manifest);
            let known: Vec<_> = manifests.flat_map(|it| it.settings.keys()).map(|k| &**k).collect();
            bail!("--set {target}: {}", decode::unknown("setting", target, &known));
        }
        settings.extend(places.into_iter().map(|(owner, name)| {
            let value = assignment.value(default(owner, name));
            Setting { owner: owner.into(), name: name.into(), value }
        }));
    }
    Ok(settings)
}

pub fn apply(settings: &[Setting], config: &mut Config) {
    for Setting { owner, name, value } in settings {
        config.mod_entry(owner).settings.insert(name.clone(), value.clone());
    }
}

/// For gamemodes of API 1.0. From 1.1 on, a world refuses the same values.
pub fn warn_of_fractions(gamemodes: &[Gamemode], config: &Config) {
    for entry in &config.mods {
        let gamemode = gamemodes.iter().find(|it| entry.name == it.name());
        let manifest = gamemode.and_then(Gamemode::manifest).filter(|it| it.api == Api::V1_0);
        for complaint in manifest.iter().flat_map(|it| it.stray_fractions(&entry.settings)) {
            eprintln!("warning: {}: {}", safe(&entry.name), safe(&complaint));
        }
    }
}
