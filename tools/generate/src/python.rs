//! The Python SDK's types, calls and handlers.

use anyhow::Result;

use crate::{
    model::{Api, Call, Field, Handler, Named, Ty},
    output::Output,
    spec::Side,
    words::{a, lines, list, pascal, shout, snake, wrap},
};

const FOLDER: &str = "guest-sdk/python/bardo";

pub fn write(api: &Api, output: &mut Output) -> Result<()> {
    output.file(&format!("{FOLDER}/_types.py"), types(api));
    output.file(
        &format!("{FOLDER}/_api.py"),
        module(api, "", "The package's own functions and types."),
    );
    for (name, about) in api.modules() {
        output.file(&format!("{FOLDER}/{name}.py"), module(api, name, about));
    }
    output.file(&format!("{FOLDER}/_handlers.py"), handlers(api));
    Ok(())
}

fn identifier(name: &str) -> String {
    snake(name) + if name == "from" { "_" } else { "" }
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

fn docstring(indent: usize, text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        format!("\"\"\"{}\"\"\"\n", wrap("", indent + 6, text).trim_end())
    }
}

/// All that a file could need. The linter drops the rest.
fn prelude(api: &Api, about: &str, imports_types: bool, offered: &[String]) -> String {
    // Type checkers take `X as X` for an export.
    let import = |it: &std::rc::Rc<Named>| match pascal(&it.name) {
        name if offered.contains(&name) => format!("{name} as {name}"),
        name => name,
    };
    let is_spelled = |it: &Named| !["life", "loss"].contains(&&*it.name);
    let (by_hand, generated): (Vec<_>, Vec<_>) =
        api.types.iter().filter(|it| is_spelled(it)).partition(|it| it.is_by_hand(Side::Python));
    let imported = api.interfaces.iter().filter(|it| it.name != "sources");
    let imported = lines(imported, |it| {
        format!("from wit_world.imports import {0} as host_{0}", snake(&it.name))
    });
    let exported = lines(api.exports(), |(name, _)| {
        format!("from wit_world.exports import {0} as host_{0}", snake(name))
    });
    let generated = match imports_types {
        true => format!(
            "from . import _types as types\nfrom ._types import Life, {}\n",
            list(generated, import)
        ),
        false => String::new(),
    };
    format!(
        "{}
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from wit_world import exports
{imported}{exported}
from . import _shapes as shapes
from . import _wire as wire
from ._values import Done, Position, Refusal, {}
{generated}
",
        docstring(0, about),
        list(by_hand, import)
    )
}

fn spell(ty: &Ty, is_sent: bool) -> String {
    match ty {
        Ty::Bool => "bool".into(),
        Ty::PlayerId if is_sent => "Life | int".into(),
        Ty::U32 if is_sent => "float".into(),
        Ty::U8 | Ty::U32 | Ty::U64 | Ty::PlayerId => "int".into(),
        Ty::F64 => "float".into(),
        Ty::Text => "str".into(),
        Ty::Json => "Any".into(),
        Ty::Option(inner) if matches!(**inner, Ty::Json) => "Any".into(),
        Ty::Option(inner) => format!("{} | None", spell(inner, is_sent)),
        Ty::List(inner) if is_sent => format!("Iterable[{}]", spell(inner, true)),
        Ty::List(inner) => format!("list[{}]", spell(inner, false)),
        _ if is_sent && ty.is("vec3") => "Position".into(),
        Ty::Named(named) => pascal(&named.name),
    }
}

fn wire_path(named: &Named) -> String {
    format!("host_{}.{}", snake(&named.interface), pascal(&named.name))
}

fn wire(ty: &Ty) -> String {
    match ty {
        Ty::Json => "str".into(),
        Ty::Option(inner) => format!("{} | None", wire(inner)),
        Ty::List(inner) => format!("list[{}]", wire(inner)),
        Ty::Named(named) => wire_path(named),
        _ => spell(ty, false),
    }
}

fn converter(way: &str, named: &Named, here: &str) -> String {
    let home = if named.is_by_hand(Side::Python) { "shapes." } else { here };
    format!("{home}{way}_{}", snake(&named.name))
}

fn send(value: &str, ty: &Ty, what: &str, here: &str) -> String {
    match ty {
        Ty::Bool => format!("bool({value})"),
        Ty::U8 | Ty::U32 => format!("wire.to_u32({value}, {what:?})"),
        Ty::U64 => format!("wire.to_u64({value}, {what:?})"),
        Ty::F64 => format!("wire.to_number({value}, {what:?})"),
        Ty::Text => format!("wire.to_text({value}, {what:?})"),
        Ty::Json => format!("shapes.to_json({value}) or \"null\""),
        Ty::PlayerId => format!("shapes.to_player_id({value})"),
        Ty::Option(inner) if matches!(**inner, Ty::Json) => format!("shapes.to_json({value})"),
        Ty::Option(inner) => {
            format!("None if {value} is None else {}", send(value, inner, what, here))
        }
        Ty::List(inner) => format!("[{} for it in {value}]", send("it", inner, what, here)),
        Ty::Named(named) => format!("{}({value})", converter("to", named, here)),
    }
}

