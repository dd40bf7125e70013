//! The Lua engine's bindings, in C.

use anyhow::Result;

use crate::{
    c_bindings::{Bindings, address, is_scalar, keep, member, pointee, wire_type},
    model::{Api, Call, Field, Handler, Named, Ty},
    output::Output,
    spec::Side,
    words::{a, lines, list, shout, snake},
};

const FOLDER: &str = "guest-sdk/lua/engine/generated";

pub fn write(api: &Api, output: &mut Output) -> Result<()> {
    let bindings = Bindings::of(&api.interpreter, "interpreter")?;
    output.file(&format!("{FOLDER}/api.h"), header(api));
    let include = "#include \"../engine.h\"\n\n";
    output.file(&format!("{FOLDER}/types.c"), format!("{include}{}", types(api)));
    output.file(&format!("{FOLDER}/calls.c"), format!("{include}{}", calls(api, &bindings)));
    output.file(&format!("{FOLDER}/handlers.c"), format!("{include}{}", handlers(api, &bindings)));
    Ok(())
}

fn generated_types(api: &Api) -> impl Iterator<Item = &Named> {
    api.types.iter().filter(|named| !named.is_by_hand(Side::Lua)).map(|named| &**named)
}

fn reader(named: &Named) -> String {
    format!("{} to_{}(lua_State *L, int index)", wire_type(named), snake(&named.name))
}

fn pusher(named: &Named) -> String {
    let value = if named.is_enum() { "value" } else { "const *value" };
    format!("void push_{}(lua_State *L, {} {value})", snake(&named.name), wire_type(named))
}

fn header(api: &Api) -> String {
    let sent = lines(generated_types(api).filter(|it| api.is_sent(it)), |it| reader(it) + ";");
    let received =
        lines(generated_types(api).filter(|it| api.is_received(it)), |it| pusher(it) + ";");
    let refusals = lines(api.refusing(), |it| {
        format!("int refuse_{0}(lua_State *L, bardo_gamemode_{0}_error_t *error);", snake(&it.name))
    });
    let by_hand = lines(api.public_calls().filter(|it| it.is_by_hand(Side::Lua)), |it| {
        format!("int {}(lua_State *L);", function_name(it))
    });
    format!(
        "#pragma once

        #include <interpreter.h>
        #include <lua.h>

        enum {{ {}, HANDLER_COUNT }};

        {sent}{received}
        // Each returns `nil, \"code\"`.
        {refusals}
        // Written by hand.
        {by_hand}",
        list(&api.handlers, |it| format!("ON_{}", shout(&it.name)))
    )
}

/// Statements that set the lvalue `target` from the Lua value at `index`.
fn read(target: &str, index: &str, ty: &Ty, what: &str) -> String {
    let set = |value: String| format!("{target} = {value};");
    match ty {
        Ty::Bool => set(format!("to_boolean(L, {index}, {what:?})")),
        Ty::U8 | Ty::U32 => set(format!("to_u32(L, {index}, {what:?})")),
        Ty::U64 => set(format!("to_u64(L, {index}, {what:?})")),
        Ty::F64 => set(format!("to_number(L, {index}, {what:?})")),
        Ty::Text => set(format!("to_text(L, {index}, {what:?})")),
        Ty::Json => set(format!("push_json_text(L, {index})")),
        Ty::PlayerId => set(format!("to_player_id(L, {index})")),
        Ty::Named(named) => set(format!("to_{}(L, {index})", snake(&named.name))),
        Ty::Option(inner) => {
            let (is_some, value) = (member(target, "is_some"), member(target, "val"));
            format!(
                "{is_some} = !lua_isnil(L, {index}); if ({is_some}) {{ {} }}",
                read(&value, index, inner, what)
            )
        }
        Ty::List(inner) => {
            let (items, length) = (member(target, "ptr"), member(target, "len"));
            format!(
                "{items} = make_room_for_list(L, {index}, {what:?}, sizeof *{items}, &{length});
                for (size_t i = 0; i < {length}; i++) {{
                    int item = push_item(L, {index}, i);
                    {}
                }}",
                read(&format!("{items}[i]"), "item", inner, what)
            )
        }
    }
}

