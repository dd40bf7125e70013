//! The C SDK's types, calls and handlers.

use anyhow::Result;

use crate::{
    c_bindings::{Bindings, address, is_scalar, keep, member, pointee, wire_type},
    model::{Api, Call, Field, Handler, Named, Ty},
    output::Output,
    spec::Side,
    words::{lines, list, shout, snake, wrap},
};

const FOLDER: &str = "guest-sdk/c";

pub fn write(api: &Api, output: &mut Output) -> Result<()> {
    let bindings = Bindings::of(&api.world, "gamemode")?;
    output.parts(&format!("{FOLDER}/bardo.h"), |part| {
        Ok(if part == "types" { types(api) } else { prototypes(api) })
    })?;
    output.file(&format!("{FOLDER}/generated/convert.h"), converters(api));
    output.file(&format!("{FOLDER}/generated/calls.c"), calls(api, &bindings));
    output.file(&format!("{FOLDER}/generated/handlers.c"), handlers(api, &bindings));
    Ok(())
}

fn docs(indent: usize, text: &str) -> String {
    wrap("// ", indent, text)
}

fn generated_types(api: &Api) -> impl Iterator<Item = &Named> {
    api.types.iter().filter(|named| !named.is_by_hand(Side::C)).map(|named| &**named)
}

fn is_text(ty: &Ty) -> bool {
    matches!(ty, Ty::Text | Ty::Json)
}

/// As a field has it. A list has its count beside it.
fn spell(ty: &Ty) -> String {
    match ty {
        Ty::Bool => "bool".into(),
        Ty::U8 => "uint8_t".into(),
        Ty::U32 => "uint32_t".into(),
        Ty::U64 | Ty::PlayerId => "uint64_t".into(),
        Ty::F64 => "double".into(),
        Ty::Text | Ty::Json => "const char *".into(),
        Ty::Option(inner) if is_text(inner) => spell(inner),
        Ty::List(inner) if is_text(inner) => "const char *const *".into(),
        Ty::Option(inner) | Ty::List(inner) => format!("const {} *", spell(inner)),
        Ty::Named(named) => format!("bardo_{}", snake(&named.name)),
    }
}

fn is_by_pointer(ty: &Ty) -> bool {
    matches!(ty, Ty::Named(named) if !named.is_enum() && !named.spec.c_by_value)
}

fn parameter(Field { name, ty, .. }: &Field) -> String {
    let name = snake(name);
    match ty {
        Ty::List(_) => format!("{} {name}, size_t {name}_count", spell(ty)),
        _ if is_by_pointer(ty) => format!("const {} *{name}", spell(ty)),
        _ => format!("{} {name}", spell(ty)),
    }
}

fn types(api: &Api) -> String {
    let refusal = |level| {
        lines(api.refusals.iter().filter(|it| (it.level > 0) == level), |it| {
            format!("BARDO_{},", shout(&it.name))
        })
    };
    let named = lines(generated_types(api), |named| {
        let prefix = named.spec.c_prefix.as_ref().unwrap_or(&named.name);
        let (keyword, body) = match named.is_enum() {
            true => (
                "enum",
                lines(named.cases(), |it| {
                    format!(
                        "{}{},",
                        docs(2, &api.say(&it.docs, snake)),
                        shout(&format!("bardo-{prefix}-{}", it.name))
                    )
                }),
            ),
            false => (
                "struct",
                lines(named.fields(), |Field { name, ty, docs: about, .. }| {
                    let count = matches!(ty, Ty::List(_))
                        .then(|| format!("\nsize_t {}_count;", snake(name)));
                    format!(
                        "{}{} {};{}",
                        docs(2, &api.say(about, snake)),
                        spell(ty),
                        snake(name),
                        count.unwrap_or_default()
                    )
                }),
            ),
        };
        format!(
            "{}typedef {keyword} {{\n{body}}} bardo_{};\n",
            docs(0, &api.say(&named.docs, snake)),
            snake(&named.name)
        )
    });
    format!(
        "// Why the host turned a call down. A refused call changes nothing, and zeroes its results.
        typedef enum {{\nBARDO_OK,\n{}BARDO_OTHER,\n{}}} bardo_refusal;\n\n{named}",
        refusal(false),
        refusal(true)
    )
}