fn receive(value: &str, ty: &Ty, here: &str) -> String {
    match ty {
        Ty::Json => format!("shapes.from_json({value})"),
        Ty::Option(inner) => match receive(value, inner, here) {
            same if same == value || matches!(**inner, Ty::Json) => same,
            other => format!("None if {value} is None else {other}"),
        },
        Ty::List(inner) => match receive("it", inner, here) {
            same if same == "it" => value.into(),
            other => format!("[{other} for it in {value}]"),
        },
        Ty::Named(named) => format!("{}({value})", converter("from", named, here)),
        _ => value.into(),
    }
}

/// Arguments or fields, with a default for each that may be left out after the last that may not.
fn declare(fields: &[Field], is_sent: bool) -> Vec<String> {
    let required = fields.iter().rposition(|it| !it.may_be_left_out()).map_or(0, |at| at + 1);
    let declare = |(at, Field { name, ty, .. }): (usize, &Field)| {
        let default = match ty {
            _ if at < required || !is_sent => String::new(),
            Ty::Option(_) => " = None".into(),
            Ty::Text | Ty::Named(_) => format!(" = {:?}", ty.first_case().unwrap_or_default()),
            _ => " = 0".into(),
        };
        format!("{}: {}{default}", identifier(name), spell(ty, is_sent))
    };
    fields.iter().enumerate().map(declare).collect()
}

fn definition(api: &Api, named: &Named) -> String {
    let (name, about) = (pascal(&named.name), api.say(&named.docs, snake));
    if named.is_enum() {
        return format!(
            "{name} = Literal[{}]\n{}",
            list(named.cases(), |it| format!("{:?}", it.name)),
            docstring(0, &about)
        );
    }
    let declared = declare(named.fields(), !api.is_received(named));
    let fields = lines(declared.iter().zip(named.fields()), |(declared, it)| {
        format!("{declared}\n{}", docstring(4, &api.say(&it.docs, snake))).trim_end().into()
    });
    format!(
        "@dataclass(frozen=True)\nclass {name}:\n{}",
        indented(&format!("{}\n{fields}", docstring(4, &about)))
    )
}

/// The bindings' own object is changed in place, which costs far less than a frozen dataclass.
fn from_record(class: &str, fields: &[Field]) -> String {
    let changes = fields.iter().filter_map(|it| {
        let (name, value) = (identifier(&it.name), format!("value.{}", identifier(&it.name)));
        let received = receive(&value, &it.ty, "");
        (received != value).then(|| format!("    draft.{name} = {received}\n"))
    });
    format!(
        "draft: Any = value
{}    draft.__class__ = {class}
    made: {class} = draft
    return made",
        changes.collect::<String>()
    )
}

fn converters(api: &Api, named: &Named) -> String {
    let (name, class, wire) = (snake(&named.name), pascal(&named.name), wire_path(named));
    let (fields, mut code) = (named.fields(), String::new());
    if api.is_sent(named) {
        let (table, what) = (format!("_{}S", shout(&name)), a(&named.name));
        let body = match named.is_enum() {
            true => {
                code += &format!("{table} = {{wire.word(case): case for case in {wire}}}\n");
                format!("wire.choose({table}, value, {what:?})")
            }
            false => format!(
                "{wire}({})",
                list(fields, |it| send(
                    &format!("value.{}", identifier(&it.name)),
                    &it.ty,
                    &snake(&it.name),
                    ""
                ))
            ),
        };
        code += &format!("def to_{name}(value: {class}) -> {wire}:\n    return {body}\n");
    }
    if api.is_received(named) {
        let body = match named.is_enum() {
            true => format!("word: {class} = wire.word(value)\n    return word"),
            false => from_record(&class, fields),
        };
        code += &format!("def from_{name}(value: {wire}) -> {class}:\n    {body}\n");
    }
    code
}

fn types(api: &Api) -> String {
    let generated = || api.types.iter().filter(|it| !it.is_by_hand(Side::Python));
    let methods = lines(api.public_calls().filter(|call| !call.is_by_hand(Side::Python)), |call| {
        let name = call.spec.also.as_ref().or(call.spec.method.then_some(&call.name));
        name.map(|name| function(api, call, name, true)).unwrap_or_default()
    });
    let about = "One life of one player. A stale one can never touch a later life, and it keeps its \
        methods in storage and in a timer's data.";
    let prelude =
        prelude(api, "A life, and the other values that follow from the contract.", false, &[]);
    format!(
        "{}
@dataclass(frozen=True)
class Life(shapes.LifeByHand):
{}
{}
{}",
        prelude.replacen(
            "\nfrom collections",
            "\nfrom __future__ import annotations\n\nfrom collections",
            1
        ),
        indented(&format!("{}\n{methods}", docstring(4, about))),
        lines(generated(), |named| definition(api, named)),
        lines(generated(), |named| converters(api, named))
    )
}