/// What is left out stays zero.
fn read_field(target: &str, index: &str, field: &Field) -> String {
    match read(target, index, &field.ty, &snake(&field.name)) {
        read if field.has_default => format!("if (!lua_isnil(L, {index})) {{ {read} }}"),
        read => read,
    }
}

/// Statements that push the lvalue.
fn push(value: &str, ty: &Ty) -> String {
    match ty {
        Ty::Bool => format!("lua_pushboolean(L, {value});"),
        Ty::U8 | Ty::U32 => format!("lua_pushinteger(L, {value});"),
        Ty::U64 | Ty::PlayerId => format!("push_u64(L, {value});"),
        Ty::F64 => format!("lua_pushnumber(L, {value});"),
        Ty::Text => format!("push_text(L, {});", address(value)),
        Ty::Json => format!("push_json_value(L, {});", address(value)),
        Ty::Named(named) if named.is_enum() => format!("push_{}(L, {value});", snake(&named.name)),
        Ty::Named(named) => format!("push_{}(L, {});", snake(&named.name), address(value)),
        Ty::Option(inner) => {
            push_if(&member(value, "is_some"), &push(&member(value, "val"), inner))
        }
        Ty::List(inner) => {
            let (items, length) = (member(value, "ptr"), member(value, "len"));
            format!(
                "push_list(L, {length});
                for (size_t i = 0; i < {length}; i++) {{ {} lua_rawseti(L, -2, (lua_Integer)i + 1); }}",
                push(&format!("{items}[i]"), inner)
            )
        }
    }
}

fn push_if(condition: &str, push: &str) -> String {
    format!("if ({condition}) {{ {push} }} else {{ lua_pushnil(L); }}")
}

fn quoted<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    list(names, |name| format!("{name:?}"))
}

fn unpack(what: &str, index: &str, fields: &[Field]) -> String {
    let names = list(fields, |it| format!("{:?}", snake(&it.name)));
    format!(
        "static Shape shape = SHAPE({what:?}, {names}); int fields = unpack_fields(L, {index}, &shape);"
    )
}

fn types(api: &Api) -> String {
    lines(generated_types(api), |named| {
        let (name, fields, what, mut code) =
            (snake(&named.name), named.fields(), a(&named.name), String::new());
        if named.is_enum() {
            code += &format!(
                "static const char *const {name}_words[] = {{{}, NULL}};\n\n",
                quoted(named.cases().iter().map(|it| &it.name))
            );
        }
        if api.is_sent(named) {
            let body = match named.is_enum() {
                true => format!("return to_word(L, index, {what:?}, {name}_words);"),
                false => {
                    let reads = lines(fields.iter().enumerate(), |(at, it)| {
                        read_field(
                            &format!("value.{}", snake(&it.name)),
                            &format!("fields + {at}"),
                            it,
                        )
                    });
                    format!(
                        "{} {} value = {{}}; {reads} return value;",
                        unpack(&what, "index", fields),
                        wire_type(named)
                    )
                }
            };
            code += &format!("{} {{ {body} }}\n\n", reader(named));
        }
        if api.is_received(named) {
            let body = match named.is_enum() {
                true => format!("lua_pushstring(L, {name}_words[value]);"),
                false => {
                    let set = |it: &Field| {
                        format!(
                            "{} lua_setfield(L, -2, {:?});",
                            push(&format!("value->{}", snake(&it.name)), &it.ty),
                            snake(&it.name)
                        )
                    };
                    format!("lua_createtable(L, 0, {}); {}", fields.len(), lines(fields, set))
                }
            };
            code += &format!("{} {{ {body} }}\n", pusher(named));
        }
        code
    })
}

fn function_name(call: &Call) -> String {
    format!("call_{}", snake(&call.flat_name()))
}

