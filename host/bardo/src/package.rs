//! A gamemode as it is read from a file or a folder: its code, its manifest and its scripts.

mod sections;

use std::{borrow::Cow, collections::BTreeMap, path::Path, sync::Arc};

use sha2::{Digest, Sha256};

pub(crate) use crate::scripts::Sources;
use crate::{
    Error, FileError, Language, Manifest,
    files::{MAX_GAMEMODE_BYTES, read_file},
    manifest::Header,
    scripts,
    signature::Signed,
};

const LUA_ENGINE: &[u8] = include_bytes!("../engines/lua.wasm");

/// A gamemode that has been read but not compiled.
#[derive(Clone)]
pub struct Package {
    pub(crate) name: String,
    /// The component without Bardo's sections, so that all Lua gamemodes share one compilation.
    pub(crate) code: Cow<'static, [u8]>,
    pub(crate) sources: Arc<Sources>,
    manifest: Option<(Manifest, String)>,
    /// The digest of the file that this was read from, if it is still just that.
    file_sha256: Option<String>,
    /// The same goes for its signature, if that was verified.
    pub(crate) signed: Option<Signed>,
    /// What is amiss in a loose script's `--!` lines: a warning, or an error for the compiler to give.
    pub(crate) header_note: Result<Option<String>, FileError>,
}

impl Package {
    /// The most bytes in a gamemode.
    pub const MAX_BYTES: usize = MAX_GAMEMODE_BYTES;
    /// Where `bardo build` leaves a folder's component.
    pub const BUILT_PATH: &str = "build/gamemode.wasm";

