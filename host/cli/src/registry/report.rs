//! What `bardo pull` says of a mod. Nearly all of it is a stranger's text.

use std::{fmt::Display, io, iter};

use bardo::{Permission, internal::decode::brief};
use bardo_registry::{Change, Pull, Update, permissions_of, version_in};
use serde::Serialize;
use serde_json::{Value, json};

use crate::terminal::{safe, say, say_json};

/// So that a long description or list cannot push the permissions off the screen.
const MAX_CHARS: usize = 300;
const MAX_LINES: usize = 30;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Pulled,
    Current,
    HeldBack,
    DryRun,
}

pub fn report(
    pull: &Pull,
    update: &Update,
    outcome: Outcome,
    has_config: bool,
    json: bool,
) -> io::Result<()> {
    let (fetched, package) = (&update.fetched, &update.fetched.package);
    if json {
        return say_json(&json!({
            "outcome": outcome, "name": pull.name, "version": version_in(package),
            "previous_version": update.present.as_ref().and_then(version_in),
            "address": fetched.reference.to_string(), "digest": fetched.reference.digest,
            "path": pull.path.display().to_string(), "sha256": package.sha256(),
            "key": package.signed().map(|signed| &signed.key),
            "permissions": permissions_of(package), "ungranted": update.ungranted,
            "changes": update.changes, "objections": update.objections,
        }));
    }
    describe(pull, update)?;
    let (name, path) = (safe(&pull.name), safe(&pull.path.display().to_string()));
    for objection in &update.objections {
        say(format!("Not pulled: {}.", safe(objection)))?;
    }
    say(match outcome {
        Outcome::Pulled => format!("Pulled {name} to {path}."),
        Outcome::Current => format!("{path} is up to date."),
        Outcome::HeldBack if update.objections.is_empty() => {
            format!("{path} is left as it was, since another mod is held back.")
        }
        Outcome::HeldBack => format!("{path} is left as it was."),
        Outcome::DryRun => format!("This would write {path}."),
    })?;
    let is_first_use = !has_config && update.present.is_none();
    if outcome == Outcome::Pulled && (is_first_use || !update.ungranted.is_empty()) {
        suggest_entry(pull, update, has_config)?;
    }
    Ok(())
}

fn describe(pull: &Pull, update: &Update) -> io::Result<()> {
    let package = &update.fetched.package;
    say_list("name", [package.manifest().map_or(&pull.name, |manifest| &manifest.name)])?;
    say_list("version", version_in(package))?;
    if let Some(manifest) = package.manifest() {
        say_list("description", &manifest.description)?;
        say_list("author", &manifest.author)?;
        say_list("license", &manifest.license)?;
    }
    say_list("from", [&update.fetched.reference])?;
    say_list("sha256", [package.sha256()])?;
    say_list("signed by", [package.signed().map_or("no key was checked", |signed| &signed.key)])?;
    let asked = Permission::ALL.iter().filter(|it| permissions_of(package).contains(it));
    let marked = |permission: &Permission| match update.ungranted.contains(permission) {
        true => format!("{permission} (a config must give it)"),
        false => permission.to_string(),
    };
    let none = permissions_of(package).is_empty().then(|| "none but those of every mod".into());
    say_list("permissions", asked.map(marked).chain(none))?;
    say_list("changes", update.changes.iter().map(in_words))
}

fn in_words(Change { key, before, after }: &Change) -> String {
    let shown = |value: &Value| brief(&value.as_str().map_or(value.to_string(), String::from), 100);
    match (before, after) {
        (Value::Null, _) => format!("{key}: adds {}", shown(after)),
        (_, Value::Null) => format!("{key}: drops {}", shown(before)),
        _ if before == after => format!("{key}: changes {}", shown(after)),
        _ => format!("{key}: from {} to {}", shown(before), shown(after)),
    }
}

/// Pulling grants nothing, and protects no later load: only the config does.
fn suggest_entry(pull: &Pull, update: &Update, has_config: bool) -> io::Result<()> {
    let mut keys = vec![("name", json!(pull.name))];
    if has_config {
        say(
            "It will not load until its entry in the config has these too, and does not deny them:",
        )?;
    } else {
        say("To run it, and to have it checked at every load, give your config this entry:")?;
        keys.push(("path", json!(pull.path.display().to_string())));
        keys.push(("source", json!(pull.source.to_string())));
        let package = &update.fetched.package;
        keys.push(match package.signed() {
            Some(signed) => ("trusted_keys", json!([signed.key])),
            None => ("sha256", json!(package.sha256())),
        });
    }
    keys.extend((!update.ungranted.is_empty()).then(|| ("allow", json!(update.ungranted))));
    say("  [[mods]]")?;
    keys.iter().try_for_each(|(key, value)| say(format!("  {key} = {value}")))
}

/// One item a line, with `label` before the first.
pub fn say_list(label: &str, items: impl IntoIterator<Item = impl Display>) -> io::Result<()> {
    let mut items = items.into_iter();
    let shown = |item| safe(&brief(&format!("{item}"), MAX_CHARS));
    let mut lines: Vec<_> = items.by_ref().take(MAX_LINES).map(shown).collect();
    let left_out = items.count();
    lines.extend((left_out > 0).then(|| format!("and {left_out} more, which --json lists")));
    let labels = iter::once(label).chain(iter::repeat(""));
    labels.zip(lines).try_for_each(|(label, line)| say(format!("{label:13}{line}")))
}
