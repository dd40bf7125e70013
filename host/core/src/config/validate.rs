//! The rules between values, which their types cannot state.

use super::{Config, FileError, ModLimits, load::FORMAT};
use crate::{
    decode::Mismatch,
    protocol::{MAX_QUANTITY, Vec3},
};

/// Moving items costs the square of this.
const MAX_SLOTS: u32 = 1024;
/// They lie in one list, which each death shifts.
const MAX_DEATHS_PER_PLAYER: u32 = 1000;

fn require(holds: bool, path: &[&str], mend: impl Into<String>) -> Result<(), Mismatch> {
    if holds { Ok(()) } else { Err(Mismatch::new(path, mend)) }
}

pub(super) fn check_format(format: u64) -> Result<(), Mismatch> {
    let mend = format!("this Bardo reads format {FORMAT}; upgrade it to read format {format}");
    require(format == u64::from(FORMAT), &["format"], mend)
}

impl Config {
    /// Checks a config that was changed in code. Reading a file already does.
    pub fn validate(&self) -> Result<(), FileError> {
        self.check().map_err(|mismatch| FileError::new("config", None, mismatch))
    }

    pub(super) fn check(&self) -> Result<(), Mismatch> {
        check_format(self.format.into())?;
        let most = self.respawn.max_delay_ms;
        let mend = format!("must not be over `max_delay_ms`, which is {most}");
        require(self.respawn.delay_ms <= most, &["respawn", "delay_ms"], mend)?;
        self.check_places()?;
        self.check_items()?;
        let at_least_one = "must be 1 or more";
        require(self.limits.queued_steps > 0, &["limits", "queued_steps"], at_least_one)?;
        require(self.limits.step_ms > 0, &["limits", "step_ms"], at_least_one)?;
        let in_range = self.limits.deaths_per_player <= MAX_DEATHS_PER_PLAYER;
        let mend = format!("must be at most {MAX_DEATHS_PER_PLAYER}");
        require(in_range, &["limits", "deaths_per_player"], mend)?;
        require(self.limits.deaths > 0, &["limits", "deaths"], at_least_one)?;
        check_mod_limits(&self.mod_limits, &["mod_limits"])?;
        self.check_mods()?;
        self.check_origins()
    }

    fn check_places(&self) -> Result<(), Mismatch> {
        let (min, max) = (self.bounds.min, self.bounds.max);
        require(min.is_finite(), &["bounds", "min"], "must be finite")?;
        let ordered = max.is_finite() && min.x <= max.x && min.y <= max.y && min.z <= max.z;
        require(ordered, &["bounds", "max"], format!("must be finite and no lower than {min}"))?;
        let has_default = self.bounds.contains(Vec3::default()) || !self.spawns.is_empty();
        let mend = "these leave out the origin, where players spawn; add a [[spawns]] point";
        require(has_default, &["bounds"], mend)?;
        for (index, spawn) in self.spawns.iter().enumerate() {
            let index = &index.to_string();
            let mend = format!("must lie within the bounds, {min} to {max}");
            require(self.bounds.contains(spawn.position), &["spawns", index, "position"], mend)?;
            require(spawn.heading.is_finite(), &["spawns", index, "heading"], "must be finite")?;
            let most = self.limits.data_bytes;
            let fits = spawn.data.as_ref().is_none_or(|data| data.as_str().len() <= most as usize);
            let mend = format!("is over {most} bytes; shorten it, or raise `limits.data_bytes`");
            require(fits, &["spawns", index, "data"], mend)?;
        }
        for (index, zone) in self.zones.iter().enumerate() {
            let ordered = zone.min[0] <= zone.max[0] && zone.min[1] <= zone.max[1];
            let mend = "must be no lower than `min` in x and in z; swap the corners";
            require(ordered, &["zones", &index.to_string(), "max"], mend)?;
        }
        Ok(())
    }

    fn check_items(&self) -> Result<(), Mismatch> {
        for (id, item) in &self.items {
            let in_range = (1..=MAX_QUANTITY).contains(&item.max_stack);
            let mend = format!("must be from 1 to {MAX_QUANTITY}");
            require(in_range, &["items", id, "max_stack"], mend)?;
        }
        let limits = &self.limits;
        for (key, slots) in [
            ("inventory_slots", limits.inventory_slots),
            ("equipment_slots", limits.equipment_slots),
        ] {
            require(slots <= MAX_SLOTS, &["limits", key], format!("must be at most {MAX_SLOTS}"))?;
        }
        require(self.graves.reach >= 0.0, &["graves", "reach"], "must be 0 or more")?;
        require(self.graves.max_per_player > 0, &["graves", "max_per_player"], "must be 1 or more")
    }

    fn check_mods(&self) -> Result<(), Mismatch> {
        for (position, entry) in self.mods.iter().enumerate() {
            let index = &position.to_string();
            let first = !self.mods[..position].iter().any(|earlier| earlier.name == entry.name);
            require(first, &["mods", index, "name"], "an earlier mod has this name; rename one")?;
            let is_hash = |hex: &str| hex.len() == 64 && hex.bytes().all(|b| b.is_ascii_hexdigit());
            let mend = "must be 64 hex digits, as `bardo check` prints them";
            require(entry.sha256.as_deref().is_none_or(is_hash), &["mods", index, "sha256"], mend)?;
            if let Some(limits) = &entry.limits {
                check_mod_limits(limits, &["mods", index, "limits"])?;
            }
        }
        Ok(())
    }
}

fn check_mod_limits(limits: &ModLimits, table: &[&str]) -> Result<(), Mismatch> {
    let path = |key| [table, &[key]].concat();
    let in_range = (1000..=1_000_000_000_000).contains(&limits.fuel);
    require(in_range, &path("fuel"), "must be from 1000 to 1000000000000")?;
    let in_range = (1000..=1_000_000_000_000).contains(&limits.output_bytes);
    require(in_range, &path("output_bytes"), "must be from 1000 to 1000000000000")?;
    require(limits.timeout_ms > 0, &path("timeout_ms"), "must be 1 or more")?;
    require(limits.faults_in_a_row > 0, &path("faults_in_a_row"), "must be 1 or more")
}
