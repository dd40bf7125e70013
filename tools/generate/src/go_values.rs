//! How Go spells each type, and the code that moves one across the canonical ABI. The cursor that it
//! uses is in guest-sdk/go/cursor.go.

use std::{collections::BTreeMap, fmt, rc::Rc};

use crate::{
    model::{Field, Named, Shape, Ty},
    words::{lines, pascal},
};

/// A number as core WebAssembly has it.
#[derive(Clone, Copy, PartialEq)]
pub enum Core {
    I32,
    I64,
    F64,
}

#[derive(Clone, Default)]
pub struct Layout {
    pub size: u32,
    align: u32,
    pub flat: Vec<Core>,
}

impl Layout {
    fn number(size: u32, core: Core) -> Self {
        Self { size, align: size, flat: vec![core] }
    }

    pub fn list() -> Self {
        Self { size: 8, align: 4, flat: vec![Core::I32; 2] }
    }

    pub fn record(fields: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self { align: 1, ..Self::default() };
        for field in fields {
            all.size = all.size.next_multiple_of(field.align) + field.size;
            all.align = all.align.max(field.align);
            all.flat.extend(field.flat);
        }
        Self { size: all.size.next_multiple_of(all.align), ..all }
    }

    pub fn variant(payloads: impl IntoIterator<Item = Self>) -> Self {
        let mut widest = Self { align: 1, ..Self::default() };
        for payload in payloads {
            widest.size = widest.size.max(payload.size);
            widest.align = widest.align.max(payload.align);
            for (at, core) in payload.flat.into_iter().enumerate() {
                match widest.flat.get_mut(at) {
                    Some(shared) if *shared != core => *shared = Core::I64,
                    Some(_) => {}
                    None => widest.flat.push(core),
                }
            }
        }
        Self::record([Self::number(1, Core::I32), widest])
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "layout{{{}, {}, {}}}", self.size, self.align, self.flat.len())
    }
}

/// A type as Go has it. A `u32` whose name ends in `-ms` is a `time.Duration`.
#[derive(Clone)]
pub enum Value {
    /// The cursor has its own methods for it, with this `codec` in their names.
    Plain {
        spelled: &'static str,
        codec: &'static str,
        layout: Layout,
    },
    Option(Rc<Value>),
    List(Rc<Value>),
    Named(Rc<Named>),
}

/// An exported name.
pub fn title(name: &str) -> String {
    name.split('-').map(|word| if word == "id" { "ID".into() } else { pascal(word) }).collect()
}

impl Value {
    pub fn of(name: &str, ty: &Ty) -> Self {
        let plain = |spelled, codec, layout| Self::Plain { spelled, codec, layout };
        match ty {
            Ty::Bool => plain("bool", "Bool", Layout::number(1, Core::I32)),
            Ty::U8 => plain("uint8", "U8", Layout::number(1, Core::I32)),
            Ty::U32 if name.ends_with("-ms") => {
                plain("time.Duration", "Duration", Layout::number(4, Core::I32))
            }
            Ty::U32 => plain("uint32", "U32", Layout::number(4, Core::I32)),
            Ty::U64 => plain("uint64", "U64", Layout::number(8, Core::I64)),
            Ty::F64 => plain("float64", "F64", Layout::number(8, Core::F64)),
            Ty::PlayerId => plain("PlayerID", "PlayerID", Layout::number(8, Core::I64)),
            Ty::Text => plain("string", "String", Layout::list()),
            Ty::Json => plain("JSON", "JSON", Layout::list()),
            Ty::Option(inner) => Self::Option(Self::of(name, inner).into()),
            Ty::List(inner) => Self::List(Self::of(name, inner).into()),
            Ty::Named(named) => Self::Named(named.clone()),
        }
    }

    pub fn of_field(field: &Field) -> Self {
        Self::of(&field.name, &field.ty)
    }

    /// The name of what has this type, without a unit that the type carries.
    pub fn name<'a>(&self, name: &'a str) -> &'a str {
        name.strip_suffix("-ms").filter(|_| self.spell().ends_with("Duration")).unwrap_or(name)
    }

    pub fn spell(&self) -> String {
        match self {
            Self::Plain { spelled, .. } => (*spelled).into(),
            Self::Option(inner) if inner.is_text() => inner.spell(),
            Self::Option(inner) => format!("*{}", inner.spell()),
            Self::List(inner) => format!("[]{}", inner.spell()),
            Self::Named(named) => title(&named.name),
        }
    }

    /// Optional text is empty for none, and any other option is a pointer.
    pub fn is_text(&self) -> bool {
        matches!(self, Self::Plain { codec: "String" | "JSON", .. })
    }

    pub fn layout(&self) -> Layout {
        match self {
            Self::Plain { layout, .. } => layout.clone(),
            Self::Option(inner) => Layout::variant([inner.layout()]),
            Self::List(_) => Layout::list(),
            Self::Named(named) => match &named.shape {
                Shape::Record(fields) => {
                    Layout::record(fields.iter().map(|it| Self::of_field(it).layout()))
                }
                Shape::Enum(cases) | Shape::Variant(cases) => Layout::variant(
                    cases.iter().filter_map(|it| Some(Self::of("", it.ty.as_ref()?).layout())),
                ),
            },
        }
    }

    fn codec(&self) -> String {
        match self {
            Self::Plain { codec, .. } => (*codec).into(),
            Self::Option(inner) => format!("Optional{}", inner.codec()),
            Self::List(inner) => format!("ListOf{}", inner.codec()),
            Self::Named(named) => title(&named.name),
        }
    }
}