/// A refusal is returned, and an answer then goes where the last arguments point.
fn prototype(call: &Call) -> String {
    let mut params: Vec<_> = call.params.iter().map(parameter).collect();
    let returns = match &call.answer {
        Some(ty) if call.is_refusable => {
            params.push(format!("{} *answer", spell(ty)));
            "bardo_refusal".into()
        }
        None if call.is_refusable => "bardo_refusal".into(),
        answer => answer.as_ref().map_or("void".into(), spell),
    };
    params.extend(matches!(call.answer, Some(Ty::List(_))).then(|| "size_t *count".into()));
    let params = if params.is_empty() { "void".into() } else { params.join(", ") };
    format!("{returns} bardo_{}({params})", snake(&call.flat_name()))
}

fn prototypes(api: &Api) -> String {
    let fields = lines(&api.handlers, |handler| {
        let mut params: Vec<_> = handler.params.iter().map(parameter).collect();
        let (returns, more) = match &handler.answer {
            None => ("void".into(), ""),
            Some(Ty::Option(inner)) => {
                params.push(format!("{} *answer", spell(inner)));
                ("bool".into(), " Return true if you have filled in `answer`.")
            }
            Some(ty) if ty.is("join-choice") => {
                params.push("bardo_spawn *point".into());
                (spell(ty), " Fill in `point` for BARDO_JOIN_AT.")
            }
            Some(ty) => (spell(ty), ""),
        };
        format!(
            "{}{returns} (*{})({});",
            docs(2, &(api.describe_handler(handler, snake) + more)),
            snake(&handler.name),
            params.join(", ")
        )
    });
    let calls = lines(api.public_calls().filter(|it| !it.is_by_hand(Side::C)), |call| {
        format!("{}{};\n", docs(0, &api.describe_call(call, snake)), prototype(call))
    });
    format!("typedef struct {{\n{fields}}} bardo_handlers;\n\n{calls}")
}

/// Statements that set the SDK's `target`, and a list's `count`, from the bindings' `value`.
fn receive(target: &str, count: &str, value: &str, ty: &Ty) -> String {
    match ty {
        Ty::Text | Ty::Json => format!("{target} = from_text({value});"),
        Ty::Option(inner) => {
            receive_if(&member(value, "is_some"), target, &member(value, "val"), inner)
        }
        Ty::List(inner) => {
            let (items, length) = (member(value, "ptr"), member(value, "len"));
            format!(
                "{{ {0} *items = ({0} *)bardo_scratch({length} * sizeof *items);
                for (size_t i = 0; i < {length}; i++) {1}
                {target} = items; {count} = {length}; }}",
                spell(inner),
                receive("items[i]", "", &format!("{items}[i]"), inner)
            )
        }
        Ty::Named(named) if named.is_enum() => format!("{target} = ({}){value};", spell(ty)),
        Ty::Named(named) => format!("{target} = from_{}({});", snake(&named.name), address(value)),
        _ => format!("{target} = {value};"),
    }
}

/// `target` is NULL until then.
fn receive_if(condition: &str, target: &str, value: &str, ty: &Ty) -> String {
    match is_text(ty) {
        true => format!("if ({condition}) {}", receive(target, "", value, ty)),
        false => format!(
            "if ({condition}) {{ {} *some = bardo_scratch(sizeof *some); {} {target} = some; }}",
            spell(ty),
            receive("*some", "", value, ty)
        ),
    }
}

/// Statements that set the bindings' `target` from the SDK's `value`.
fn send(target: &str, value: &str, ty: &Ty) -> String {
    match ty {
        Ty::Text | Ty::Json => format!("{target} = to_text({value});"),
        Ty::Option(inner) => format!(
            "{} = {value} != NULL; {}",
            member(target, "is_some"),
            send_if(&member(target, "val"), value, inner)
        ),
        Ty::List(inner) => {
            let (items, length) = (member(target, "ptr"), member(target, "len"));
            format!(
                "{length} = {value}_count; {items} = bardo_scratch({length} * sizeof *{items});
                for (size_t i = 0; i < {length}; i++) {}",
                send(&format!("{items}[i]"), &format!("{value}[i]"), inner)
            )
        }
        Ty::Named(named) if named.is_enum() => format!("{target} = (uint8_t){value};"),
        Ty::Named(named) => format!("{target} = to_{}({});", snake(&named.name), address(value)),
        _ => format!("{target} = {value};"),
    }
}

