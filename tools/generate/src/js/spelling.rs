//! Types, imports and comments, as TypeScript writes them.

use crate::{
    model::{Api, Field, Named, Ty},
    words::{camel, pascal, wrap},
};

pub fn import_types(api: &Api, code: &str, is_home: impl Fn(&Named) -> bool) -> String {
    let names =
        api.types.iter().filter(|it| it.name != "life" && !is_home(it)).map(|it| pascal(&it.name));
    import(
        "import type",
        names.chain(
            ["Result".into(), "Handlers".into()]
                .into_iter()
                .filter(|it: &String| !code.contains(&format!("interface {it}"))),
        ),
        "../types.ts",
        code,
    )
}

/// An import of those of these names that the code uses.
fn import(
    keyword: &str,
    names: impl IntoIterator<Item = String>,
    from: &str,
    code: &str,
) -> String {
    let code = code.lines().filter(|line| !line.trim_start().starts_with(['*', '/']));
    let words: Vec<_> =
        code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '.')).collect();
    let used: Vec<_> = names.into_iter().filter(|name| words.contains(&name.as_str())).collect();
    if used.is_empty() {
        String::new()
    } else {
        format!("{keyword} {{ {} }} from {from:?};\n", used.join(", "))
    }
}

pub fn docs(indent: usize, text: &str) -> String {
    match wrap(" * ", indent, text) {
        lines if lines.is_empty() => lines,
        _ if indent + text.len() + 7 <= 100 => format!("/** {text} */\n"),
        lines => format!("/**\n{lines} */\n"),
    }
}

pub fn words(named: &Named) -> Vec<String> {
    named.cases().iter().map(|case| format!("{:?}", case.name)).collect()
}

/// A type as the bindings have it.
pub fn wire(ty: &Ty) -> String {
    match ty {
        Ty::Bool => "boolean".into(),
        Ty::U8 | Ty::U32 | Ty::F64 => "number".into(),
        Ty::U64 | Ty::PlayerId => "bigint".into(),
        Ty::Text | Ty::Json => "string".into(),
        Ty::Option(inner) => format!("{} | null", wire(inner)),
        Ty::List(inner) => format!("({})[]", wire(inner)),
        Ty::Named(named) => format!("Wire.{}", pascal(&named.name)),
    }
}

/// A type as an author sees it.
pub fn spell(ty: &Ty, is_sent: bool) -> String {
    match ty {
        Ty::Bool => "boolean".into(),
        Ty::PlayerId if is_sent => "Life | number".into(),
        Ty::U8 | Ty::U32 | Ty::U64 | Ty::F64 | Ty::PlayerId => "number".into(),
        Ty::Text => "string".into(),
        Ty::Json => "unknown".into(),
        Ty::Option(inner) if matches!(**inner, Ty::Json) => "unknown".into(),
        Ty::Option(inner) => format!("{} | undefined", spell(inner, is_sent)),
        Ty::List(inner) if is_sent => format!("readonly ({})[]", spell(inner, true)),
        Ty::List(inner) => format!("({})[]", spell(inner, false)),
        Ty::Named(named) => pascal(&named.name),
    }
}

/// As a field or an argument, with a `?` if it may be left out.
pub fn declare(field: &Field, is_sent: bool, may_be_left_out: bool) -> String {
    let (name, ty) = (camel(&field.name), spell(&field.ty, is_sent));
    match may_be_left_out {
        true => format!("{name}?: {}", ty.trim_end_matches(" | undefined")),
        false => format!("{name}: {ty}"),
    }
}
