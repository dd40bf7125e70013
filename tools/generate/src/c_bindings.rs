//! What wit-bindgen-c calls things, read from the header that it makes. The C SDK and the Lua
//! engine are built on it.

use anyhow::{Context, Result};
use wit_bindgen_core::Files;

use crate::{
    model::{Call, Handler, Named, Shape, Ty},
    read,
    words::snake,
};

pub struct Bindings {
    header: String,
}

pub struct Function {
    pub name: String,
    pub returns: String,
    /// Each type as it is written, with any `*`. The answer and the refusal follow the arguments.
    pub params: Vec<String>,
}

impl Bindings {
    /// `name` begins the names of the types that belong to no interface.
    pub fn of(world: &str, name: &str) -> Result<Self> {
        let ((mut resolve, world), mut files) = (read::world(world)?, Files::default());
        let options = wit_bindgen_c::Opts { rename_world: Some(name.into()), ..Default::default() };
        options.build().generate(&mut resolve, world, &mut files)?;
        let header = files.remove(&format!("{name}.h")).context("wit-bindgen-c made no header")?;
        Ok(Self { header: String::from_utf8(header)? })
    }

    pub fn import(&self, call: &Call) -> Function {
        self.function(format!("bardo_gamemode_{}_{}", snake(&call.interface), snake(&call.name)))
    }

    pub fn export(&self, handler: &Handler) -> Function {
        let (interface, name) = (snake(&handler.interface), snake(&handler.name));
        self.function(format!("exports_bardo_gamemode_{interface}_{name}"))
    }

    fn function(&self, name: String) -> Function {
        let declared = |line| str::split_once(line, &format!(" {name}("));
        let (returns, params) = self.header.lines().find_map(declared).expect("it is in the world");
        let params = params.trim_end_matches(");").split(", ").filter(|param| *param != "void");
        let without_name = |param: &str| {
            param.trim_end_matches(|c: char| c == '_' || c.is_alphanumeric()).trim().to_owned()
        };
        let (returns, params) =
            (returns.replace("extern ", ""), params.map(without_name).collect());
        Function { name, returns, params }
    }
}

/// The type that a parameter is, or points to.
pub fn pointee(param: &str) -> &str {
    param.trim_end_matches([' ', '*'])
}

pub fn wire_type(named: &Named) -> String {
    let side = if named.is_exported { "exports_" } else { "" };
    format!("{side}bardo_gamemode_{}_{}_t", snake(&named.interface), snake(&named.name))
}

/// Whether the bindings pass it without a pointer.
pub fn is_scalar(ty: &Ty) -> bool {
    match ty {
        Ty::Text | Ty::Json | Ty::Option(_) | Ty::List(_) => false,
        Ty::Named(named) => matches!(named.shape, Shape::Enum(_)),
        _ => true,
    }
}

/// The address of an lvalue.
pub fn address(value: &str) -> String {
    value
        .strip_prefix("(*")
        .and_then(|it| it.strip_suffix(')'))
        .map_or(format!("&{value}"), Into::into)
}

/// A field of an lvalue.
pub fn member(value: &str, field: &str) -> String {
    match value.strip_prefix("(*").and_then(|it| it.strip_suffix(')')) {
        Some(pointer) => format!("{pointer}->{field}"),
        None => format!("{value}.{field}"),
    }
}

/// The bindings free an answer's text, so it must be a copy.
pub fn keep(value: &str, ty: &Ty) -> String {
    match ty {
        _ if !ty.is_on_heap() => String::new(),
        Ty::Text | Ty::Json => format!("copy_text({});", address(value)),
        Ty::Option(inner) => format!(
            "if ({}) {{ {} }}",
            member(value, "is_some"),
            keep(&member(value, "val"), inner)
        ),
        Ty::Named(named) => {
            let cases = named.cases().iter().enumerate().filter_map(|(tag, case)| {
                let kept =
                    keep(&member(value, &format!("val.{}", snake(&case.name))), case.ty.as_ref()?);
                Some(format!("if ({} == {tag}) {{ {kept} }}", member(value, "tag")))
            });
            named
                .fields()
                .iter()
                .map(|it| keep(&member(value, &snake(&it.name)), &it.ty))
                .chain(cases)
                .collect()
        }
        _ => "\n#error \"a handler cannot answer with a list\"\n".into(),
    }
}
