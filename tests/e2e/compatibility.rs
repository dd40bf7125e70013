//! The two promises: what was built against a release still runs, and what it stored still opens.
//! Each folder of `tests/released` is frozen. If a test here fails, mend Bardo, not the fixture.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use bardo_tests::{Run, bardo, repo};
use wit_parser::{Resolve, Type, TypeDefKind, WorldItem};

#[allow(warnings, clippy::all)]
mod the_rust_api_of_0_1_0_still_compiles {
    include!("../released/0.1.0/api.rs");
}

fn releases() -> Vec<PathBuf> {
    let folders = repo("tests/released").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let releases: Vec<_> = folders.filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty());
    releases
}

/// A type's whole structure, as linking sees it.
fn spell(resolve: &Resolve, ty: Option<Type>) -> String {
    let Some(Type::Id(id)) = ty else { return format!("{ty:?}") };
    let spell = |ty| spell(resolve, ty);
    let kind = &resolve.types[id].kind;
    let parts: Vec<String> = match kind {
        TypeDefKind::Type(same) => return spell(Some(*same)),
        TypeDefKind::Record(record) => {
            record.fields.iter().map(|f| format!("{}: {}", f.name, spell(Some(f.ty)))).collect()
        }
        TypeDefKind::Variant(variant) => {
            variant.cases.iter().map(|c| format!("{}: {}", c.name, spell(c.ty))).collect()
        }
        TypeDefKind::Enum(names) => names.cases.iter().map(|case| case.name.clone()).collect(),
        TypeDefKind::Option(inner) | TypeDefKind::List(inner) => vec![spell(Some(*inner))],
        TypeDefKind::Result(result) => vec![spell(result.ok), spell(result.err)],
        other => panic!("teach this test to spell {other:?}"),
    };
    format!("{}<{}>", kind.as_str(), parts.join(", "))
}

/// All that a guest built against this WIT may rely on, by name.
fn promises(wit: &Path) -> BTreeMap<String, String> {
    let mut resolve = Resolve::new();
    let package = resolve.push_dir(wit).unwrap().0;
    let package = &resolve.packages[package];
    let mut promises = BTreeMap::from([(
        "major".into(),
        package.name.version.as_ref().unwrap().major.to_string(),
    )]);
    for (interface, &id) in &package.interfaces {
        let found = &resolve.interfaces[id];
        for (name, &ty) in &found.types {
            promises
                .insert(format!("type {interface}.{name}"), spell(&resolve, Some(Type::Id(ty))));
        }
        for (name, function) in &found.functions {
            let params: Vec<_> =
                function.params.iter().map(|param| spell(&resolve, Some(param.ty))).collect();
            promises.insert(
                format!("{interface}.{name}"),
                format!("{params:?} -> {}", spell(&resolve, function.result)),
            );
        }
    }
    for (world, &id) in &package.worlds {
        // A guest must implement all that its world exports, so that may not even grow.
        let exported = resolve.worlds[id].exports.values().flat_map(|item| match item {
            WorldItem::Interface { id, .. } => {
                resolve.interfaces[*id].functions.keys().cloned().collect()
            }
            _ => Vec::new(),
        });
        promises.insert(format!("world {world}"), exported.collect::<Vec<_>>().join(", "));
    }
    promises
}

#[test]
fn the_contract_keeps_every_released_type_and_function() {
    let today = promises(&repo("wit"));
    for release in releases() {
        for (name, shape) in promises(&release.join("wit")) {
            assert_eq!(today.get(&name), Some(&shape), "{name} of {}", release.display());
        }
    }
}

fn passes_conformance(release: &Path, guest: &Path) {
    let scenario = release.join("conformance.jsonl");
    Run::of(bardo().arg("run").arg(guest).arg("--scenario").arg(scenario)).expect(0, &["running"]);
}

#[test]
fn released_guests_pass_their_scenario() {
    for release in releases() {
        for language in ["c", "lua", "js", "rust"] {
            passes_conformance(&release, &release.join(format!("conformance-{language}.wasm")));
        }
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &copy),
            false => drop(fs::copy(entry.path(), copy).unwrap()),
        }
    }
}

#[test]
fn released_sources_build_with_todays_sdks() {
    for release in releases() {
        for language in ["lua", "js", "ts", "rust", "python", "c"] {
            let folder = tempfile::tempdir().unwrap();
            copy_folder(&release.join("sources").join(language), folder.path());
            // Rust guests share a target folder, where today's conformance crate has this name.
            let manifest = folder.path().join("Cargo.toml");
            if let Ok(text) = fs::read_to_string(&manifest) {
                fs::write(manifest, text.replace("\"conformance\"", "\"released\"")).unwrap();
            }
            passes_conformance(&release, folder.path());
        }
    }
}

/// Runs `bardo` in the release's folder, on a copy of one of its databases.
fn run_on_copy(release: &Path, database: &str, args: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join(database);
    fs::write(&copy, fs::read(release.join(database)).unwrap()).unwrap();
    Run::of(bardo().current_dir(release).args(args.split(' ')).arg(&copy))
}

#[test]
fn released_databases_open_whole() {
    for release in releases() {
        run_on_copy(&release, "world.db", "run stored.lua --scenario after-opening.jsonl --db")
            .expect(0, &["The ledger balances"]);
        run_on_copy(&release, "season.db", "audit").expect(0, &["death-lock-settled"]);
    }
}

#[test]
fn released_retry_keys_get_their_first_replies_and_change_nothing() {
    for release in releases() {
        let args = "run --json --config season.toml --scenario season-retries.jsonl --db";
        let lines = run_on_copy(&release, "season.db", args).expect(0, &[]).json_lines();
        let events = lines.iter().filter(|line| line["event"].is_string());
        let changes: Vec<_> = events.filter(|event| event["audience"] != "operator").collect();
        assert!(changes.is_empty(), "{changes:?}");
    }
}

#[test]
fn released_recordings_replay_identically() {
    for release in releases() {
        for recording in ["match.jsonl", "season.rec"] {
            Run::of(bardo().current_dir(&release).args(["replay", recording]))
                .expect(0, &["identical"]);
        }
    }
}
