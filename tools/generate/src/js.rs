//! The JavaScript and TypeScript SDK's types, calls and handlers.

use anyhow::Result;

use crate::{
    model::{Api, Call, Field, Handler, Named, Shape, Ty},
    output::Output,
    spec::Side,
    words::{a, camel, lines, list, pascal, wrap},
};

const FOLDER: &str = "guest-sdk/js/src/generated";

pub fn write(api: &Api, output: &mut Output) -> Result<()> {
    for (name, write) in [
        ("bindings.d.ts", bindings as fn(&Api) -> String),
        ("host.ts", host),
        ("types.ts", types),
        ("convert.ts", converters),
        ("api.ts", calls),
        ("handlers.ts", handlers),
        ("contract.js", contract),
    ] {
        output.file(&format!("{FOLDER}/{name}"), write(api));
    }
    Ok(())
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

fn import_types(api: &Api, code: &str, is_home: impl Fn(&Named) -> bool) -> String {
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

fn docs(indent: usize, text: &str) -> String {
    match wrap(" * ", indent, text) {
        lines if lines.is_empty() => lines,
        _ if indent + text.len() + 7 <= 100 => format!("/** {text} */\n"),
        lines => format!("/**\n{lines} */\n"),
    }
}

fn words(named: &Named) -> Vec<String> {
    named.cases().iter().map(|case| format!("{:?}", case.name)).collect()
}

fn wire(ty: &Ty) -> String {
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

fn spell(ty: &Ty, is_sent: bool) -> String {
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
fn declare(field: &Field, is_sent: bool, may_be_left_out: bool) -> String {
    let (name, ty) = (camel(&field.name), spell(&field.ty, is_sent));
    match may_be_left_out {
        true => format!("{name}?: {}", ty.trim_end_matches(" | undefined")),
        false => format!("{name}: {ty}"),
    }
}

fn imported(api: &Api) -> impl Iterator<Item = &String> {
    let is_called = |name: &&String| {
        *name != "sources" && api.calls.iter().any(|call| call.interface == **name)
    };
    api.interfaces.iter().map(|interface| &interface.name).filter(is_called)
}

fn bindings(api: &Api) -> String {
    let typed = |it: &Field| format!("{}: {}", camel(&it.name), wire(&it.ty));
    let types = lines(&api.types, |named| {
        let ty = match &named.shape {
            Shape::Record(fields) => format!("{{ {} }}", list(fields, typed)),
            Shape::Enum(_) => words(named).join(" | "),
            Shape::Variant(_) => "Variant".into(),
        };
        format!("type {} = {ty};", pascal(&named.name))
    });
    let modules = lines(imported(api), |interface| {
        let functions =
            lines(api.calls.iter().filter(|call| call.interface == *interface), |call| {
                let nothing = if call.name == "fail" { "never" } else { "void" };
                let answer = call.answer.as_ref().map_or(nothing.into(), wire);
                format!("function {}({}): {answer};", camel(&call.name), list(&call.params, typed))
            });
        format!("declare module \"bardo:gamemode/{interface}@{}\" {{\n{functions}}}\n", api.version)
    });
    format!(
        "// The bindings that componentize-qjs makes. A refusal is thrown.

        declare namespace Wire {{
            type Text = string | null;
            type Variant = {{ tag: string; val?: unknown }};
            {types}
        }}

        {modules}"
    )
}

fn host(api: &Api) -> String {
    let exports = lines(imported(api), |name| {
        format!("export * as {} from \"bardo:gamemode/{name}@{}\";", camel(name), api.version)
    });
    format!("/// <reference path=\"./bindings.d.ts\" />\n\n{exports}")
}

fn contract(api: &Api) -> String {
    let interfaces = lines(api.exports(), |(name, handlers)| {
        format!("{}: [{}],", camel(name), list(handlers, |it| format!("{:?}", camel(&it.name))))
    });
    let levels = lines(&api.handlers, |it| format!("{}: {},", camel(&it.name), it.level));
    format!(
        "// What build.js needs to know of the contract.

        export const WORLD = {:?};
        export const VERSION = {:?};

        export const INTERFACES = {{\n{interfaces}}};

        /**
         * The level of the API that each handler came with.
         * @type {{Record<string, number>}}
         */
        export const LEVELS = {{\n{levels}}};",
        api.world, api.version
    )
}

fn types(api: &Api) -> String {
    let named = lines(api.types.iter().filter(|it| !it.is_by_hand(Side::Js)), |named| {
        let (about, name) = (docs(0, &api.say(&named.docs, camel)), pascal(&named.name));
        if named.is_enum() {
            return format!("{about}export type {name} = {};\n", words(named).join(" | "));
        }
        let is_sent = !api.is_received(named);
        let fields = lines(named.fields(), |it| {
            format!(
                "{}{};",
                docs(2, &api.say(&it.docs, camel)),
                declare(it, is_sent, it.may_be_left_out())
            )
        });
        format!("{about}export interface {name} {{\n{fields}}}\n")
    });
    let handlers = lines(&api.handlers, |handler| {
        let params = list(&handler.params, |it| match it.name.as_str() {
            "settings" => "settings: Settings".into(),
            _ => declare(it, false, false),
        });
        let answer = handler.answer.as_ref().map_or("void".into(), |ty| spell(ty, true));
        format!(
            "{}{}?({params}): {answer};",
            docs(2, &api.describe_handler(handler, camel)),
            camel(&handler.name)
        )
    });
    let refusals = lines(&api.refusals, |it| format!("| {:?}", it.name));
    let code = format!(
        "/** Why the host turned a call down. */
        export type Refusal = {refusals} | (string & {{}});

        {named}
        /** The functions that a gamemode's entry file may export. */
        export interface Handlers<Settings = Record<string, unknown>> {{\n{handlers}}}"
    );
    let imports = import_types(api, &code, |named| !named.is_by_hand(Side::Js));
    format!("{imports}import type {{ Life }} from \"./api.ts\";\n\n{code}")
}

/// The function that takes a named type `to` the bindings, or `from` them.
fn converter(way: &str, named: &Named, here: &str) -> String {
    let home = if named.is_by_hand(Side::Js) { "wire." } else { here };
    format!("{home}{way}{}", pascal(&named.name))
}

fn send(value: &str, ty: &Ty, what: &str, here: &str) -> String {
    match ty {
        Ty::Bool => format!("Boolean({value})"),
        Ty::U8 | Ty::U32 => format!("wire.toU32({value}, {what:?})"),
        Ty::U64 => format!("wire.toU64({value}, {what:?})"),
        Ty::F64 => format!("wire.toNumber({value}, {what:?})"),
        Ty::Text => format!("wire.toText({value}, {what:?})"),
        Ty::Json => format!("wire.toJson({value}) ?? \"null\""),
        Ty::PlayerId => format!("wire.toPlayerId({value})"),
        Ty::Option(inner) => match **inner {
            Ty::Json => format!("wire.toJson({value})"),
            Ty::Named(_) => format!("{value} ? {} : null", send(value, inner, what, here)),
            _ => format!("wire.isGiven({value}) ? {} : null", send(value, inner, what, here)),
        },
        Ty::List(inner) => {
            format!("wire.toList({value}, {what:?}).map((it) => {})", send("it", inner, what, here))
        }
        Ty::Named(named) => format!("{}({value})", converter("to", named, here)),
    }
}

fn send_field(holder: &str, field: &Field, here: &str) -> String {
    let (name, ty) = (camel(&field.name), &field.ty);
    let default = match ty {
        _ if !field.has_default => String::new(),
        Ty::Text | Ty::Named(_) => format!(" ?? {:?}", ty.first_case().unwrap_or_default()),
        _ => " ?? 0".into(),
    };
    send(&format!("{holder}{name}{default}"), ty, &name, here)
}

fn receive(value: &str, ty: &Ty, here: &str) -> String {
    match ty {
        Ty::U64 | Ty::PlayerId => format!("Number({value})"),
        Ty::Json => format!("wire.fromJson({value})"),
        Ty::Option(inner) => match receive(value, inner, here) {
            same if same == value => format!("{value} ?? undefined"),
            json if matches!(**inner, Ty::Json) => json,
            other => format!("{value} === null ? undefined : {other}"),
        },
        Ty::List(inner) => match receive("it", inner, here) {
            same if same == "it" => value.into(),
            other => format!("{value}.map((it) => {other})"),
        },
        Ty::Named(named) if needs_converting(named) => {
            format!("{}({value})", converter("from", named, here))
        }
        _ => value.into(),
    }
}

/// Whether a received type differs from what the bindings make of it.
fn needs_converting(named: &Named) -> bool {
    match &named.shape {
        Shape::Record(fields) => fields.iter().any(|it| receive("it", &it.ty, "") != "it"),
        Shape::Enum(_) => false,
        Shape::Variant(_) => true,
    }
}

/// Defines `checkFieldsOfName`, which refuses an object with other fields.
fn field_check(name: &str, fields: &[Field]) -> String {
    let fields = list(fields, |it| format!("{:?}", camel(&it.name)));
    format!("const checkFieldsOf{} = wire.fieldCheck({:?}, {fields});\n", pascal(name), a(name))
}

/// The bindings' own object is changed in place, which costs far less than a new one.
fn from_record(named: &Named) -> String {
    let changes = named.fields().iter().filter_map(|it| {
        let (name, value) = (camel(&it.name), format!("value.{}", camel(&it.name)));
        let received = receive(&value, &it.ty, "");
        (received != value).then(|| format!("made.{name} = {received};\n"))
    });
    format!(
        "export function from{0}(value: Wire.{0}): {0} {{
            const made = value as unknown as {0};
            {1}return made;
        }}\n",
        pascal(&named.name),
        changes.collect::<String>()
    )
}

fn converters(api: &Api) -> String {
    let code = lines(api.types.iter().filter(|it| !it.is_by_hand(Side::Js)), |named| {
        let (name, fields, mut code) = (pascal(&named.name), named.fields(), String::new());
        if api.is_sent(named) {
            let body = match named.is_enum() {
                true => format!(
                    "return wire.toChoice(value, {:?}, {});",
                    a(&named.name),
                    words(named).join(", ")
                ),
                false => {
                    code += &(field_check(&named.name, fields) + "\n");
                    let sent = |it| send_field("value.", it, "");
                    let fields = list(fields, |it| format!("{}: {}", camel(&it.name), sent(it)));
                    format!("checkFieldsOf{name}(value); return {{ {fields} }};")
                }
            };
            code +=
                &format!("export function to{name}(value: {name}): Wire.{name} {{ {body} }}\n\n");
        }
        if api.is_received(named) && needs_converting(named) {
            code += &from_record(named);
        }
        code
    });
    let records = api.types.iter().filter(|it| matches!(it.shape, Shape::Record(_)));
    let records = list(records, |named| {
        let fields: Vec<_> = named.fields().iter().map(|it| camel(&it.name)).collect();
        format!("{:?}", fields.join(" "))
    });
    format!(
        "{}import * as wire from \"../wire.ts\";

        /** The fields of each record, in order. */
        export const RECORDS = [{records}];

        {code}",
        import_types(api, &code, |_| false)
    )
}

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

fn calls(api: &Api) -> String {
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

fn handlers(api: &Api) -> String {
    let entry = |Handler { name, params, answer, .. }: &Handler| {
        let declared = list(params, |it| format!("{}: {}", camel(&it.name), wire(&it.ty)));
        let passed = list(params, |it| receive(&camel(&it.name), &it.ty, "convert."));
        let called = format!("mode.{}?.({passed})", camel(name));
        let body = match answer {
            None => format!("finish({called});"),
            Some(ty) => format!(
                "const answer = answerNow({called}, \"a handler that gives an answer\"); return {};",
                send("answer", ty, "the answer", "convert.")
            ),
        };
        let returns = answer.as_ref().map_or("void".into(), wire);
        format!(
            "{}({declared}): {returns} {{ try {{ {body} }} catch (thrown) {{ fail(thrown); }} }},",
            camel(name)
        )
    };
    let generated = || api.handlers.iter().filter(|it| !it.is_by_hand(Side::Js));
    let entries = lines(generated(), entry);
    let lacks = lines(generated(), |it| {
        format!(
            "if (level >= {} && !({:?} in mode)) host.sdk.lacks({:?});",
            it.level.max(1),
            camel(&it.name),
            it.name
        )
    });
    format!(
        "import {{ answerNow, fail, finish }} from \"../runtime/index.ts\";
        import type {{ Handlers }} from \"../types.ts\";
        import * as wire from \"../wire.ts\";
        import * as convert from \"./convert.ts\";
        import * as host from \"./host.ts\";

        let mode: Handlers = {{}};

        /** The component's exports, but for `start`. */
        export const dispatch = {{\n{entries}}};

        /**
         * Takes the author's module, and spares the host the raising of handlers that it lacks. Under API
         * 1.0 all are still raised, since a recording counts the calls.
         */
        export function adopt(loaded: Handlers): void {{
            mode = loaded;
            const level = host.sdk.apiLevel();
            {lacks}
        }}"
    )
}
