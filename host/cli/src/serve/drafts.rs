//! Worlds for the catalog: a config, with the command line's mods and flags laid over it.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use bardo::{
    Config, Manifest, Package, Preset,
    internal::{
        decode::{self, brief},
        signature_path,
    },
};
use bardo_runner::{clock::ClockKind, mods::Loader};
use bardo_server::Draft;

use crate::options::WorldOptions;

#[derive(Clone)]
pub struct Drafts {
    pub options: WorldOptions,
    pub mods: Vec<PathBuf>,
    /// The only folder that a config from the network can name mods in.
    pub folder: Option<PathBuf>,
    pub loader: Loader,
    pub clock: ClockKind,
}

impl Drafts {
    /// Of a config of the host's own, which may name any path.
    pub fn of_file(&self, config: Option<PathBuf>) -> Result<Draft> {
        let options = WorldOptions { config, ..self.options.clone() };
        let preset = format!("preset = \"{}\"\n", options.preset.unwrap_or(Preset::Arena));
        let (file, text) = options.config_text()?.unwrap_or(("the preset".into(), preset));
        self.draft(&options, &file, text, |_| Ok(()))
    }

    /// Of a config that came over the network.
    pub fn of_body(&self, world: &str, text: &str) -> Result<Draft> {
        let mend = "`--db` stores one world only; start the server with `--data DIR` to make more";
        ensure!(self.options.db.is_none(), mend);
        // Taken as the default config, it would cost a live world its mods and its players' items.
        let says_something = |line: &str| !line.is_empty() && !line.starts_with('#');
        ensure!(
            text.trim_start_matches('\u{feff}').lines().map(str::trim).any(says_something),
            "the config is empty, or all comment; with curl, check the file's name and send it \
             with `--data-binary @FILE`. For the defaults, send `preset = \"arena\"`"
        );
        let folder = self.folder.as_deref();
        // Paths start from a config's folder.
        let config = folder.map(|folder| folder.join(format!("{world}.toml")));
        let options = WorldOptions { config, record: None, ..self.options.clone() };
        self.draft(&options, "the config", text.into(), |path| confine(path, folder))
    }

    fn draft(
        &self,
        options: &WorldOptions,
        file: &str,
        text: String,
        check_path: impl Fn(&Path) -> Result<()>,
    ) -> Result<Draft> {
        let config = Config::from_toml(&text, file, options.preset)?;
        for (entry, path) in config.mods.iter().filter_map(|it| Some((it, it.path.as_ref()?))) {
            let (name, shown) = (brief(&entry.name, 64), brief(&path.to_string_lossy(), 200));
            check_path(path).with_context(|| format!("mod `{name}`: `path` is `{shown}`"))?;
        }
        let keys = decode::from_toml(&text, file, Ok)?;
        let mut plan = options.plan_under((config, keys), self.loader.clone(), &self.mods)?;
        let setup = plan.setup();
        let mut on_demand = Vec::new();
        for entry in &setup.config.mods {
            let is_loaded = setup.gamemodes.iter().any(|gamemode| entry.name == gamemode.name());
            if let Some(path) = plan.loader.path_of(&entry.name).filter(|_| !is_loaded) {
                let path = path.to_owned();
                on_demand.push(plan.loader.load(&path, Some(&entry.name))?);
            }
        }
        let (config, gamemodes) = (setup.config, setup.gamemodes);
        Ok(Draft { text, config, gamemodes, on_demand, clock: self.clock })
    }
}

/// Refuses a path by which any file outside `folder` would be read. A link that stays inside is
/// fine, since Kubernetes mounts files that way. Scripts are gathered without following links.
fn confine(path: &Path, folder: Option<&Path>) -> Result<()> {
    let Some(folder) = folder else {
        bail!("this server has no folder of mods; start it with `--mods-dir DIR`");
    };
    ensure!(
        path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)),
        "it must lead down from the folder of mods, with no `..` and no root"
    );
    let root = fs::canonicalize(folder).context("the folder of mods cannot be read")?;
    let is_inside = |path: &Path| {
        let real = fs::canonicalize(root.join(path));
        real.is_ok_and(|real| real.starts_with(&root) && (real.is_file() || real.is_dir()))
    };
    let read_with_it =
        [path.join(Manifest::FILE_NAME), path.join(Package::BUILT_PATH), signature_path(path)];
    let mut present = read_with_it.iter().filter(|path| root.join(path).exists());
    // One answer for both, so that it tells nothing of what lies outside.
    ensure!(
        path.ancestors().all(is_inside) && present.all(|path| is_inside(path)),
        "the folder of mods has no such mod, or a link leads out of it; `path` starts inside that \
         folder, so leave out the folder's own name, or put the mod there"
    );
    Ok(())
}