fn send_if(target: &str, pointer: &str, ty: &Ty) -> String {
    let value = if is_text(ty) { pointer.into() } else { format!("(*{pointer})") };
    format!("if ({pointer}) {}", send(target, &value, ty))
}

fn converters(api: &Api) -> String {
    let records = lines(generated_types(api).filter(|it| !it.is_enum()), |named| {
        let (name, wire, mut code) = (snake(&named.name), wire_type(named), String::new());
        let each = |line: &dyn Fn(&str, &Ty) -> String| {
            lines(named.fields(), |it| line(&snake(&it.name), &it.ty))
        };
        if api.is_received(named) {
            let body = each(&|field, ty| {
                receive(
                    &format!("made.{field}"),
                    &format!("made.{field}_count"),
                    &format!("value->{field}"),
                    ty,
                )
            });
            code += &format!(
                "static inline bardo_{name} from_{name}(const {wire} *value) {{ bardo_{name} made = {{}}; {body} return made; }}\n\n"
            );
        }
        if api.is_sent(named) {
            let body =
                each(&|field, ty| send(&format!("made.{field}"), &format!("value->{field}"), ty));
            code += &format!(
                "static inline {wire} to_{name}(const bardo_{name} *value) {{ {wire} made = {{}}; {body} return made; }}\n"
            );
        }
        code
    });
    let refusals = lines(api.refusing(), |it| {
        format!(
            "static inline bardo_refusal {0}_refusal(const bardo_gamemode_{0}_error_t *error) {{
                static const bardo_refusal cases[] = {{{1}, BARDO_OTHER}};
                return cases[error->tag];
            }}\n",
            snake(&it.name),
            list(&it.refusals, |case| format!("BARDO_{}", shout(case)))
        )
    });
    format!("// Between the SDK's types and the bindings'.\n#pragma once\n\n{records}{refusals}")
}

fn function(call: &Call, bindings: &Bindings) -> String {
    let (import, mut body, mut passed) = (bindings.import(call), String::new(), Vec::new());
    for (Field { name, ty, .. }, c_type) in call.params.iter().zip(&import.params) {
        let (name, wire) = (snake(name), format!("wire_{}_value", snake(name)));
        let (sent, pass) = match ty {
            _ if is_scalar(ty) => {
                passed.push(if matches!(ty, Ty::Named(_)) {
                    format!("(uint8_t){name}")
                } else {
                    name
                });
                continue;
            }
            Ty::Option(inner) => (send_if(&wire, &name, inner), format!("{name} ? &{wire} : NULL")),
            _ if is_by_pointer(ty) => (send(&wire, &format!("(*{name})"), ty), format!("&{wire}")),
            _ => (send(&wire, &name, ty), format!("&{wire}")),
        };
        body += &match sent.starts_with(&format!("{wire} = ")) {
            true => format!("{} {sent}", pointee(c_type)),
            false => format!("{} {wire} = {{}}; {sent}", pointee(c_type)),
        };
        passed.push(pass);
    }
    let found_type = import.params.get(passed.len()).filter(|_| call.answer.is_some());
    if let Some(c_type) = found_type {
        body += &format!("{} found = {{}};", pointee(c_type));
        passed.push("&found".into());
    }
    passed.extend(call.is_refusable.then(|| "&error".into()));
    let (called, interface) =
        (format!("{}({})", import.name, passed.join(", ")), snake(&call.interface));
    body += &match (&call.answer, call.is_refusable) {
        (answer, true) => {
            let emptied = answer.iter().filter(|ty| ty.is_option()).map(|_| "*answer = NULL;");
            let received = answer.iter().map(|ty| receive("*answer", "*count", "found", ty));
            format!(
                "bardo_gamemode_{interface}_error_t error; bool is_done = {called}; {}
                return is_done ? BARDO_OK : {interface}_refusal(&error);",
                emptied.map(String::from).chain(received).collect::<String>()
            )
        }
        (None, false) => format!("{called};"),
        (Some(ty), false) if found_type.is_none() => {
            format!(
                "return {}{called};",
                if matches!(ty, Ty::Named(_)) { format!("({})", spell(ty)) } else { String::new() }
            )
        }
        (Some(ty @ Ty::Option(inner)), false) => {
            format!(
                "{} answer = NULL; {} return answer;",
                spell(ty),
                receive_if(&called, "answer", "found", inner)
            )
        }
        (Some(ty), false) => format!(
            "{called}; {} answer = {{}}; {} return answer;",
            spell(ty),
            receive("answer", "*count", "found", ty)
        ),
    };
    format!("{} {{ {body} }}\n", prototype(call))
}

