//! Runs untrusted components on wasmtime. Nothing outside this folder names a wasmtime type.

mod cache;
mod charges;
mod child;
mod convert;
mod engine;
mod exports;
mod fault;
mod fuel;
mod function;
mod generated;
mod host;
mod instance;
mod internal;
mod link;
mod memory;
mod output;
mod revision;
mod stop;
mod trace;
mod wasi;

use std::{
    collections::HashMap,
    ffi::OsString,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, Weak},
    time::Duration,
};

use cache::Cache;
use child::Compiler;
use engine::Data;
pub use generated::WIT_VERSION;
pub(crate) use instance::WasmProgram;
use link::Linked;
pub(crate) use revision::Revision;
#[cfg(feature = "hooks")]
pub use trace::Trace;
use wasmtime::component::Component;

use crate::{Api, Error, Gamemode, Package, mutex::lock, package::sha256_hex};

/// Compiles gamemodes. Make one and clone it: gamemodes with the same code share it.
#[derive(Clone)]
pub struct Runtime(Arc<Shared>);

struct Shared {
    engine: wasmtime::Engine,
    data: Data,
    cache: Option<Cache>,
    compiler: Option<Compiler>,
    in_use: Mutex<HashMap<String, Weak<Linked>>>,
}

/// Options for a [`Runtime`].
#[derive(Default)]
#[must_use]
pub struct RuntimeBuilder {
    data: Data,
    cache_dir: Option<PathBuf>,
    compiler: Option<Compiler>,
}

impl RuntimeBuilder {
    /// Keeps compiled code in `dir`, by content, up to 1 GiB. Entries are machine code: whoever can
    /// write there can run anything, so on Unix a folder that others can write is not used.
    pub fn cache_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { cache_dir: Some(dir.into()), ..self }
    }

    /// Compiles in a child process, which is ended after `timeout` and, on Linux, at 4 GiB. The
    /// program must call [`Runtime::compile_as_child`] when run with `args`, as `bardo compile`
    /// does. Without this, a hostile file can make compiling take minutes and gigabytes.
    pub fn compile_in_child(
        self,
        program: impl Into<PathBuf>,
        args: impl IntoIterator<Item = impl Into<OsString>>,
        timeout: Duration,
    ) -> Self {
        let args = args.into_iter().map(Into::into).collect();
        Self { compiler: Some(Compiler { program: program.into(), args, timeout }), ..self }
    }

    /// Starts the runtime, and the one thread that times its mods.
    pub fn build(self) -> Result<Runtime, Error> {
        let engine =
            engine::new(self.data).map_err(|error| Error::Runtime(format!("{error:#}")))?;
        engine::start_clock(&engine).map_err(|error| Error::Runtime(error.to_string()))?;
        let Self { data, cache_dir, compiler } = self;
        let cache = cache_dir.and_then(|dir| Cache::open(dir, &engine));
        Ok(Runtime(Shared { engine, data, cache, compiler, in_use: Mutex::default() }.into()))
    }
}

impl Runtime {
    /// A runtime that compiles in this process and caches nothing on disk.
    pub fn new() -> Result<Self, Error> {
        Self::builder().build()
    }

    /// A runtime with options.
    pub fn builder() -> RuntimeBuilder {
        RuntimeBuilder::default()
    }

    /// Another with the same options, whose instances start sooner. The fuel of their `start`
    /// depends on the system, so it is for a copy with probes, whose fuel is not the mod's anyway.
    #[doc(hidden)]
    pub fn for_many_starts(&self) -> Result<Self, Error> {
        let cache_dir = self.0.cache.as_ref().map(|cache| cache.dir.clone());
        RuntimeBuilder { data: Data::Mapped, cache_dir, compiler: self.0.compiler.clone() }.build()
    }

    /// Compiles a gamemode and checks it against the contract. None of its code runs yet.
    pub fn compile(&self, package: &Package) -> Result<Gamemode, Error> {
        package.header_note.clone()?;
        let code = self.code(&package.code).map_err(|why| Error::gamemode(&package.name, why))?;
        // A bare component has only its imports and exports to say what it was written for.
        let is_bare = package.manifest().is_none() && package.sources.files.is_empty();
        let level = if is_bare { Api::LATEST } else { package.api() }.minor();
        let sources = package.sources.clone();
        Ok(Gamemode::new(
            package,
            WasmProgram { code, sources, level, tracer: None, revision: None },
        ))
    }

    /// The child's side of [`RuntimeBuilder::compile_in_child`]: from standard input to standard
    /// output. Print an error to standard error and exit with a failure.
    pub fn compile_as_child() -> std::io::Result<()> {
        child::serve().map_err(std::io::Error::other)
    }

    fn code(&self, wasm: &[u8]) -> Result<Arc<Linked>, String> {
        let digest = sha256_hex(wasm);
        if let Some(code) = self.in_use().get(&digest).and_then(Weak::upgrade) {
            return Ok(code);
        }
        let code = Arc::new(Linked::link(&self.component(wasm, &digest)?, wasm.len())?);
        let mut in_use = self.in_use();
        in_use.retain(|_, code| code.strong_count() > 0);
        in_use.insert(digest, Arc::downgrade(&code));
        Ok(code)
    }

    fn in_use(&self) -> MutexGuard<'_, HashMap<String, Weak<Linked>>> {
        lock(&self.0.in_use)
    }

    fn component(&self, wasm: &[u8], digest: &str) -> Result<Component, String> {
        let Shared { engine, data, cache, compiler, .. } = &*self.0;
        let cached = cache.as_ref().and_then(|cache| cache.get(digest));
        if let Some(component) = cached.and_then(|compiled| compiled.load(engine).ok()) {
            return Ok(component);
        }
        let compiled = match compiler {
            Some(compiler) => compiler.compile(wasm, *data)?,
            None => engine::Compiled::from_wasm(engine, wasm)?,
        };
        if let Some(cache) = cache {
            cache.put(digest, &compiled);
        }
        compiled.load(engine)
    }
}
