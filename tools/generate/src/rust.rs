//! The Rust SDK's types, calls and handlers.

use anyhow::Result;

use crate::{
    model::{Api, Call, Field, Handler, Named, Shape, Ty},
    output::Output,
    spec::Side,
    words::{lines, list, pascal, snake, wrap},
};

const FOLDER: &str = "guest-sdk/rust/src/generated";

pub fn write(api: &Api, output: &mut Output) -> Result<()> {
    let world = &api.world;
    let text = format!(
        r#"pub(crate) mod api;
        mod exports;
        pub(crate) mod handlers;
        pub(crate) mod refusal;
        mod types;

        pub(crate) mod bindings {{
            #[cfg(not(feature = "api-1-1"))]
            wit_bindgen::generate!({{ path: "../../wit", world: "gamemode" }});
            #[cfg(feature = "api-1-1")]
            wit_bindgen::generate!({{ path: "../../wit", world: "{world}" }});

            pub use self::bardo::gamemode as host;
            pub use self::exports::bardo::gamemode as guest;
        }}"#
    );
    output.file(&format!("{FOLDER}/mod.rs"), text);
    for (name, write) in [
        ("types", types as fn(&Api) -> String),
        ("api", calls),
        ("refusal", refusal),
        ("handlers", handlers),
        ("exports", exports),
    ] {
        output.file(&format!("{FOLDER}/{name}.rs"), write(api));
    }
    Ok(())
}

/// What a level adds could be confused with an author's own names, so the manifest opts in to it.
fn gate(level: u64) -> String {
    if level == 0 { String::new() } else { format!("#[cfg(feature = \"api-1-{level}\")]\n") }
}

fn docs(api: &Api, indent: usize, text: &str) -> String {
    wrap("/// ", indent, &api.say(text, snake))
}

fn spell(ty: &Ty) -> String {
    match ty {
        Ty::Bool => "bool".into(),
        Ty::U8 => "u8".into(),
        Ty::U32 => "u32".into(),
        Ty::U64 => "u64".into(),
        Ty::F64 => "f64".into(),
        Ty::Text => "String".into(),
        Ty::Json => "Json".into(),
        Ty::PlayerId => "PlayerId".into(),
        Ty::Option(inner) => format!("Option<{}>", spell(inner)),
        Ty::List(inner) => format!("Vec<{}>", spell(inner)),
        Ty::Named(named) => pascal(&named.name),
    }
}

fn argument(Field { name, ty, .. }: &Field) -> String {
    let ty = match ty {
        Ty::Text => "&str".into(),
        Ty::Option(inner) if matches!(**inner, Ty::Text) => "Option<&str>".into(),
        _ => spell(ty),
    };
    format!("{}: {ty}", snake(name))
}

fn wire_path(named: &Named) -> String {
    let side = if named.is_exported { "guest" } else { "host" };
    format!("{side}::{}::{}", snake(&named.interface), pascal(&named.name))
}

fn wire(ty: &Ty) -> String {
    match ty {
        Ty::Json => "String".into(),
        Ty::PlayerId => "u64".into(),
        Ty::Option(inner) => format!("Option<{}>", wire(inner)),
        Ty::List(inner) => format!("Vec<{}>", wire(inner)),
        Ty::Named(named) => wire_path(named),
        _ => spell(ty),
    }
}

/// An owned value, to the bindings or from them.
fn convert(value: &str, ty: &Ty, is_sent: bool) -> String {
    let each = |inner: &Ty| match (inner, is_sent) {
        (Ty::Named(_), _) => "Into::into".into(),
        (Ty::Json, false) => "Json".into(),
        _ => format!("|it| {}", convert("it", inner, is_sent)),
    };
    match ty {
        _ if !ty.holds(&|ty| matches!(ty, Ty::Json | Ty::Named(_))) => value.into(),
        Ty::Json if is_sent => format!("{value}.0"),
        Ty::Json => format!("Json({value})"),
        Ty::Option(inner) => format!("{value}.map({})", each(inner)),
        Ty::List(inner) => format!("{value}.into_iter().map({}).collect::<Vec<_>>()", each(inner)),
        _ => format!("{value}.into()"),
    }
}

fn types(api: &Api) -> String {
    let all = lines(&api.types, |named| {
        let (name, wire) = (pascal(&named.name), wire_path(named));
        let sent = api.is_sent(named).then(|| from(named, &name, &wire, true));
        let received = api.is_received(named).then(|| from(named, &wire, &name, false));
        definition(api, named) + &sent.unwrap_or_default() + &received.unwrap_or_default()
    });
    format!(
        "use serde::{{Deserialize, Serialize}};

        use super::bindings::{{guest, host}};
        use crate::{{Json, PlayerId}};

        {all}"
    )
}