/// `c_type` is the bindings' name for it.
fn free(pointer: &str, c_type: &str, ty: &Ty) -> String {
    if ty.is_on_heap() {
        format!("{}_free({pointer});", c_type.trim_end_matches("_t"))
    } else {
        String::new()
    }
}

fn function(call: &Call, bindings: &Bindings) -> String {
    let (import, first) = (bindings.import(call), usize::from(call.spec.method));
    let count = if call.spec.named { first + 1 } else { call.params.len() };
    // What is read stays on the stack, where it must not pass for an argument that was left out.
    let mut body = if count > first { format!("lua_settop(L, {count});") } else { String::new() };
    let mut passed = Vec::new();
    for (at, (param, c_type)) in call.params.iter().zip(&import.params).enumerate() {
        if call.spec.named && at == first {
            if call.arguments().iter().all(Field::may_be_left_out) {
                body += &format!(
                    "if (lua_isnil(L, {count})) {{ lua_newtable(L); lua_replace(L, {count}); }}"
                );
            }
            body += &unpack(&a(&call.name), &count.to_string(), call.arguments());
        }
        let index = if call.spec.named && at >= first {
            format!("fields + {}", at - first)
        } else {
            (at + 1).to_string()
        };
        let (name, c_type) = (snake(&param.name), pointee(c_type));
        let (read, pass) = match &param.ty {
            Ty::PlayerId if at < first => (format!("{name} = to_life(L, 1).player;"), name.clone()),
            Ty::Option(inner) => (
                format!("if (!lua_isnil(L, {index})) {{ {} }}", read(&name, &index, inner, &name)),
                format!("lua_isnil(L, {index}) ? NULL : &{name}"),
            ),
            ty => (
                read_field(&name, &index, param),
                if is_scalar(ty) { name.clone() } else { format!("&{name}") },
            ),
        };
        body += &match read.starts_with(&format!("{name} = ")) {
            true => format!("{c_type} {read}"),
            false => format!("{c_type} {name} = {{}}; {read}"),
        };
        passed.push(pass);
    }
    let answer_type =
        import.params.get(passed.len()).filter(|_| call.answer.is_some()).map(|it| pointee(it));
    if let Some(c_type) = answer_type {
        body += &format!("{c_type} answer;");
        passed.push("&answer".into());
    }
    passed.extend(call.is_refusable.then(|| "&error".into()));
    let (called, interface) =
        (format!("{}({})", import.name, passed.join(", ")), snake(&call.interface));
    body += &match &call.answer {
        _ if call.is_refusable => format!(
            "bardo_gamemode_{interface}_error_t error; if (!{called}) return refuse_{interface}(L, &error);"
        ),
        Some(Ty::Option(_)) => format!("if (!{called}) {{ lua_pushnil(L); return 1; }}"),
        Some(_) if answer_type.is_none() => format!("{} answer = {called};", import.returns),
        _ => format!("{called};"),
    };
    body += &match &call.answer {
        None if call.is_refusable => "return ACCEPT(L);".into(),
        None => "return 0;".into(),
        Some(whole) => {
            let ty = match whole {
                Ty::Option(inner) if !call.is_refusable => inner,
                _ => whole,
            };
            let done = if call.spec.done { "if (!answer.is_some) return ACCEPT(L);" } else { "" };
            let pushed = match ty {
                Ty::Option(inner) if call.spec.done => push("answer.val", inner),
                _ => push("answer", ty),
            };
            format!(
                "{done} {pushed} {} return 1;",
                free("&answer", answer_type.unwrap_or_default(), ty)
            )
        }
    };
    format!("static int {}(lua_State *L) {{ {body} }}\n", function_name(call))
}

