//! The host's linker glue and its table of handlers.

use anyhow::Result;

use crate::{
    model::{Api, Call, Field, Handler, Named, Shape, Ty},
    output::Output,
    spec::Side,
    words::{lines, list, pascal, snake},
};

const FOLDER: &str = "host/bardo/src/sandbox/generated";

pub fn write(api: &Api, output: &mut Output) -> Result<()> {
    let exported =
        api.types.iter().filter(|named| named.is_exported).map(|it| snake(&it.interface));
    let mut exported: Vec<_> = exported.collect();
    exported.dedup();
    let (version, world, exported) = (&api.version, &api.interpreter, exported.join(", "));
    let text = format!(
        r#"pub(super) mod handlers;
        pub(super) mod imports;
        mod parts;

        /// The version of `bardo:gamemode` that this host implements.
        pub const WIT_VERSION: &str = "{version}";

        /// The contract's types. Functions are linked one by one, in order to charge fuel.
        pub(super) mod wit {{
            wasmtime::component::bindgen!({{ path: "wit", world: "{world}" }});
            pub use self::bardo::gamemode::*;
            pub use exports::bardo::gamemode::{{{exported}}};
        }}"#
    );
    output.file(&format!("{FOLDER}/mod.rs"), text);
    output.file(&format!("{FOLDER}/imports.rs"), imports(api));
    output.file(&format!("{FOLDER}/handlers.rs"), handlers(api));
    output.file(&format!("{FOLDER}/parts.rs"), parts(api));
    Ok(())
}

fn path(named: &Named) -> String {
    format!("wit::{}::{}", snake(&named.interface), pascal(&named.name))
}

fn spell(ty: &Ty) -> String {
    match ty {
        Ty::Bool => "bool".into(),
        Ty::U8 => "u8".into(),
        Ty::U32 => "u32".into(),
        Ty::U64 | Ty::PlayerId => "u64".into(),
        Ty::F64 => "f64".into(),
        Ty::Text | Ty::Json => "String".into(),
        Ty::Option(inner) => format!("Option<{}>", spell(inner)),
        Ty::List(inner) => format!("Vec<{}>", spell(inner)),
        Ty::Named(named) => path(named),
    }
}

fn tuple<T>(items: impl IntoIterator<Item = T>, mut each: impl FnMut(T) -> String) -> String {
    let items: Vec<_> = items.into_iter().map(&mut each).collect();
    format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
}

fn imports(api: &Api) -> String {
    let has_calls = |name: &str| api.calls.iter().any(|call| call.interface == name);
    let names: Vec<_> =
        api.interfaces.iter().map(|it| &it.name).filter(|it| has_calls(it)).collect();
    let arms = lines(&names, |name| format!("{name:?} => define_{}(instance),", snake(name)));
    let definitions = lines(&names, |name| {
        let calls = lines(api.calls.iter().filter(|call| call.interface == **name), define);
        format!(
            "fn define_{}(instance: &mut LinkerInstance<Host>) -> Result<()> {{ {calls} Ok(()) }}\n",
            snake(name)
        )
    });
    let errors = lines(api.refusing(), |interface| {
        let cases =
            lines(&interface.refusals, |case| format!("Code::{0} => Self::{0},", pascal(case)));
        format!(
            "impl From<Refusal> for wit::{}::Error {{
                fn from(refusal: Refusal) -> Self {{
                    match refusal.code {{ {cases} _ => Self::Other(refusal.to_string()) }}
                }}
            }}\n",
            snake(&interface.name)
        )
    });
    format!(
        "//! The host's side of each function: it is charged, then passed to the core.

        use wasmtime::{{Result, component::LinkerInstance}};

        use super::wit;
        use crate::sandbox::{{
            charges::{{Visit, cost::*, enter, online_count, pay_for, player_count, zone_count}},
            convert::ToWire,
            host::{{Cx, Host, require_level}},
            internal,
        }};
        use crate::{{Code, Refusal}};

        /// An interface that this version lacks gets nothing, and fails to link if it needs anything.
        pub(in crate::sandbox) fn define(interface: &str, instance: &mut LinkerInstance<Host>) -> Result<()> {{
            match interface {{ {arms} _ => Ok(()) }}
        }}

        {definitions}
        {errors}"
    )
}

