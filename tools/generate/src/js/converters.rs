//! An author's values on their way to the bindings, and back.

use super::{
    flat,
    spelling::{import_types, words},
};
use crate::{
    model::{Api, Field, Named, Shape, Ty},
    spec::Side,
    words::{a, camel, lines, list, pascal},
};

/// The function that takes a named type `to` the bindings, or `from` them.
fn converter(way: &str, named: &Named, here: &str) -> String {
    let home = if named.is_by_hand(Side::Js) { "wire." } else { here };
    format!("{home}{way}{}", pascal(&named.name))
}

pub fn send(value: &str, ty: &Ty, what: &str, here: &str) -> String {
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

pub fn send_field(holder: &str, field: &Field, here: &str) -> String {
    let (name, ty) = (camel(&field.name), &field.ty);
    let default = match ty {
        _ if !field.has_default => String::new(),
        Ty::Text | Ty::Named(_) => format!(" ?? {:?}", ty.first_case().unwrap_or_default()),
        _ => " ?? 0".into(),
    };
    send(&format!("{holder}{name}{default}"), ty, &name, here)
}

pub fn receive(value: &str, ty: &Ty, here: &str) -> String {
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
pub fn field_check(name: &str, fields: &[Field]) -> String {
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

pub fn converters(api: &Api) -> String {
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
        if flat::arrives_whole(api, named) && needs_converting(named) {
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