fn calls(api: &Api, bindings: &Bindings) -> String {
    let refusals = lines(api.refusing(), |it| {
        format!(
            "int refuse_{0}(lua_State *L, bardo_gamemode_{0}_error_t *error) {{
                static const char *const codes[] = {{{1}}};
                return push_refusal(L, codes, COUNT(codes), error->tag, &error->val.other);
            }}\n",
            snake(&it.name),
            quoted(&it.refusals)
        )
    });
    let functions = lines(api.public_calls().filter(|it| !it.is_by_hand(Side::Lua)), |it| {
        function(it, bindings)
    });
    let entries = lines(api.public_calls(), |call| {
        let entry = |module: &str, name: &str| {
            format!("{{{module:?}, {:?}, {}, {}}},", snake(name), function_name(call), call.level)
        };
        let also = call.spec.also.iter().map(|name| entry("life", name)).collect::<String>();
        entry(if call.spec.method { "life" } else { &call.module }, &call.name) + &also
    });
    format!(
        "{refusals}{functions}const Binding bindings[] = {{\n{entries}{{NULL, NULL, NULL, 0}},\n}};"
    )
}

fn export(handler: &Handler, bindings: &Bindings) -> String {
    let (export, params, case) =
        (bindings.export(handler), &handler.params, format!("ON_{}", shout(&handler.name)));
    let names = params.iter().map(|it| snake(&it.name)).chain(["answer".into()]);
    let declared =
        list(export.params.iter().zip(names), |(c_type, name)| format!("{c_type} {name}"));
    let pushes = lines(params.iter().enumerate(), |(at, Field { name, ty, .. })| {
        let (name, mut conditions) = (snake(name), Vec::new());
        let pushed = match ty {
            Ty::Option(inner) => {
                conditions.push(name.clone());
                push(&format!("(*{name})"), inner)
            }
            _ if is_scalar(ty) => push(&name, ty),
            _ => push(&format!("(*{name})"), ty),
        };
        conditions.extend(ty.can_be_large().then(|| format!("seen > {at}")));
        if conditions.is_empty() { pushed } else { push_if(&conditions.join(" && "), &pushed) }
    });
    let seen = if pushes.contains("seen >") { "int seen = visible_arguments(L);" } else { "" };
    let frees = lines(params.iter().zip(&export.params), |(Field { name, ty, .. }, c_type)| {
        match free(&snake(name), pointee(c_type), ty) {
            free if ty.is_option() && !free.is_empty() => format!("if ({}) {free}", snake(name)),
            free => free,
        }
    });
    let (count, results) = (params.len(), usize::from(handler.answer.is_some()));
    let mut code = String::new();
    let (mut before, mut after, mut end) = (String::new(), String::new(), "");
    if let (Some(ty), Some(c_type)) = (&handler.answer, export.params.get(count)) {
        let (reader, c_type) = (format!("read_{}_answer", snake(&handler.name)), pointee(c_type));
        let body = match ty {
            Ty::Option(inner) => {
                end = "return is_given;";
                after = format!(
                    "is_given = !lua_isnil(L, -1); if (is_given) {{ read_answer({case}, {reader}, answer); }} else {{ lua_pop(L, 1); }}"
                );
                before = "bool is_given = false;".into();
                read("(*answer)", "1", inner, "the answer") + &keep("(*answer)", inner)
            }
            _ => {
                after = format!("read_answer({case}, {reader}, answer);");
                before = format!("*answer = ({c_type}){{}};");
                read("(*answer)", "1", ty, "the answer") + &keep("(*answer)", ty)
            }
        };
        code = format!(
            "static int {reader}(lua_State *L) {{ {c_type} *answer = lua_touserdata(L, 2); {body} return 0; }}\n\n"
        );
    }
    format!(
        "{code}{} {}({declared}) {{
            lua_State *L = script; {before}
            if (push_handler({case})) {{ {seen} {pushes} call_handler({count}, {results}); {after} }}
            {frees} {end}
        }}\n",
        export.returns, export.name
    )
}

fn handlers(api: &Api, bindings: &Bindings) -> String {
    let all = &api.handlers;
    format!(
        "Shape handlers = SHAPE(\"a script\", {});
        const Level handler_levels[] = {{{}}};

        {}",
        list(all, |it| format!("{:?}", snake(&it.name))),
        list(all, |it| format!("{{{:?}, {}}}", it.name, it.level)),
        lines(all.iter().filter(|it| !it.is_by_hand(Side::Lua)), |it| export(it, bindings))
    )
}
