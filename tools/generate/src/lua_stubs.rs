//! The annotations that tell a Lua editor of the API.

use anyhow::Result;

use crate::{
    model::{Api, Call, Field, Ty},
    output::Output,
    spec::Side,
    words::{lines, list, pascal, snake, wrap},
};

pub fn write(api: &Api, output: &mut Output) -> Result<()> {
    output.parts("guest-sdk/lua/bardo.lua", |part| {
        Ok(if part == "types" { types(api) } else { functions(api) })
    })
}

fn spell(ty: &Ty, is_sent: bool) -> String {
    match ty {
        Ty::Bool => "boolean".into(),
        Ty::PlayerId if is_sent => "Life|integer".into(),
        Ty::U32 if is_sent => "number".into(),
        Ty::U8 | Ty::U32 | Ty::U64 | Ty::PlayerId => "integer".into(),
        Ty::F64 => "number".into(),
        Ty::Text => "string".into(),
        Ty::Json => "any".into(),
        Ty::Option(inner) => spell(inner, is_sent),
        Ty::List(inner) => match spell(inner, is_sent) {
            union if union.contains('|') => format!("({union})[]"),
            plain => plain + "[]",
        },
        Ty::Named(named) if named.is_enum() => {
            list(named.cases(), |case| format!("{:?}", case.name)).replace(", ", "|")
        }
        _ if is_sent && ty.is("spawn") => "SpawnOptions|Spawn".into(),
        // Only the first classes have no prefix: a new one must not merge with an author's own.
        Ty::Named(named) if named.level > 0 || ty.first_case().is_some() => {
            format!("bardo.{}", pascal(&named.name))
        }
        Ty::Named(named) => pascal(&named.name),
    }
}

fn declare(field: &Field, is_sent: bool, between: &str) -> String {
    let mark = if field.may_be_left_out() { "?" } else { "" };
    format!("{}{mark}{between}{}", snake(&field.name), spell(&field.ty, is_sent))
}

fn types(api: &Api) -> String {
    let refusals =
        wrap("---| ", 0, &list(&api.refusals, |it| format!("{:?}", it.name)).replace(", ", "| "));
    let refusals = refusals.replace("|\n", "\n").replace("\"| ", "\"|");
    let classes =
        lines(api.types.iter().filter(|it| !it.is_by_hand(Side::Lua) && !it.is_enum()), |named| {
            let is_sent = !api.is_received(named);
            let fields = lines(named.fields(), |it| {
                format!("---@field {} {}", declare(it, is_sent, " "), api.say(&it.docs, snake))
                    .trim_end()
                    .into()
            });
            format!(
                "{}---@class {}\n{fields}",
                wrap("---", 0, &api.say(&named.docs, snake)),
                spell(&Ty::Named(named.clone()), false)
            )
        });
    let modules = list(api.modules(), |(module, _)| format!("{module} = {{}}"));
    format!(
        "---@alias Refusal\n{refusals}---| string\n\n{classes}bardo = {{ {modules}, show = {{}}, json = {{}} }}"
    )
}

fn function(api: &Api, call: &Call, name: &str, arguments: &[Field]) -> String {
    let (names, params) = match call.spec.named {
        true => {
            let mark = if arguments.iter().all(Field::may_be_left_out) { "?" } else { "" };
            (
                "options".into(),
                format!(
                    "---@param options{mark} {{ {} }}\n",
                    list(arguments, |it| declare(it, true, ": "))
                ),
            )
        }
        false => (
            list(arguments, |it| snake(&it.name)),
            lines(arguments, |it| format!("---@param {}", declare(it, true, " "))),
        ),
    };
    let answer =
        call.answer.as_ref().map(|ty| spell(ty, false) + if call.spec.done { "|true" } else { "" });
    let returns = match (answer, call.is_refusable) {
        (None, false) => String::new(),
        (Some(answer), false) => format!(
            "---@return {answer}{}\n",
            if call.answer.iter().any(Ty::is_option) { "?" } else { "" }
        ),
        (answer, true) => format!("---@return {}?, Refusal?\n", answer.unwrap_or("true".into())),
    };
    format!(
        "{}{params}{returns}function {name}({names}) end\n",
        wrap("---", 0, &api.describe_call(call, snake))
    )
}

/// As an author calls it, without the `bardo.` of a function.
pub fn path(call: &Call) -> String {
    match (call.spec.method, call.module.as_str()) {
        (true, _) => format!("life:{}", snake(&call.name)),
        (false, "") => snake(&call.name),
        (false, module) => format!("{module}.{}", snake(&call.name)),
    }
}

fn functions(api: &Api) -> String {
    let calls = lines(api.public_calls().filter(|call| !call.is_by_hand(Side::Lua)), |call| {
        let name = format!("bardo.{}", path(call)).replace("bardo.life:", "Life:");
        let also = call.spec.also.iter().map(|also| {
            format!(
                "\n{}",
                function(api, call, &format!("Life:{}", snake(also)), &call.params[1..])
            )
        });
        function(api, call, &name, call.arguments()) + &also.collect::<String>()
    });
    let handlers = lines(api.handlers.iter().filter(|it| !it.is_by_hand(Side::Lua)), |handler| {
        let maybe = |ty: &Ty, is_sent| match spell(ty, is_sent) {
            plain if !ty.is_option() || plain == "any" => plain,
            union if union.contains('|') => union + "|nil",
            plain => plain + "?",
        };
        let params =
            list(&handler.params, |it| format!("{}: {}", snake(&it.name), maybe(&it.ty, false)));
        let answer =
            handler.answer.iter().map(|ty| format!(": {}", maybe(ty, true))).collect::<String>();
        format!(
            "{}---@type fun({params}){answer}\n{} = nil\n",
            wrap("---", 0, &api.describe_handler(handler, snake)),
            snake(&handler.name)
        )
    });
    format!(
        "{calls}-- The handlers: define the ones that you need as global functions.\n\n{handlers}"
    )
}