fn definition(api: &Api, named: &std::rc::Rc<Named>) -> String {
    let ty = Ty::Named(named.clone());
    let mut derives = vec!["Clone", "Debug", "PartialEq"];
    derives.extend((!ty.is_on_heap()).then_some("Copy"));
    derives.extend((!ty.holds(&|ty| matches!(ty, Ty::F64))).then_some("Eq"));
    derives.extend(named.spec.rust_derives.iter().map(String::as_str));
    let (keyword, body) = match &named.shape {
        Shape::Record(fields) => {
            let field = |it: &Field| {
                format!("{}pub {}: {},", docs(api, 4, &it.docs), snake(&it.name), spell(&it.ty))
            };
            ("struct", lines(fields, field))
        }
        Shape::Enum(cases) | Shape::Variant(cases) => {
            let body = lines(cases.iter().enumerate(), |(index, case)| {
                let default =
                    if index == 0 && derives.contains(&"Default") { "#[default]\n" } else { "" };
                let payload = case.ty.as_ref().map(|ty| format!("({})", spell(ty)));
                format!(
                    "{}{default}{}{},",
                    docs(api, 4, &case.docs),
                    pascal(&case.name),
                    payload.unwrap_or_default()
                )
            });
            ("enum", body)
        }
    };
    format!(
        "{}{}#[derive({})]\npub {keyword} {} {{\n{body}}}\n\n",
        docs(api, 0, &named.docs),
        gate(named.level),
        derives.join(", "),
        pascal(&named.name)
    )
}

fn from(named: &Named, source: &str, target: &str, is_sent: bool) -> String {
    let body = match &named.shape {
        Shape::Record(fields) => {
            let field = |Field { name, ty, .. }: &Field| {
                format!(
                    "{}: {}",
                    snake(name),
                    convert(&format!("value.{}", snake(name)), ty, is_sent)
                )
            };
            format!("Self {{ {} }}", list(fields, field))
        }
        Shape::Enum(cases) | Shape::Variant(cases) => {
            let arms = lines(cases, |case| match (pascal(&case.name), &case.ty) {
                (name, None) => format!("{source}::{name} => Self::{name},"),
                (name, Some(ty)) => {
                    format!("{source}::{name}(it) => Self::{name}({}),", convert("it", ty, is_sent))
                }
            });
            format!("match value {{ {arms} }}")
        }
    };
    let gate = gate(named.level);
    format!(
        "{gate}impl From<{source}> for {target} {{ fn from(value: {source}) -> Self {{ {body} }} }}\n\n"
    )
}

fn calls(api: &Api) -> String {
    let contents = |module: &str, indent: usize| {
        let types = api.types.iter().filter(|named| named.module == module);
        let types = lines(types, |it| {
            format!("{}pub use crate::generated::types::{};", gate(it.level), pascal(&it.name))
        });
        let functions = lines(api.functions_of(module), |call| match call.is_by_hand(Side::Rust) {
            true => format!(
                "pub use crate::by_hand::{} as {};\n",
                snake(&call.flat_name()),
                snake(&call.name)
            ),
            false => function(api, call, &call.name, false, indent),
        });
        format!("{types}\n{functions}")
    };
    let modules = lines(api.modules(), |(module, about)| {
        format!(
            "{}pub mod {module} {{\nuse super::*;\n{}}}\n",
            docs(api, 0, about),
            contents(module, 4)
        )
    });
    let methods = lines(api.public_calls(), |call| {
        let name = call.spec.also.as_ref().or(call.spec.method.then_some(&call.name));
        name.map(|name| function(api, call, name, true, 4)).unwrap_or_default()
    });
    let borrowed = api.types.iter().filter(|named| !named.module.is_empty());
    let top = api
        .public_calls()
        .filter(|call| call.spec.method || call.spec.also.is_some() || call.module.is_empty());
    let top: Vec<_> =
        top.flat_map(|call| call.params.iter().map(|it| &it.ty).chain(&call.answer)).collect();
    let is_spelled = |named: &Named| {
        top.iter().any(|ty| spell(ty).split(['<', '>']).any(|it| it == pascal(&named.name)))
    };
    let borrowed = lines(borrowed.filter(|named| is_spelled(named)), |it| {
        format!("{}use super::types::{};", gate(it.level), pascal(&it.name))
    });
    format!(
        "use super::bindings::host;
        use crate::{{Json, PlayerId, Refusal}};
        {borrowed}
        {}
        {modules}
        impl Life {{ {methods} }}",
        contents("", 0)
    )
}

fn function(api: &Api, call: &Call, name: &str, is_method: bool, indent: usize) -> String {
    let params = call.params.iter().enumerate();
    let declared =
        list(
            params.clone(),
            |(at, it)| if is_method && at == 0 { "self".into() } else { argument(it) },
        );
    let passed = list(params, |(at, it)| match it.ty {
        Ty::PlayerId if is_method && at == 0 => "self.player".into(),
        _ if is_method && at == 0 => "self.into()".into(),
        _ => pass(&snake(&it.name), &it.ty),
    });
    let called = format!("host::{}::{}({passed})", snake(&call.interface), snake(&call.name));
    let (returns, body) = match (&call.answer, call.is_refusable) {
        (None, false) => (String::new(), format!("{called};")),
        (None, true) => ("-> Result<(), Refusal>".into(), format!("Ok({called}?)")),
        (Some(ty), false) => (format!("-> {}", spell(ty)), convert(&called, ty, false)),
        (Some(ty), true) => (
            format!("-> Result<{}, Refusal>", spell(ty)),
            format!("Ok({})", convert(&format!("{called}?"), ty, false)),
        ),
    };
    let docs = wrap("/// ", indent, &api.describe_call(call, snake));
    format!("{docs}{}pub fn {}({declared}) {returns} {{ {body} }}\n", gate(call.level), snake(name))
}

