//! What programs were written against: the WIT, the Rust API and the C header.

use std::{collections::BTreeMap, fs, path::Path};

use bardo_tests::repo;
use wit_parser::{Resolve, Type, TypeDefKind, WorldItem};

use super::fixtures;

#[allow(warnings, clippy::all)]
mod the_rust_api_of_0_1_0_still_compiles {
    include!("../../released/0.1.0/api.rs");
}

#[allow(warnings, clippy::all)]
mod the_rust_api_of_0_2_0_still_compiles {
    include!("../../released/0.2.0/api.rs");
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
    for wit in fixtures("wit") {
        for (name, shape) in promises(&wit) {
            assert_eq!(today.get(&name), Some(&shape), "{name} of {}", wit.display());
        }
    }
}

#[test]
fn the_c_header_keeps_every_released_declaration() {
    let today = fs::read_to_string(repo("host/capi/include/bardo.h")).unwrap();
    for header in fixtures("bardo.h") {
        let released = fs::read_to_string(header).unwrap();
        let code = released.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
        code.for_each(|line| assert!(today.lines().any(|kept| kept == line), "{line}"));
    }
}
