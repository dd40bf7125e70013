//! The Go SDK's types and refusals, and its files.

use anyhow::Result;

use crate::{
    go_functions::Functions,
    go_values::{Codecs, Value, title},
    model::{Api, Case, Named, Shape},
    output::Output,
    words::{camel, lines, list, snake, wrap},
};

pub fn write(api: &Api, output: &mut Output) -> Result<()> {
    let mut functions = Functions::new(api);
    let (calls, handlers) = (functions.calls(), functions.handlers());
    let Functions { mut codecs, wasm, stubs, .. } = functions;
    let types = lines(&api.types, |named| definition(api, named, &mut codecs));
    for (name, constraint, code) in [
        ("types", "", types + &refusals(api) + &handlers),
        ("calls", "", calls),
        ("codecs", "", codecs.code()),
        ("wasm", "", wasm),
        ("other", "//go:build !wasm\n\n", stubs),
    ] {
        let is_used = |(_, word): &(&str, &str)| code.contains(word);
        let imports =
            [("math", "math.Float64"), ("time", "time.Duration")].into_iter().filter(is_used);
        let imports = lines(imports, |(package, _)| format!("{package:?}"));
        let imports = if imports.is_empty() { imports } else { format!("import (\n{imports})\n") };
        let text = format!("{constraint}package bardo\n\n{imports}\n{code}");
        output.file(&format!("guest-sdk/go/generated_{name}.go"), text);
    }
    Ok(())
}

fn docs(api: &Api, indent: usize, text: &str) -> String {
    wrap("// ", indent, &api.say(text, title))
}

fn definition(api: &Api, named: &Named, codecs: &mut Codecs) -> String {
    let (name, about) = (title(&named.name), docs(api, 0, &named.docs));
    match &named.shape {
        Shape::Record(fields) => {
            let fields = lines(fields, |field| {
                let value = Value::of_field(field);
                let own = value.name(&field.name);
                format!("{}{} {} `json:{:?}`", docs(api, 4, &field.docs), title(own), value.spell(), snake(own))
            });
            format!("{about}type {name} struct {{\n{fields}}}\n")
        }
        Shape::Enum(cases) => format!(
            "{about}type {name} uint8\n\n{}
            var {names} = caseNames{{{}}}

            func (v {name}) String() string {{ return {names}.of(uint8(v)) }}

            // MarshalText has JSON hold the name, as in the other languages.
            func (v {name}) MarshalText() ([]byte, error) {{ return []byte(v.String()), nil }}

            // UnmarshalText reads a name.
            func (v *{name}) UnmarshalText(text []byte) error {{ return {names}.read(text, (*uint8)(v)) }}\n",
            constants(api, &name, &name, cases),
            list(cases, |case| format!("{:?}", case.name)),
            names = format_args!("{}Names", camel(&named.name)),
        ),
        Shape::Variant(cases) => variant(api, named, cases, codecs),
    }
}

/// The cases that hold nothing.
fn constants(api: &Api, prefix: &str, ty: &str, cases: &[Case]) -> String {
    let bare = cases.iter().enumerate().filter(|(_, case)| case.ty.is_none());
    let all = lines(bare, |(index, case)| {
        format!("{}{prefix}{} {ty} = {index}", docs(api, 4, &case.docs), title(&case.name))
    });
    format!("const (\n{all})\n")
}

/// An interface, with a type for each case that holds something and a constant for each other.
fn variant(api: &Api, named: &Named, cases: &[Case], codecs: &mut Codecs) -> String {
    let (name, bare) = (title(&named.name), format!("{}Case", camel(&named.name)));
    let choices = list(cases, |case| format!("[{name}{}]", title(&case.name)));
    let nil = if cases[0].ty.is_none() { " Nil means the first." } else { "" };
    let about = docs(api, 0, &format!("{} One of {choices}.{nil}", named.docs));
    let mut text = format!("{about}type {name} interface {{\nas{name}(*cursor) uint8\n}}\n\n");
    if cases.iter().any(|case| case.ty.is_none()) {
        text += &format!(
            "type {bare} uint8\n\n{}\nfunc (v {bare}) as{name}(*cursor) uint8 {{ return uint8(v) }}\n\n",
            constants(api, &name, &bare, cases)
        );
    }
    for (index, case) in cases.iter().enumerate() {
        let Some(value) = case.ty.as_ref().map(|ty| Value::of("", ty)) else { continue };
        let (own, held) = (format!("{name}{}", title(&case.name)), value.spell());
        text += &format!(
            "{}type {own} {held}\n\nfunc (v {own}) as{name}(c *cursor) uint8 {{\nc.{}({held}(v))\nreturn {index}\n}}\n\n",
            docs(api, 0, &case.docs),
            codecs.put(&value)
        );
    }
    text
}

fn refusals(api: &Api) -> String {
    let all = lines(&api.refusals, |it| {
        format!("{}Err{} Refusal = {:?}", docs(api, 4, &it.docs), title(&it.name), it.name)
    });
    let by_interface = lines(api.refusing(), |interface| {
        let cases = lines(&interface.refusals, |name| format!("Err{},", title(name)));
        format!("var {}Refusals = []Refusal{{\n{cases}}}\n", camel(&interface.name))
    });
    format!("// Why the host may turn a call down.\nconst (\n{all})\n\n{by_interface}")
}