    /// Reads a `.wasm` component, a `.lua` script, or a folder with a `gamemode.toml`. This never
    /// builds: a folder in a compiled language must have been built.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_pinned(path, None)
    }

    /// The same, but refuses a gamemode whose [`Self::sha256`] is not `pin`. Not a byte of a file is
    /// parsed before that. A folder's manifest is, since it says which files the pin covers.
    pub fn read_pinned(path: impl AsRef<Path>, pin: Option<&str>) -> Result<Self, Error> {
        let path = path.as_ref();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let refused = |why| Error::gamemode(path.display(), why);
        let check = |digest: &dyn Fn() -> String| {
            pin.map_or(Ok(()), |pin| match_pin(&digest(), pin)).map_err(refused)
        };
        let package = if path.is_dir() {
            Self::read_folder(path)?
        } else if scripts::is_lua(path) {
            Self::lua(&name, scripts::beside(path)?)
        } else {
            let bytes = read_file(path)?;
            check(&|| sha256_hex(&bytes))?;
            return Self::split(&name, &bytes).map_err(refused);
        };
        check(&|| package.sha256())?;
        let package = if path.is_dir() { package } else { package.with_header() };
        package.header_note.clone()?;
        Ok(package)
    }

    fn read_folder(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(Manifest::FILE_NAME);
        if !path.exists() {
            let mend = "has no gamemode.toml; name a gamemode's folder, a .lua or a .wasm file";
            return Err(Error::gamemode(folder.display(), mend));
        }
        // Reading a pipe would never end.
        if !path.is_file() {
            return Err(Error::gamemode(path.display(), "is not a plain file; make it one"));
        }
        let text = String::from_utf8(read_file(&path)?)
            .map_err(|_| Error::gamemode(path.display(), "is not UTF-8; save it as UTF-8"))?;
        let manifest = Manifest::parse(&text, &path.display().to_string())?;
        let built = folder.join(Self::BUILT_PATH);
        let package = if manifest.language == Language::Lua {
            let entry = manifest.entry.as_deref().unwrap_or("main.lua");
            Self::lua(&manifest.name, scripts::within(folder, entry)?)
        } else if built.is_file() {
            Self::read(built)?
        } else {
            let mend = format!("is not built; run `bardo build {}`", crate::shell::quoted(folder));
            return Err(Error::gamemode(folder.display(), mend));
        };
        let is_described_twice = matches!(package.header(), Ok(Header::Found(..)));
        let warning =
            "has a gamemode.toml, so its script's `--!` lines are ignored; move them there";
        let header_note = Ok(is_described_twice.then(|| warning.into()));
        Ok(Self { header_note, ..package.described(manifest, text) })
    }

    /// A gamemode of one Lua script. `file_name` appears in errors, and its stem names the mod.
    /// Leading `--!` lines are its manifest, if one gives `api`; a mistake in them fails the compiling.
    pub fn from_lua(file_name: &str, script: impl Into<Vec<u8>>) -> Self {
        let name = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
        let files = BTreeMap::from([(file_name.to_owned(), script.into())]);
        Self::lua(&name, Sources { entry: file_name.into(), files }).with_header()
    }

    fn header(&self) -> Result<Header, FileError> {
        let Sources { entry, files } = &*self.sources;
        Header::read(files.get(entry).map_or(&[], Vec::as_slice), entry, &self.name)
    }

    /// The lines are in the script, so its digest covers them already.
    fn with_header(self) -> Self {
        match self.header() {
            Ok(Header::Absent) => self,
            Ok(Header::LacksApi) => {
                let warning = "has `--!` lines that are ignored; to make them its manifest, add `--! api = \"1.1\"`";
                Self { header_note: Ok(Some(warning.into())), ..self }
            }
            Ok(Header::Found(manifest, text)) => {
                Self { file_sha256: Some(self.sha256()), ..self.described(*manifest, text) }
            }
            Err(error) => Self { header_note: Err(error), ..self },
        }
    }

    fn lua(name: &str, sources: Sources) -> Self {
        let only = sources.files.values().next().filter(|_| sources.files.len() == 1);
        let file_sha256 = only.map(sha256_hex);
        let (code, sources) = (LUA_ENGINE.into(), sources.into());
        Self {
            name: name.into(),
            code,
            sources,
            manifest: None,
            file_sha256,
            signed: None,
            header_note: Ok(None),
        }
    }

    /// A component's bytes. `name` names the mod unless the component has a manifest.
    pub fn from_component(name: &str, bytes: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::split(name, bytes.as_ref()).map_err(|why| Error::gamemode(name, why))
    }

    /// The same code under this `gamemode.toml`.
    pub fn with_manifest(self, text: &str) -> Result<Self, Error> {
        Ok(self.described(Manifest::parse(text, Manifest::FILE_NAME)?, text.into()))
    }

    fn described(self, manifest: Manifest, text: String) -> Self {
        let name = manifest.name.clone();
        Self {
            name,
            manifest: Some((manifest, text)),
            file_sha256: None,
            signed: None,
            header_note: Ok(None),
            ..self
        }
    }

    /// The manifest's name, or else the file's stem.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the gamemode says of itself, if anything.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.manifest.as_ref().map(|(manifest, _)| manifest)
    }

    /// The level of the API that it was written for.
    pub fn api(&self) -> crate::Api {
        self.manifest().map(|manifest| manifest.api).unwrap_or_default()
    }

    /// The scripts that it carries, by path.
    pub fn scripts(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.sources.files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }

    /// The same gamemode with this script added, or in place of the one at its path.
    #[must_use]
    #[cfg(feature = "hooks")]
    #[doc(hidden)]
    pub fn with_script(mut self, path: &str, script: impl Into<Vec<u8>>) -> Self {
        Arc::make_mut(&mut self.sources).files.insert(path.into(), script.into());
        Self { file_sha256: None, signed: None, ..self }
    }

    /// The digest that a config can pin, in hex. For one file it is the file's. For scripts it
    /// leaves out the built-in engine, so that a pin outlives an upgrade of Bardo.
    pub fn sha256(&self) -> String {
        match (&self.file_sha256, &self.code) {
            (Some(digest), _) => digest.clone(),
            (None, Cow::Borrowed(_)) => sha256_hex(self.sections()),
            (None, Cow::Owned(_)) => sha256_hex(self.to_bytes()),
        }
    }

    /// Refuses a package whose [`Self::sha256`] is not `pin`. Call it before compiling.
    pub fn check_pin(&self, pin: &str) -> Result<(), Error> {
        match_pin(&self.sha256(), pin).map_err(|why| Error::gamemode(&self.name, why))
    }

    /// One self-contained component.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&*self.code, &self.sections()].concat()
    }
}

pub(crate) fn match_pin(digest: &str, pin: &str) -> Result<(), String> {
    if digest.eq_ignore_ascii_case(pin) {
        return Ok(());
    }
    Err(format!(
        "its SHA-256 is {digest}, but the config pins {pin}; if you trust it, change the pin"
    ))
}

pub(crate) fn sha256_hex(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