/// The cursor's methods that have been asked for, by name.
#[derive(Default)]
pub struct Codecs(BTreeMap<String, String>);

impl Codecs {
    pub fn code(self) -> String {
        lines(self.0.into_values(), |method| method + "\n")
    }

    /// The name of the method that reads one.
    pub fn get(&mut self, value: &Value) -> String {
        let (method, spelled, layout) =
            (format!("get{}", value.codec()), value.spell(), value.layout());
        let body = match value {
            Value::Plain { .. } => return method,
            Value::Option(inner) => {
                let read = format!("c.{}()", self.get(inner));
                let read = if inner.is_text() { read } else { format!("new({read})") };
                within_variant(&layout, &format!("if *which == 1 {{\nv = {read}\n}}"))
            }
            Value::List(inner) => format!(
                "items, length := c.getList()\nv = make({spelled}, length)\nfor i := range v {{\nv[i] = items.{}()\n}}",
                self.get(inner)
            ),
            Value::Named(named) => match &named.shape {
                Shape::Record(fields) => within_record(&layout, fields, |name, it| {
                    format!("v.{name} = c.{}()", self.get(it))
                }),
                Shape::Enum(_) => format!("v = {spelled}(c.getU8())"),
                Shape::Variant(cases) => {
                    let arms = lines(cases.iter().enumerate(), |(index, case)| {
                        let read = case
                            .ty
                            .as_ref()
                            .map(|ty| format!("(c.{}())", self.get(&Value::of("", ty))));
                        format!(
                            "case {index}:\nv = {spelled}{}{}",
                            title(&case.name),
                            read.unwrap_or_default()
                        )
                    });
                    within_variant(&layout, &format!("switch *which {{\n{arms}}}"))
                }
            },
        };
        self.0.insert(
            method.clone(),
            format!("func (c *cursor) {method}() (v {spelled}) {{\n{body}\nreturn v\n}}"),
        );
        method
    }

    /// The name of the method that writes one.
    pub fn put(&mut self, value: &Value) -> String {
        let (method, spelled, layout) =
            (format!("put{}", value.codec()), value.spell(), value.layout());
        let body = match value {
            Value::Plain { .. } => return method,
            Value::Option(inner) => {
                let (none, some) = if inner.is_text() { ("\"\"", "v") } else { ("nil", "*v") };
                within_variant(
                    &layout,
                    &format!("if v != {none} {{\n*which = 1\nc.{}({some})\n}}", self.put(inner)),
                )
            }
            Value::List(inner) => format!(
                "items := c.putList(len(v), {})\nfor _, item := range v {{\nitems.{}(item)\n}}",
                inner.layout().size,
                self.put(inner)
            ),
            Value::Named(named) => match &named.shape {
                Shape::Record(fields) => within_record(&layout, fields, |name, it| {
                    format!("c.{}(v.{name})", self.put(it))
                }),
                Shape::Enum(cases) => format!("c.putCase(uint8(v), {}, {spelled:?})", cases.len()),
                // Each case writes itself, and memory starts as the first.
                Shape::Variant(cases) => {
                    let write = format!("*which = v.as{spelled}(c)");
                    let write = match cases[0].ty {
                        None => format!("if v != nil {{\n{write}\n}}"),
                        Some(_) => format!(
                            "if v == nil {{\npanic(\"a {spelled} cannot be nil\")\n}}\n{write}"
                        ),
                    };
                    within_variant(&layout, &write)
                }
            },
        };
        self.0.insert(
            method.clone(),
            format!("func (c *cursor) {method}(v {spelled}) {{\n{body}\n}}"),
        );
        method
    }
}

fn within_variant(layout: &Layout, body: &str) -> String {
    format!("which, end := c.variant({layout})\n{body}\nc.at = end")
}

fn within_record(
    layout: &Layout,
    fields: &[Field],
    mut each: impl FnMut(&str, &Value) -> String,
) -> String {
    let body = lines(fields, |field| {
        let value = Value::of_field(field);
        each(&title(value.name(&field.name)), &value)
    });
    format!("c.align({0})\n{body}c.align({0})", layout.align)
}
