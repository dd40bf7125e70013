//! Makes the model from wit/.

use std::{collections::BTreeMap, fs, mem, rc::Rc};

use anyhow::{Context, Result, bail, ensure};
use wit_bindgen_core::wit_parser::{
    self as wit, InterfaceId, Resolve, Stability, Type, TypeDefKind, TypeId, TypeOwner, WorldItem,
};

use crate::{
    model::{Api, Call, Case, Field, Handler, Interface, Named, Refusal, Shape, Ty},
    spec::Spec,
};

pub fn world(name: &str) -> Result<(Resolve, wit::WorldId)> {
    let mut resolve = Resolve::default();
    let (package, _) = resolve.push_dir("wit")?;
    let world = resolve.select_world(&[package], Some(name))?;
    Ok((resolve, world))
}

struct Reader<'a> {
    resolve: &'a Resolve,
    /// Entries are taken out as they are used, so what is left names nothing.
    spec: Spec,
    exported: Vec<InterfaceId>,
    types: Vec<Rc<Named>>,
    known: BTreeMap<TypeId, Rc<Named>>,
}

pub fn api() -> Result<Api> {
    let spec: Spec =
        toml::from_str(&fs::read_to_string("wit/api.toml")?).context("wit/api.toml")?;
    let (resolve, world) = world(&spec.interpreter)?;
    let world = &resolve.worlds[world];
    let interface = |item: &WorldItem| match item {
        WorldItem::Interface { id, .. } => Some(*id),
        _ => None,
    };
    let imported: Vec<_> = world.imports.values().filter_map(interface).collect();
    let exported: Vec<_> = world.exports.values().filter_map(interface).collect();
    let (types, known) = Default::default();
    let mut reader = Reader { resolve: &resolve, spec, exported: exported.clone(), types, known };

    let (mut calls, mut handlers) = (Vec::new(), Vec::new());
    for &id in &imported {
        for function in resolve.interfaces[id].functions.values() {
            calls.push(reader.call(id, function).with_context(|| function.name.clone())?);
        }
    }
    for &id in &exported {
        for function in resolve.interfaces[id].functions.values() {
            handlers.push(reader.handler(id, function).with_context(|| function.name.clone())?);
        }
    }
    // C initialises its handlers by position, so this order is a promise.
    // C's struct of handlers has this order, which C++ initialisers must follow.
    handlers.sort_by_key(|it| (it.level, it.name != "start", it.name != "player-death"));
    let mut interfaces: Vec<_> = imported.iter().map(|&id| reader.interface(id)).collect();
    interfaces.sort_by_key(|interface| interface.level);
    calls.sort_by_key(|call| interfaces.iter().position(|it| it.name == call.interface));

    let Reader { spec, types, .. } = reader;
    let unused = spec.calls.values().flat_map(BTreeMap::keys);
    if let Some(name) = unused.chain(spec.handlers.keys()).chain(spec.types.keys()).next() {
        bail!("wit/api.toml has `{name}`, which is not in the world `{}`", spec.interpreter);
    }
    let package = &resolve.packages[world.package.context("the world has no package")?];
    Ok(Api {
        version: package.name.version.as_ref().context("the package has no version")?.to_string(),
        refusals: refusals(spec.refusals, &interfaces)?,
        world: spec.world,
        interpreter: spec.interpreter,
        interfaces,
        types,
        calls,
        handlers,
    })
}

fn refusals(listed: Vec<(String, String)>, interfaces: &[Interface]) -> Result<Vec<Refusal>> {
    for name in interfaces.iter().flat_map(|interface| &interface.refusals) {
        ensure!(
            listed.iter().any(|it| it.0 == *name),
            "add `{name}` to `refusals` in wit/api.toml"
        );
    }
    let refusal = |(name, docs): (String, String)| {
        let first = interfaces.iter().find(|interface| interface.refusals.contains(&name));
        let level = first.with_context(|| format!("no interface refuses with `{name}`"))?.level;
        Ok(Refusal { name, docs, level })
    };
    listed.into_iter().map(refusal).collect()
}

fn level(stability: &Stability) -> u64 {
    if let Stability::Stable { since, .. } = stability { since.minor } else { 0 }
}