/// What visits a value that is no `Parts` itself, since it may be JSON.
fn visit(value: &str, ty: &Ty) -> String {
    match ty {
        _ if !ty.is_on_heap() => String::new(),
        Ty::Json => format!("visit.json(Some(&{value}));"),
        Ty::Option(inner) if matches!(**inner, Ty::Json) => {
            format!("visit.json({value}.as_deref());")
        }
        _ => format!("visit.all(&{value});"),
    }
}

fn define(call: &Call) -> String {
    let Call { name, params, .. } = call;
    if call.spec.internal {
        return format!("instance.func_wrap({name:?}, internal::{})?;", snake(name));
    }
    let (names, types) = (tuple(params, |it| snake(&it.name)), tuple(params, |it| spell(&it.ty)));
    let gate = match call.level {
        0 => String::new(),
        level => format!("require_level(&cx, {level}, {name:?})?;"),
    };
    let visits = match lines(params, |it| visit(&snake(&it.name), &it.ty)) {
        visits if visits.is_empty() => "|_| {}".into(),
        visits => format!("|visit| {{ {visits} }}"),
    };
    let core = call.spec.core.clone().unwrap_or_else(|| snake(name));
    let acted = format!("enter(&mut cx, fuel, {visits})?.{core}({})", list(params, to_core));
    let error = format!("wit::{}::Error::from", snake(&call.interface));
    let body = match (&call.answer, call.is_refusable) {
        (None, false) => format!("{acted}; Ok(())"),
        (None, true) => format!("Ok(({acted}.map_err({error}),))"),
        (Some(ty), is_refusable) => {
            let (ty, is_paid) = (spell(ty), ty.is_on_heap());
            let (answer, paid) = match is_refusable {
                true => (
                    format!(
                        "let answer: Result<{ty}, _> = {acted}.map(|it| it.to_wire()).map_err({error});"
                    ),
                    "answer.iter().try_for_each(|answer| pay_for(&mut cx, answer))?;",
                ),
                false => (
                    format!("let answer: {ty} = {acted}.to_wire();"),
                    "pay_for(&mut cx, &answer)?;",
                ),
            };
            format!("{answer} {} Ok((answer,))", if is_paid { paid } else { "" })
        }
    };
    let fuel = &call.spec.fuel;
    format!(
        "instance.func_wrap({name:?}, |mut cx: Cx, arguments| {{
            let {names}: {types} = arguments;
            {gate} let fuel = {fuel}; {body}
        }})?;"
    )
}

fn to_core(param: &Field) -> String {
    let name = snake(&param.name);
    match &param.ty {
        Ty::Text | Ty::Json => format!("&{name}"),
        Ty::Named(_) => format!("{name}.into()"),
        Ty::Option(inner) => match **inner {
            Ty::Text | Ty::Json => format!("{name}.as_deref()"),
            Ty::Named(_) => format!("{name}.map(Into::into)"),
            _ => name,
        },
        Ty::List(inner) if matches!(**inner, Ty::Named(_)) => {
            format!("{name}.into_iter().map(Into::into).collect()")
        }
        _ => name,
    }
}

fn parts(api: &Api) -> String {
    let is_charged = |named: &&std::rc::Rc<Named>| {
        Ty::Named((*named).clone()).is_on_heap()
            && !["death", "join-choice"].contains(&&*named.name)
    };
    let small = api.types.iter().filter(|named| !Ty::Named((*named).clone()).is_on_heap());
    let small = lines(small, |named| format!("impl Parts for {} {{}}", path(named)));
    let large = lines(api.types.iter().filter(is_charged), |named| {
        let body = match &named.shape {
            Shape::Variant(cases) => {
                let arm = |case: &crate::model::Case| match &case.ty {
                    Some(ty) if ty.is_on_heap() => {
                        format!("Self::{}(it) => visit.all(it),", pascal(&case.name))
                    }
                    Some(_) => format!("Self::{}(_) => {{}}", pascal(&case.name)),
                    None => format!("Self::{} => {{}}", pascal(&case.name)),
                };
                format!("match self {{ {} }}", lines(cases, arm))
            }
            _ => lines(named.fields(), |it| visit(&format!("self.{}", snake(&it.name)), &it.ty)),
        };
        format!(
            "impl Parts for {} {{
                const IS_RECORD: bool = true;

                #[inline]
                fn visit<'a>(&'a self, visit: &mut impl Visit<'a>) {{ {body} }}
            }}\n",
            path(named)
        )
    });
    format!(
        "//! The parts of each value that cost fuel.

        use super::wit;
        use crate::sandbox::charges::{{Parts, Visit}};

        {large}
        {small}"
    )
}