fn function(api: &Api, call: &Call, name: &str, is_method: bool) -> String {
    let here = if is_method { "" } else { "types." };
    let mut declared = declare(&call.params[usize::from(is_method)..], true);
    declared.splice(..0, is_method.then(|| "self".into()));
    let mut passed = vec![format!("host_{}.{}", snake(&call.interface), snake(&call.name))];
    passed.extend(call.params.iter().enumerate().map(|(at, it)| match it.ty {
        Ty::PlayerId if is_method && at == 0 => "self.player".into(),
        _ if is_method && at == 0 => "shapes.to_life(self)".into(),
        _ => send(&identifier(&it.name), &it.ty, &snake(&it.name), here),
    }));
    let passed = passed.join(", ");
    let (returns, body) = match (&call.answer, call.is_refusable) {
        (None, false) => ("None".into(), format!("wire.call({passed})")),
        (None, true) => ("Done".into(), format!("return wire.act({passed})")),
        (Some(ty), false) => (
            spell(ty, false),
            match receive("answer", ty, here) {
                same if same == "answer" => format!("return wire.call({passed})"),
                other => format!("answer = wire.call({passed})\nreturn {other}"),
            },
        ),
        (Some(Ty::Option(inner)), true) if call.spec.done => (
            format!("{} | Done", spell(inner, false)),
            format!("answer = wire.ask({passed})\nreturn True if answer is None else answer"),
        ),
        (Some(ty), true) => {
            let returns = match spell(ty, false).strip_suffix(" | None") {
                Some(some) => format!("{some} | Refusal | None"),
                None => format!("{} | Refusal", spell(ty, false)),
            };
            match receive("answer", ty, here) {
                same if same == "answer" => (returns, format!("return wire.ask({passed})")),
                other => (
                    returns,
                    format!(
                        "answer = wire.ask({passed})\nreturn answer if isinstance(answer, Refusal) else ({other})"
                    ),
                ),
            }
        }
    };
    let about = docstring(if is_method { 8 } else { 4 }, &api.describe_call(call, snake));
    format!(
        "def {}({}) -> {returns}:\n{}",
        snake(name),
        declared.join(", "),
        indented(&(about + &body))
    )
}

fn module(api: &Api, module: &str, about: &str) -> String {
    let is_public = |it: &Named| (module.is_empty() || it.module == module) && it.name != "loss";
    let types = api.types.iter().filter(|it| is_public(it)).map(|it| pascal(&it.name));
    // A `from bardo.items import *` that has been released must not come to replace an author's name.
    let (starred, offered): (Vec<_>, Vec<_>) =
        types.partition(|it| module.is_empty() || it == "Zone");
    let functions = api.functions_of(module).filter(|call| module.is_empty() || call.level == 0);
    let functions: Vec<_> = functions.map(|call| snake(&call.name)).collect();
    let by_hand =
        lines(api.functions_of(module).filter(|call| call.is_by_hand(Side::Python)), |call| {
            format!("from ._by_hand import {} as {}", snake(&call.flat_name()), snake(&call.name))
        });
    let generated = api.functions_of(module).filter(|call| !call.is_by_hand(Side::Python));
    format!(
        "{}{by_hand}\n__all__ = [{}]\n\n{}",
        prelude(api, about, true, &offered),
        list(starred.iter().chain(&functions), |name| format!("{name:?}")),
        lines(generated, |call| function(api, call, &call.name, false))
    )
}

/// Each is written out in full, since a wrapper that passes `*args` on is dear.
fn export(Handler { name, params, answer, .. }: &Handler) -> String {
    let name = snake(name);
    let declared = list(params, |it| format!("{}: {}", identifier(&it.name), wire(&it.ty)));
    let passed = list(params, |it| receive(&identifier(&it.name), &it.ty, "types."));
    let (returns, give) = match answer {
        None => ("None".into(), String::new()),
        Some(ty) => {
            (wire(ty), format!("\n        return {}", send("answer", ty, "the answer", "types.")))
        }
    };
    format!(
        "def {name}(self, {declared}) -> {returns}:
    try:
        handler = handlers.get({name:?})
        answer = handler({passed}) if handler else None
        if answer is not None:
            check_answer({name:?}, answer){give}
    except BaseException as error:
        report(error)
    finally:
        if unfinished:
            flush()
"
    )
}

fn handlers(api: &Api) -> String {
    let generated = || api.exports().filter(|(_, handlers)| !handlers[0].is_by_hand(Side::Python));
    let classes = lines(generated(), |(interface, handlers)| {
        format!(
            "class {0}(exports.{0}):\n{1}",
            pascal(interface),
            indented(&lines(handlers, export))
        )
    });
    format!(
        "{}from ._calling import check_answer, flush, handlers, report, unfinished

__all__ = [\"LEVELS\", {}]

LEVELS = {{{}}}
\"\"\"Each handler, with the level of the API that it came with.\"\"\"

{classes}",
        prelude(api, "The component's exports, but for `start`.", true, &[]),
        list(generated(), |(interface, _)| format!("{:?}", pascal(interface))),
        list(&api.handlers, |it| format!("{:?}: {}", snake(&it.name), it.level))
    )
}
