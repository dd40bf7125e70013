//! The functions and methods that an author calls.

use super::{
    converters::{field_check, receive, send_field},
    spelling::{declare, docs, import_types, spell},
};
use crate::{
    model::{Api, Call, Ty},
    spec::Side,
    words::{camel, lines, list, pascal},
};

fn function(api: &Api, call: &Call, start: &str, name: &str, is_method: bool) -> String {
    let arguments = &call.params[usize::from(is_method)..];
    let required = arguments.iter().rposition(|it| !it.may_be_left_out()).map_or(0, |at| at + 1);
    let (declared, check, holder) = match call.spec.named {
        true => (
            format!(
                "options: {{ {} }}{}",
                list(arguments, |it| declare(it, true, it.may_be_left_out())),
                if required == 0 { " = {}" } else { "" }
            ),
            format!("checkFieldsOf{}(options);", pascal(&call.name)),
            "options.",
        ),
        false => (
            list(arguments.iter().enumerate(), |(at, it)| declare(it, true, at >= required)),
            String::new(),
            "",
        ),
    };
    let passed = list(call.params.iter().enumerate(), |(at, it)| match it.ty {
        Ty::PlayerId if is_method && at == 0 => "BigInt(this.player)".into(),
        _ if is_method && at == 0 => "wire.toLife(this)".into(),
        _ => send_field(holder, it, "convert."),
    });
    let called = format!("host.{}.{}({passed})", camel(&call.interface), camel(&call.name));
    let (returns, value) = match &call.answer {
        None => ("void".into(), called),
        Some(ty) => match receive("answer", ty, "convert.") {
            used if used.matches("answer").count() == 1 => {
                (spell(ty, false), used.replace("answer", &called))
            }
            used => (spell(ty, false), format!("((answer) => {used})({called})")),
        },
    };
    let attempt = format!(
        "try {{ return {{ ok: true, value: {value} }}; }}
        catch (thrown) {{ return wire.fromRefusal(thrown); }}"
    );
    let (returns, body) = match (call.is_refusable, call.answer.is_some()) {
        (true, true) => (format!("Result<{returns}>"), attempt),
        (true, false) => ("Result".into(), attempt),
        (false, true) => (returns, format!("return {value};")),
        (false, false) => (returns, format!("{value};")),
    };
    let docs = docs(2, &api.describe_call(call, camel));
    format!("{docs}{start}{}({declared}): {returns} {{ {check} {body} }}", camel(name))
}

pub fn calls(api: &Api) -> String {
    let methods = lines(api.public_calls().filter(|call| !call.is_by_hand(Side::Js)), |call| {
        let name = call.spec.also.as_ref().or(call.spec.method.then_some(&call.name));
        name.map(|name| function(api, call, "", name, true) + "\n").unwrap_or_default()
    });
    let top = lines(api.functions_of(""), |call| match call.is_by_hand(Side::Js) {
        true => format!("export const {0} = byHand.{0};\n", camel(&call.name)),
        false => function(api, call, "export function ", &call.name, false) + "\n",
    });
    let modules = lines(api.modules(), |(module, about)| {
        let functions = lines(api.functions_of(module), |call| match call.is_by_hand(Side::Js) {
            true => format!(
                "{}{}: byHand.{},",
                docs(2, &api.describe_call(call, camel)),
                camel(&call.name),
                camel(&call.flat_name())
            ),
            false => function(api, call, "", &call.name, false) + ",",
        });
        format!("{}export const {module} = {{\n{functions}}};\n", docs(0, about))
    });
    let named = api.public_calls().filter(|call| call.spec.named && !call.is_by_hand(Side::Js));
    let checks: String = named
        .map(|call| field_check(&call.name, &call.params[usize::from(call.spec.method)..]))
        .collect();
    let code = format!(
        "{checks}
        /**
         * One life of one player. A stale one can never touch a later life, and it keeps its methods in
         * storage and in a timer's data.
         */
        export class Life extends byHand.LifeBase {{\n{methods}}}

        {top}
        {modules}"
    );
    format!(
        "import * as byHand from \"../by-hand.ts\";
        {}import * as wire from \"../wire.ts\";
        import * as convert from \"./convert.ts\";
        import * as host from \"./host.ts\";

        {code}",
        import_types(api, &code, |_| false)
    )
}
