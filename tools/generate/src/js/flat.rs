//! The flat contract. A record among the arguments is passed as its fields, and a call that has no
//! answer returns its refusal as an option.
//!
//! componentize-qjs makes an object for each record and result, and looks up its fields by name on
//! each call, which costs several times what a plain value does. The canonical ABI passes both forms
//! alike, so a script built against this contract can be labelled with the real one: see
//! guest-sdk/js/component.js.

use anyhow::{Context, Result, ensure};
use wit_bindgen_core::wit_parser::{
    Function, Param, Resolve, Result_, Type, TypeDef, TypeDefKind, TypeOwner, abi::AbiVariant,
};
use wit_component::WitPrinter;

use super::spelling::wire;
use crate::{
    model::{Api, Call, Field, Named, Shape, Ty},
    read,
    words::{camel, list},
};

/// Whether it is a record whose every part has a blank, to pass when the record is absent.
pub fn is_spread(ty: &Ty) -> bool {
    let has_no_blank = |ty: &Ty| match ty {
        Ty::Named(named) => !matches!(named.shape, Shape::Record(_)),
        other => matches!(other, Ty::List(_)),
    };
    matches!(ty, Ty::Named(_)) && !ty.holds(&has_no_blank)
}

/// The name of the flag that stands for an optional record's `some` or `none`.
pub fn presence(name: &str) -> String {
    format!("has-{name}")
}

pub fn field(record: &str, field: &Field) -> String {
    format!("{record}-{}", field.name)
}

/// The flat arguments that stand for one of the contract's.
pub fn parts(name: &str, ty: &Ty) -> Vec<(String, Ty)> {
    match ty {
        Ty::Named(record) if is_spread(ty) => {
            record.fields().iter().flat_map(|it| parts(&field(name, it), &it.ty)).collect()
        }
        Ty::Option(inner) if is_spread(inner) => {
            [vec![(presence(name), Ty::Bool)], parts(name, inner)].concat()
        }
        _ => vec![(name.into(), ty.clone())],
    }
}

fn all_parts(params: &[Field]) -> impl Iterator<Item = (String, Ty)> {
    params.iter().flat_map(|it| parts(&it.name, &it.ty))
}

/// A function's flat parameters, in TypeScript.
pub fn declare(params: &[Field]) -> String {
    list(all_parts(params), |(name, ty)| format!("{}: {}", camel(&name), wire(&ty)))
}

/// Whether the bindings ever hand over this type as one value.
pub fn arrives_whole(api: &Api, named: &Named) -> bool {
    let params = api.handlers.iter().flat_map(|it| all_parts(&it.params)).map(|(_, ty)| ty);
    let answers = api.public_calls().filter_map(|call| call.answer.clone());
    params.chain(answers).any(|ty| ty.holds(&|ty| ty.is(&named.name)))
}

pub fn returns_its_refusal(call: &Call) -> bool {
    call.is_refusable && call.answer.is_none()
}

fn option_of(resolve: &mut Resolve, inner: Type) -> Type {
    let (kind, owner) = (TypeDefKind::Option(inner), TypeOwner::None);
    let (name, docs, stability, span, external_id) = Default::default();
    Type::Id(resolve.types.alloc(TypeDef { name, kind, owner, docs, stability, span, external_id }))
}

/// `None` for what no spread record holds, which keeps the type that it has.
fn wit_type(resolve: &mut Resolve, ty: &Ty) -> Option<Type> {
    Some(match ty {
        Ty::Bool => Type::Bool,
        Ty::U8 => Type::U8,
        Ty::U32 => Type::U32,
        Ty::U64 | Ty::PlayerId => Type::U64,
        Ty::F64 => Type::F64,
        Ty::Text | Ty::Json => Type::String,
        Ty::Option(inner) => {
            let inner = wit_type(resolve, inner)?;
            option_of(resolve, inner)
        }
        Ty::List(_) | Ty::Named(_) => return None,
    })
}

fn flatten(resolve: &mut Resolve, real: &Function, params: &[Field]) -> Result<Function> {
    let mut flat = Function { params: Vec::new(), ..real.clone() };
    for (param, field) in real.params.iter().zip(params) {
        for (name, ty) in parts(&field.name, &field.ty) {
            let ty = wit_type(resolve, &ty).unwrap_or(param.ty);
            flat.params.push(Param { name, ty, span: param.span });
        }
    }
    if let Some(Type::Id(id)) = real.result
        && let TypeDefKind::Result(Result_ { ok: None, err: Some(error) }) = resolve.types[id].kind
    {
        flat.result = Some(option_of(resolve, error));
    }
    let [before, after] =
        [real, &flat].map(|it| resolve.wasm_signature(AbiVariant::GuestImport, it));
    // Past 16 values the arguments go through memory, where a record has padding of its own.
    let is_unchanged = flat.params.len() == real.params.len();
    ensure!(
        before == after && (is_unchanged || !after.indirect_params),
        "`{}` has too many arguments for JavaScript to pass its records as their fields",
        real.name
    );
    Ok(flat)
}

pub fn contract(api: &Api) -> Result<String> {
    let (mut resolve, world) = read::world(&api.world)?;
    let package = resolve.worlds[world].package.context("the world has no package")?;
    let calls = api.calls.iter().map(|it| (&it.interface, &it.name, &it.params));
    let handlers = api.handlers.iter().map(|it| (&it.interface, &it.name, &it.params));
    for (interface, name, params) in calls.chain(handlers) {
        let interface = resolve.packages[package].interfaces[interface];
        let real = resolve.interfaces[interface].functions[name].clone();
        let flat = flatten(&mut resolve, &real, params)?;
        resolve.interfaces[interface].functions[name] = flat;
    }
    resolve.packages[package].worlds.retain(|_, id| *id == world);
    let mut printer = WitPrinter::default();
    printer.emit_docs(false).print(&resolve, package, &[])?;
    Ok(printer.output.into())
}