/// wit-bindgen borrows an argument that holds text or a list.
fn pass(name: &str, ty: &Ty) -> String {
    match ty {
        Ty::Text => name.into(),
        Ty::Json => format!("{name}.as_str()"),
        Ty::Option(inner) => match **inner {
            Ty::Text => name.into(),
            Ty::Json => format!("{name}.as_ref().map(Json::as_str)"),
            Ty::List(_) => format!("{}.as_deref()", convert(name, ty, true)),
            _ if ty.is_on_heap() => format!("{}.as_ref()", convert(name, ty, true)),
            _ => convert(name, ty, true),
        },
        _ if ty.is_on_heap() => format!("&{}", convert(name, ty, true)),
        _ => convert(name, ty, true),
    }
}

fn refusal(api: &Api) -> String {
    let cases =
        lines(&api.refusals, |it| format!("{}{},", docs(api, 4, &it.docs), pascal(&it.name)));
    let codes = lines(&api.refusals, |it| format!("Self::{} => {:?},", pascal(&it.name), it.name));
    let errors = lines(api.refusing(), |interface| {
        let error = format!("host::{}::Error", snake(&interface.name));
        let arms =
            lines(&interface.refusals, |case| format!("{error}::{0} => Self::{0},", pascal(case)));
        format!(
            "{}impl From<{error}> for Refusal {{
                fn from(error: {error}) -> Self {{
                    match error {{ {arms} {error}::Other(code) => Self::Other(code) }}
                }}
            }}\n",
            gate(interface.level)
        )
    });
    format!(
        "//! One error type for every interface, so that `?` works across them.

        use std::fmt;

        use super::bindings::host;

        /// Why the host turned a call down. It displays as its code, such as `player-not-dead`.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Refusal {{
            {cases}/// A refusal that this version has no name for.
            Other(String),
        }}

        impl fmt::Display for Refusal {{
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {{
                formatter.write_str(match self {{ {codes} Self::Other(code) => code }})
            }}
        }}

        impl std::error::Error for Refusal {{}}

        {errors}"
    )
}

fn handlers(api: &Api) -> String {
    let methods = lines(&api.handlers, |handler| {
        let Handler { name, level, params, answer, .. } = handler;
        let lacks = if *level == 0 {
            String::new()
        } else {
            format!("super::bindings::host::sdk::lacks({name:?});")
        };
        let usual = answer.as_ref().map(|ty| match ty.first_case() {
            Some(case) => format!("{}::{}", spell(ty), pascal(case)),
            None if ty.is_option() => "None".into(),
            None => "Default::default()".into(),
        });
        format!(
            "{}{}fn {}(&mut self, {}) {} {{ {lacks} {} }}\n",
            wrap("/// ", 4, &api.describe_handler(handler, snake)),
            gate(*level),
            snake(name),
            list(params, argument),
            answer.as_ref().map(|ty| format!("-> {}", spell(ty))).unwrap_or_default(),
            usual.unwrap_or_default()
        )
    });
    format!(
        "use super::types::*;
        use crate::Json;

        /// A gamemode's handlers. Write only the ones that you need.
        #[allow(unused_variables)]
        pub trait Gamemode {{ {methods} }}"
    )
}

fn exports(api: &Api) -> String {
    let all = lines(api.exports(), |(interface, handlers)| {
        let methods = lines(handlers, |Handler { name, params, answer, .. }| {
            let passed = list(params, |Field { name, ty, .. }| match ty {
                Ty::Text => format!("&{}", snake(name)),
                Ty::Option(inner) if matches!(**inner, Ty::Text) => {
                    format!("{}.as_deref()", snake(name))
                }
                _ => convert(&snake(name), ty, false),
            });
            let called = format!("MODE.with_borrow_mut(|mode| mode.{}({passed}))", snake(name));
            let (returns, body) = match answer {
                Some(ty) => (format!("-> {}", wire(ty)), convert(&called, ty, true)),
                None => (String::new(), called + ";"),
            };
            let declared = list(params, |it| format!("{}: {}", snake(&it.name), wire(&it.ty)));
            format!("fn {}({declared}) {returns} {{ {body} }}\n", snake(name))
        });
        format!(
            "{}impl guest::{}::Guest for Exports {{ {methods} }}\n",
            gate(handlers[0].level),
            snake(interface)
        )
    });
    format!(
        r#"//! Passes the component's exports on to the author's `Gamemode`.

        use super::bindings::{{guest, host}};
        use crate::{{Json, mode::MODE}};

        #[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
        struct Exports;

        // Left out of native builds, so that an author's unit tests link.
        #[cfg(target_family = "wasm")]
        super::bindings::export!(Exports with_types_in crate::generated::bindings);

        {all}"#
    )
}