fn calls(api: &Api, bindings: &Bindings) -> String {
    let codes =
        lines(&api.refusals, |it| format!("case BARDO_{}: return {:?};", shout(&it.name), it.name));
    format!(
        "#include \"../bardo_internal.h\"

        const char *bardo_refusal_code(bardo_refusal refusal) {{
            switch (refusal) {{ case BARDO_OK: return \"ok\"; {codes} default: return \"other\"; }}
        }}

        {}",
        lines(api.public_calls().filter(|it| !it.is_by_hand(Side::C)), |it| function(it, bindings))
    )
}

fn export(handler: &Handler, bindings: &Bindings) -> String {
    let (export, field) =
        (bindings.export(handler), format!("bardo_gamemode.{}", snake(&handler.name)));
    let names = handler
        .params
        .iter()
        .map(|it| format!("wire_{}_value", snake(&it.name)))
        .chain(["wire_answer".into()]);
    let declared =
        list(export.params.iter().zip(names), |(c_type, name)| format!("{c_type} {name}"));
    let (mut body, mut passed) = (String::new(), Vec::new());
    for Field { name, ty, .. } in &handler.params {
        let (name, wire) = (snake(name), format!("wire_{}_value", snake(name)));
        let (count, value) = (
            format!("{name}_count"),
            if is_scalar(ty) { wire.clone() } else { format!("(*{wire})") },
        );
        body += &match ty {
            Ty::Option(inner) => {
                format!("{} {name} = NULL; {}", spell(ty), receive_if(&wire, &name, &value, inner))
            }
            Ty::List(_) => format!(
                "{} {name} = NULL; size_t {count} = 0; {}",
                spell(ty),
                receive(&name, &count, &value, ty)
            ),
            _ => format!("{} {}", spell(ty), receive(&name, "", &value, ty)),
        };
        passed.push(if is_by_pointer(ty) { format!("&{name}") } else { name });
        passed.extend(matches!(ty, Ty::List(_)).then_some(count));
    }
    let passed = passed.join(", ");
    let (before, called, after) = match &handler.answer {
        None => (String::new(), format!("{field}({passed});"), ""),
        Some(Ty::Option(inner)) => (
            "bool is_given = false;".into(),
            format!(
                "{} answer = {{}}; is_given = {field}({passed}, &answer); if (is_given) {{ {} {} }}",
                spell(inner),
                send("*wire_answer", "answer", inner),
                keep("(*wire_answer)", inner)
            ),
            "return is_given;",
        ),
        Some(_) => (
            format!("{} answer = 0;", export.returns),
            format!("answer = {field}({passed});"),
            "return answer;",
        ),
    };
    let begin = if handler.name == "start" { "bardo_begin();" } else { "" };
    format!(
        "{} {}({declared}) {{ {begin} {before} if ({field}) {{ {body} {called} }} bardo_end_call(); {after} }}\n",
        export.returns, export.name
    )
}

fn handlers(api: &Api, bindings: &Bindings) -> String {
    let later = lines(api.handlers.iter().filter(|it| it.level > 0), |it| {
        format!(
            "bardo_declare({:?}, {}, bardo_gamemode.{} != NULL);",
            it.name,
            it.level,
            snake(&it.name)
        )
    });
    format!(
        "#include \"../bardo_internal.h\"

        void bardo_declare_handlers(void) {{ {later} }}

        {}",
        lines(api.handlers.iter().filter(|it| !it.is_by_hand(Side::C)), |it| export(it, bindings))
    )
}