fn docs(docs: &wit::Docs) -> String {
    docs.contents.as_deref().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Reader<'_> {
    fn interface(&self, id: InterfaceId) -> Interface {
        let found = &self.resolve.interfaces[id];
        let mut refusals = match found.types.get("error").map(|&id| &self.resolve.types[id].kind) {
            Some(TypeDefKind::Variant(error)) => {
                error.cases.iter().map(|case| case.name.clone()).collect()
            }
            _ => Vec::new(),
        };
        refusals.pop();
        let name = found.name.clone().unwrap_or_default();
        Interface { name, docs: docs(&found.docs), level: level(&found.stability), refusals }
    }

    fn module(&self, interface: &str) -> String {
        self.spec.modules.get(interface).cloned().unwrap_or_default()
    }

    fn call(&mut self, id: InterfaceId, function: &wit::Function) -> Result<Call> {
        let (interface, name) = (self.interface(id), function.name.clone());
        let spec = self.spec.calls.get_mut(&interface.name).and_then(|calls| calls.remove(&name));
        let spec =
            spec.filter(|spec| spec.internal || !spec.fuel.is_empty()).with_context(|| {
                format!(
                    "add `{}.{name}`, with its `fuel`, to [calls] in wit/api.toml",
                    interface.name
                )
            })?;
        let (answer, is_refusable) = match function.result {
            Some(Type::Id(id)) => match &self.resolve.types[id].kind {
                TypeDefKind::Result(result) => (result.ok, true),
                _ => (function.result, false),
            },
            other => (other, false),
        };
        for refusal in &spec.refusals {
            ensure!(interface.refusals.contains(refusal), "its `error` has no `{refusal}`");
        }
        let params = self.params(function, &[], &spec.optional)?;
        let takes_player = |first: &Field| first.ty.is("life") || matches!(first.ty, Ty::PlayerId);
        ensure!(
            !(spec.method || spec.also.is_some()) || params.first().is_some_and(takes_player),
            "a method's first argument must be a life or a player-id"
        );
        Ok(Call {
            name,
            docs: docs(&function.docs),
            level: interface.level.max(level(&function.stability)),
            module: self.module(&interface.name),
            interface: interface.name,
            params,
            answer: answer.map(|ty| self.ty(ty, false)).transpose()?,
            is_refusable,
            spec,
        })
    }

    fn handler(&mut self, id: InterfaceId, function: &wit::Function) -> Result<Handler> {
        let interface = self.interface(id);
        let spec = self.spec.handlers.remove(&function.name).unwrap_or_default();
        Ok(Handler {
            name: function.name.clone(),
            docs: docs(&function.docs),
            level: interface.level,
            interface: interface.name,
            params: self.params(function, &spec.json, &[])?,
            answer: function.result.map(|ty| self.ty(ty, false)).transpose()?,
            spec,
        })
    }

    fn params(
        &mut self,
        function: &wit::Function,
        json: &[String],
        optional: &[String],
    ) -> Result<Vec<Field>> {
        let params = function.params.iter();
        params.map(|it| self.field(&it.name, String::new(), it.ty, json, optional)).collect()
    }

    fn field(
        &mut self,
        name: &String,
        docs: String,
        ty: Type,
        json: &[String],
        optional: &[String],
    ) -> Result<Field> {
        let ty = self.ty(ty, name == "data" || json.contains(name))?;
        Ok(Field { name: name.clone(), docs, ty, has_default: optional.contains(name) })
    }

    fn ty(&mut self, ty: Type, is_json: bool) -> Result<Ty> {
        let id = match ty {
            Type::Bool => return Ok(Ty::Bool),
            Type::U8 => return Ok(Ty::U8),
            Type::U32 => return Ok(Ty::U32),
            Type::U64 => return Ok(Ty::U64),
            Type::F64 => return Ok(Ty::F64),
            Type::String => return Ok(if is_json { Ty::Json } else { Ty::Text }),
            Type::Id(id) => id,
            other => bail!("the SDKs have no {other:?}; use bool, u32, u64, f64 or string"),
        };
        let found = &self.resolve.types[id];
        Ok(match found.kind {
            _ if found.name.as_deref() == Some("player-id") => Ty::PlayerId,
            TypeDefKind::Type(same) => self.ty(same, is_json)?,
            TypeDefKind::Option(inner) => Ty::Option(self.ty(inner, is_json)?.into()),
            TypeDefKind::List(inner) => Ty::List(self.ty(inner, false)?.into()),
            _ => Ty::Named(self.named(id)?),
        })
    }

    fn named(&mut self, id: TypeId) -> Result<Rc<Named>> {
        if let Some(named) = self.known.get(&id) {
            return Ok(named.clone());
        }
        let found = &self.resolve.types[id];
        let (Some(name), TypeOwner::Interface(owner)) = (found.name.clone(), found.owner) else {
            bail!("the SDKs have no {}; use a record", found.kind.as_str());
        };
        ensure!(self.types.iter().all(|other| other.name != name), "two types are named `{name}`");
        let mut spec = self.spec.types.remove(&name).unwrap_or_default();
        let optional = mem::take(&mut spec.optional);
        let case =
            |name: &String, of: &wit::Docs, ty| Case { name: name.clone(), docs: docs(of), ty };
        let shape = match &found.kind {
            TypeDefKind::Record(record) => Shape::Record(
                (record.fields.iter())
                    .map(|it| self.field(&it.name, docs(&it.docs), it.ty, &[], &optional))
                    .collect::<Result<_>>()?,
            ),
            TypeDefKind::Enum(names) => {
                Shape::Enum(names.cases.iter().map(|it| case(&it.name, &it.docs, None)).collect())
            }
            TypeDefKind::Variant(variant) => Shape::Variant(
                (variant.cases.iter())
                    .map(|it| {
                        let ty = it.ty.map(|ty| self.ty(ty, false)).transpose()?;
                        Ok(case(&it.name, &it.docs, ty))
                    })
                    .collect::<Result<_>>()?,
            ),
            other => bail!("the SDKs have no {}, which `{name}` is", other.as_str()),
        };
        let interface = self.interface(owner);
        let named = Rc::new(Named {
            name,
            docs: docs(&found.docs),
            level: interface.level.max(level(&found.stability)),
            is_exported: self.exported.contains(&owner),
            module: self.module(&interface.name),
            interface: interface.name,
            shape,
            spec,
        });
        self.types.push(named.clone());
        self.known.insert(id, named.clone());
        Ok(named)
    }
}
