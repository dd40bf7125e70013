//! The API as the writers see it: the WIT and api.toml in one. Names are in WIT's case.

use std::rc::Rc;

use crate::spec::{CallSpec, HandlerSpec, Side, TypeSpec};

pub struct Api {
    /// The package's, such as `1.1.0`.
    pub version: String,
    pub world: String,
    pub interpreter: String,
    pub refusals: Vec<Refusal>,
    /// The imported ones.
    pub interfaces: Vec<Interface>,
    /// Each after those that it holds.
    pub types: Vec<Rc<Named>>,
    pub calls: Vec<Call>,
    /// By level.
    pub handlers: Vec<Handler>,
}

pub struct Refusal {
    pub name: String,
    pub docs: String,
    pub level: u64,
}

pub struct Interface {
    pub name: String,
    pub docs: String,
    pub level: u64,
    /// The cases of its `error`, without the last, `other`.
    pub refusals: Vec<String>,
}

#[derive(Clone)]
pub enum Ty {
    Bool,
    U8,
    U32,
    U64,
    F64,
    Text,
    /// Text that is JSON.
    Json,
    PlayerId,
    Option(Rc<Ty>),
    List(Rc<Ty>),
    Named(Rc<Named>),
}

pub struct Named {
    pub name: String,
    pub docs: String,
    pub level: u64,
    pub interface: String,
    /// Whether a guest exports that interface.
    pub is_exported: bool,
    /// Empty for the top.
    pub module: String,
    pub shape: Shape,
    pub spec: TypeSpec,
}

pub enum Shape {
    Record(Vec<Field>),
    Enum(Vec<Case>),
    Variant(Vec<Case>),
}

/// A record's field, or an argument.
pub struct Field {
    pub name: String,
    pub docs: String,
    pub ty: Ty,
    /// A script may leave it out, though it is no option.
    pub has_default: bool,
}

pub struct Case {
    pub name: String,
    pub docs: String,
    pub ty: Option<Ty>,
}

/// A function that the host provides.
pub struct Call {
    pub name: String,
    pub docs: String,
    pub level: u64,
    pub interface: String,
    /// Empty for the top.
    pub module: String,
    pub params: Vec<Field>,
    pub answer: Option<Ty>,
    pub is_refusable: bool,
    pub spec: CallSpec,
}

/// A function that a guest exports.
pub struct Handler {
    pub name: String,
    pub docs: String,
    pub level: u64,
    pub interface: String,
    pub params: Vec<Field>,
    pub answer: Option<Ty>,
    pub spec: HandlerSpec,
}

impl Ty {
    /// Whether it, or anything that it holds, passes the test.
    pub fn holds(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Option(inner) | Self::List(inner) => inner.holds(test),
                Self::Named(named) => named.parts().iter().any(|part| part.holds(test)),
                _ => false,
            }
    }

    /// Whether its size varies.
    pub fn is_on_heap(&self) -> bool {
        self.holds(&|ty| matches!(ty, Self::Text | Self::Json | Self::List(_)))
    }

    /// Whether a guest may have much to read in it.
    pub fn can_be_large(&self) -> bool {
        self.holds(&|ty| matches!(ty, Self::Json | Self::List(_)))
    }

    pub fn is(&self, name: &str) -> bool {
        matches!(self, Self::Named(named) if named.name == name)
    }

    pub fn is_option(&self) -> bool {
        matches!(self, Self::Option(_))
    }

    /// The case that stands for an enum or a variant that is left out.
    pub fn first_case(&self) -> Option<&str> {
        let Self::Named(named) = self else { return None };
        named.cases().first().map(|case| case.name.as_str())
    }
}

impl Named {
    pub fn fields(&self) -> &[Field] {
        if let Shape::Record(fields) = &self.shape { fields } else { &[] }
    }

    pub fn cases(&self) -> &[Case] {
        if let Shape::Enum(cases) | Shape::Variant(cases) = &self.shape { cases } else { &[] }
    }

    pub fn is_enum(&self) -> bool {
        matches!(self.shape, Shape::Enum(_))
    }

    fn parts(&self) -> Vec<&Ty> {
        let cases = self.cases().iter().filter_map(|case| case.ty.as_ref());
        self.fields().iter().map(|field| &field.ty).chain(cases).collect()
    }

    pub fn is_by_hand(&self, side: Side) -> bool {
        self.spec.by_hand.contains(&side)
            || (matches!(self.shape, Shape::Variant(_)) && side != Side::Rust)
    }
}

impl Field {
    pub fn may_be_left_out(&self) -> bool {
        self.has_default || self.ty.is_option()
    }
}

impl Call {
    pub fn is_by_hand(&self, side: Side) -> bool {
        self.spec.by_hand.contains(&side)
    }

    /// The arguments after the life, if it is a method.
    pub fn arguments(&self) -> &[Field] {
        &self.params[usize::from(self.spec.method)..]
    }

    /// Unique within an SDK, as in `storage-get` and `set-team`.
    pub fn flat_name(&self) -> String {
        match self.spec.method || self.module.is_empty() {
            true => self.name.clone(),
            false => format!("{}-{}", self.module, self.name),
        }
    }
}

impl Handler {
    pub fn is_by_hand(&self, side: Side) -> bool {
        self.spec.by_hand.contains(&side)
    }
}

impl Api {
    /// Those that gamemodes make.
    pub fn public_calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(|call| !call.spec.internal)
    }

    /// The functions of an SDK's module, which are no methods.
    pub fn functions_of<'a>(&'a self, module: &'a str) -> impl Iterator<Item = &'a Call> {
        self.public_calls().filter(move |call| !call.spec.method && call.module == module)
    }

    /// The SDKs' modules, each with what its first interface says of itself.
    pub fn modules(&self) -> Vec<(&str, &str)> {
        let mut modules: Vec<(&str, &str)> = Vec::new();
        for call in self.public_calls().filter(|call| !call.module.is_empty()) {
            if modules.iter().all(|(module, _)| *module != call.module) {
                let interface = self.interfaces.iter().find(|it| it.name == call.interface);
                modules.push((&call.module, interface.map_or("", |it| &it.docs)));
            }
        }
        modules
    }

    /// The exported interfaces, with their handlers.
    pub fn exports(&self) -> impl Iterator<Item = (&str, &[Handler])> {
        let groups = self.handlers.chunk_by(|a, b| a.interface == b.interface);
        groups.map(|handlers| (handlers[0].interface.as_str(), handlers))
    }

    /// The interfaces that have an `error`.
    pub fn refusing(&self) -> impl Iterator<Item = &Interface> {
        self.interfaces.iter().filter(|interface| !interface.refusals.is_empty())
    }

    /// Whether guests pass this type to the host.
    pub fn is_sent(&self, named: &Named) -> bool {
        let params = self.public_calls().flat_map(|call| &call.params).map(|param| &param.ty);
        let answers = self.handlers.iter().filter_map(|handler| handler.answer.as_ref());
        params.chain(answers).any(|ty| ty.holds(&|ty| ty.is(&named.name)))
    }

    /// Whether the host passes this type to guests.
    pub fn is_received(&self, named: &Named) -> bool {
        let params =
            self.handlers.iter().flat_map(|handler| &handler.params).map(|param| &param.ty);
        let answers = self.public_calls().filter_map(|call| call.answer.as_ref());
        params.chain(answers).any(|ty| ty.holds(&|ty| ty.is(&named.name)))
    }
}
