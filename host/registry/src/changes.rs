//! How one version of a mod differs from another.

use std::collections::{BTreeMap, BTreeSet};

use bardo::Package;
use serde::Serialize;
use serde_json::{Value, json};

/// Keys of a manifest that mean nothing to a host.
const FOR_AUTHORS: [&str; 3] = ["build", "entry", "fuzz"];

/// One value that came, went or changed. Null is for one that is not there.
#[derive(Serialize)]
pub struct Change {
    /// A key of the manifest, such as `permissions` or `settings.delay_ms`, or else `scripts` or `code`.
    pub key: String,
    pub before: Value,
    pub after: Value,
}

/// Permissions come first.
pub fn changes(old: &Package, new: &Package) -> Vec<Change> {
    let mut found = Vec::new();
    compare("", &json!(old.manifest()), &json!(new.manifest()), &mut found);
    found.retain(|change| !FOR_AUTHORS.contains(&change.key.split('.').next().unwrap_or_default()));
    found.sort_by_key(|change| change.key != "permissions");
    let is_same_code = without_manifest(old) == without_manifest(new);
    let (old, new): (BTreeMap<_, _>, BTreeMap<_, _>) =
        (old.scripts().collect(), new.scripts().collect());
    let paths: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    for &path in paths.into_iter().filter(|&path| old.get(path) != new.get(path)) {
        let [before, after] = [&old, &new].map(|scripts| json!(scripts.get(path).map(|_| path)));
        found.push(Change { key: "scripts".into(), before, after });
    }
    if !is_same_code && old == new {
        let whole = json!("the compiled program");
        found.push(Change { key: "code".into(), before: whole.clone(), after: whole });
    }
    found
}

fn without_manifest(package: &Package) -> Option<Vec<u8>> {
    let blank = package.clone().with_manifest("name = 'any'\nlanguage = 'other'");
    Some(blank.ok()?.to_bytes())
}

fn compare(key: &str, before: &Value, after: &Value, found: &mut Vec<Change>) {
    let mut note = |before: &Value, after: &Value| {
        found.push(Change { key: key.into(), before: before.clone(), after: after.clone() });
    };
    match (before, after) {
        _ if before == after => {}
        (Value::Object(_) | Value::Null, Value::Object(_) | Value::Null) => {
            let tables = [before, after].into_iter().filter_map(Value::as_object);
            for name in tables.flat_map(|table| table.keys()).collect::<BTreeSet<_>>() {
                let inner = if key.is_empty() { name.clone() } else { format!("{key}.{name}") };
                compare(&inner, &before[name], &after[name], found);
            }
        }
        // The manifest's own lists are sets. In a setting, order may matter.
        (Value::Array(old), Value::Array(new)) if !key.contains('.') => {
            missing_from(new, old).for_each(|gone| note(gone, &Value::Null));
            missing_from(old, new).for_each(|added| note(&Value::Null, added));
        }
        _ => note(before, after),
    }
}

fn missing_from<'a>(
    list: &[Value],
    others: &'a [Value],
) -> impl Iterator<Item = &'a Value> + use<'a> {
    let listed: BTreeSet<_> = list.iter().map(Value::to_string).collect();
    others.iter().filter(move |value| !listed.contains(&value.to_string()))
}