fn event(handler: &Handler) -> String {
    handler.spec.event.clone().unwrap_or_else(|| pascal(&handler.name))
}

/// A handler borrows its text from the event.
fn borrowed(ty: &Ty) -> String {
    match ty {
        Ty::Text | Ty::Json => "Str".into(),
        Ty::Option(inner) => format!("Option<{}>", borrowed(inner)),
        _ if ty.is("death") => "Death<'static>".into(),
        _ => spell(ty),
    }
}

fn handlers(api: &Api) -> String {
    let all = &api.handlers;
    let signature = |it: &Handler| {
        format!("{}, {}", tuple(&it.params, |it| borrowed(&it.ty)), tuple(&it.answer, spell))
    };
    let homes =
        lines(all, |it| format!("Handler::{} => ({:?}, {}),", event(it), it.interface, it.level));
    let fields = lines(all, |it| format!("pub {}: Function<{}>,", snake(&it.name), signature(it)));
    let found = lines(all, |it| {
        format!("{}: find(exports, instance, store, Handler::{})?,", snake(&it.name), event(it))
    });
    let checks = lines(all, |it| {
        format!("Handler::{} => function.typecheck::<{}>(types),", event(it), signature(it))
    });
    let raised = lines(all, raise);
    format!(
        "//! The table of handlers: where each is exported, its type, and how an event becomes its arguments.

        use bardo_core::mods::{{Handler, JoinChoice, ModEvent}};
        use wasmtime::{{Result, Store, component::{{__internal::InstanceType, ComponentExportIndex, Instance, types::ComponentFunc}}}};

        use super::wit;
        use crate::sandbox::{{
            charges::{{Visit, earn_for_event}},
            convert::{{Answer, ToWire}},
            function::{{Death, Function, Str, find}},
            host::Host,
        }};

        /// The interface that exports it, and the level of the API that has it.
        pub(in crate::sandbox) fn home_of(handler: Handler) -> Option<(&'static str, u16)> {{
            Some(match handler {{ {homes} _ => return None }})
        }}

        pub(in crate::sandbox) fn check_signature(handler: Handler, function: &ComponentFunc, types: &InstanceType) -> Result<()> {{
            match handler {{ {checks} _ => Ok(()) }}
        }}

        #[derive(Default)]
        pub(in crate::sandbox) struct Functions {{ {fields} }}

        impl Functions {{
            pub fn of(instance: &Instance, exports: &[Option<ComponentExportIndex>], store: &mut Store<Host>) -> Result<Self> {{
                Ok(Self {{ {found} }})
            }}

            pub fn raise(&self, store: &mut Store<Host>, event: &ModEvent) -> Result<JoinChoice> {{
                match event {{ {raised} }}
            }}
        }}"
    )
}

fn raise(handler: &Handler) -> String {
    let (event, params) = (event(handler), &handler.params);
    if handler.is_by_hand(Side::Host) {
        return format!("ModEvent::{event} {{ .. }} => Ok(JoinChoice::Usual),");
    }
    let is_text = |ty: &Ty| matches!(ty, Ty::Text | Ty::Json);
    let bound = lines(params, |Field { name, ty, .. }| {
        let name = snake(name);
        match ty {
            _ if is_text(ty) => format!("let {name} = {name}.as_str();"),
            Ty::Option(inner) if is_text(inner) => {
                format!("let {name} = {name}.as_ref().map(|it| it.as_str());")
            }
            _ => format!("let {name}: {} = {name}.to_wire();", spell(ty)),
        }
    });
    let visits =
        lines(params.iter().filter(|it| it.ty.can_be_large()), |Field { name, ty, .. }| match ty {
            Ty::Json => format!("visit.json(Some({}));", snake(name)),
            Ty::Option(inner) if is_text(inner) => format!("visit.json({});", snake(name)),
            _ => visit(&snake(name), ty),
        });
    let earned = match visits.is_empty() {
        true => String::new(),
        false => {
            format!("earn_for_event(store, {}, |visit| {{ {visits} }})?;", handler.spec.own_data)
        }
    };
    let names = |it: &Field| snake(&it.name);
    format!(
        "ModEvent::{event} {{ {}, .. }} => {{
            let Some(function) = self.{} else {{ return Ok(JoinChoice::Usual) }};
            {bound} {earned}
            function.call(store, {}).map(Answer::into_choice)
        }}",
        list(params, names),
        snake(&handler.name),
        tuple(params, names)
    )
}
