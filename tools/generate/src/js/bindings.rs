//! What lies between the SDK and componentize-qjs.

use super::{
    flat,
    spelling::{wire, words},
};
use crate::{
    model::{Api, Call, Field, Shape, Ty},
    words::{camel, lines, list, pascal},
};

fn imported(api: &Api) -> impl Iterator<Item = &String> {
    let is_called = |name: &&String| {
        *name != "sources" && api.calls.iter().any(|call| call.interface == **name)
    };
    api.interfaces.iter().map(|interface| &interface.name).filter(is_called)
}

fn calls_of<'a>(api: &'a Api, interface: &'a str) -> impl Iterator<Item = &'a Call> {
    api.calls.iter().filter(move |call| call.interface == interface)
}

fn typed(field: &Field) -> String {
    format!("{}: {}", camel(&field.name), wire(&field.ty))
}

fn answer(call: &Call) -> String {
    let nothing = if call.name == "fail" { "never" } else { "void" };
    call.answer.as_ref().map_or(nothing.into(), wire)
}

fn signature(call: &Call) -> String {
    format!("({}): {}", list(&call.params, typed), answer(call))
}

fn flat_signature(call: &Call) -> String {
    let answer = match flat::returns_its_refusal(call) {
        true => "Wire.Variant | null".into(),
        false => answer(call),
    };
    format!("({}): {answer}", flat::declare(&call.params))
}

pub fn declarations(api: &Api) -> String {
    let types = lines(&api.types, |named| {
        let ty = match &named.shape {
            Shape::Record(fields) => format!("{{ {} }}", list(fields, typed)),
            Shape::Enum(_) => words(named).join(" | "),
            Shape::Variant(_) => "Variant".into(),
        };
        format!("type {} = {ty};", pascal(&named.name))
    });
    let latest = api.calls.iter().map(|call| call.level).max().unwrap_or_default();
    let modules = lines(imported(api), |interface| {
        let module = |path: &str, signature: fn(&Call) -> String| {
            let functions = lines(calls_of(api, interface), |call| {
                format!("function {}{};", camel(&call.name), signature(call))
            });
            format!("declare module {path:?} {{\n{functions}}}\n")
        };
        let real = format!("bardo:gamemode/{interface}@{}", api.version);
        let since = calls_of(api, interface).map(|call| call.level).min().unwrap_or_default();
        let earlier = lines(since..latest, |level| {
            let path = format!("bardo:gamemode/{interface}@1.{level}.0");
            format!("declare module {path:?} {{ export * from {real:?}; }}\n")
        });
        let flat = module(&format!("bardo:flat/{interface}"), flat_signature);
        format!("{}\n{earlier}{flat}", module(&real, signature))
    });
    format!(
        "// The contract, and the bindings that componentize-qjs makes of flat.wit.
        // A refusal is thrown, unless it is the answer.

        declare namespace Wire {{
            type Text = string | null;
            type Variant = {{ tag: string; val?: unknown }};
            {types}
        }}

        {modules}"
    )
}

/// The flat parts of a value. `present` lists the options around it, which may be null.
fn spread(value: &str, ty: &Ty, present: &[&str]) -> String {
    let blank = match ty {
        Ty::Named(record) if flat::is_spread(ty) => {
            return list(record.fields(), |it| {
                spread(&format!("{value}.{}", camel(&it.name)), &it.ty, present)
            });
        }
        Ty::Option(inner) if flat::is_spread(inner) => {
            let present = [present, &[value]].concat();
            return format!("!!({}), {}", present.join(" && "), spread(value, inner, &present));
        }
        _ if present.is_empty() => return value.into(),
        Ty::Bool => "false",
        Ty::U64 | Ty::PlayerId => "0n",
        Ty::Text | Ty::Json => "\"\"",
        Ty::Option(_) => "null",
        _ => "0",
    };
    format!("{} ? {value} : {blank}", present.join(" && "))
}

/// A member of an interface in host.ts.
fn unflattened(call: &Call) -> String {
    let name = camel(&call.name);
    let binding = format!("flat{}.{name}", pascal(&call.interface));
    let passed = list(&call.params, |it| spread(&camel(&it.name), &it.ty, &[]));
    let body = if flat::returns_its_refusal(call) {
        format!("const refusal = {binding}({passed}); if (refusal) refuse(refusal);")
    } else if passed != list(&call.params, |it| camel(&it.name)) {
        format!("return {binding}({passed});")
    } else {
        return format!("{name}: {binding},");
    };
    format!("{name}{} {{ {body} }},", signature(call))
}

pub fn host(api: &Api) -> String {
    let imports = lines(imported(api), |name| {
        format!("import * as flat{} from \"bardo:flat/{name}\";", pascal(name))
    });
    let interfaces = lines(imported(api), |interface| {
        let functions = lines(calls_of(api, interface), unflattened);
        format!("export const {} = {{\n{functions}}};\n", camel(interface))
    });
    format!(
        "// The contract's own functions, on the flat bindings.

        /// <reference path=\"./bindings.d.ts\" />

        {imports}
        /** Throws a refusal as the bindings do. */
        function refuse(payload: Wire.Variant): never {{
            throw Object.assign(new Error(`the call was refused: ${{payload.tag}}`), {{ payload }});
        }}

        {interfaces}"
    )
}

pub fn contract(api: &Api) -> String {
    let interfaces = lines(api.exports(), |(name, handlers)| {
        format!("{}: [{}],", camel(name), list(handlers, |it| format!("{:?}", camel(&it.name))))
    });
    let imports = lines(imported(api), |name| {
        let calls = list(calls_of(api, name), |it| format!("{:?}", camel(&it.name)));
        format!("{}: [{calls}],", camel(name))
    });
    let levels = lines(&api.handlers, |it| format!("{}: {},", camel(&it.name), it.level));
    format!(
        "// What build.js needs to know of the contract.

        export const WORLD = {:?};
        export const VERSION = {:?};

        /**
         * The functions of each interface in host.ts.
         * @type {{Record<string, string[]>}}
         */
        export const IMPORTS = {{\n{imports}}};

        export const EXPORTS = {{\n{interfaces}}};

        /**
         * The level of the API that each handler came with.
         * @type {{Record<string, number>}}
         */
        export const LEVELS = {{\n{levels}}};",
        api.world, api.version
    )
}
