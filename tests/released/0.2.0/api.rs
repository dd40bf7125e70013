// Every public item of `bardo`, `bardo-lab` and `bardo-postgres` 0.2.0, used as it was declared. It only has to compile.

use serde::de::DeserializeOwned;

const _: () = {
    fn _fields(it: &bardo::store::conformance::Violation) { let bardo::store::conformance::Violation { rule: _rule, found: _found, .. } = it; let _: &&'static str = _rule; let _: &String = _found; }
    fn _traits(it: bardo::store::conformance::Violation) -> impl Send + Sync + std::fmt::Debug + std::error::Error + std::fmt::Display { it }
};
const _: () = {
    fn run<'a, P: , S: >(a: impl FnMut() -> P) -> Result<(), bardo::store::conformance::Violation> where P: FnMut() -> S + 'a, S: bardo::store::Store + 'static { bardo::store::conformance::run(a) }
};
const _: () = {
    fn _fields(it: &bardo::store::Archive) { let bardo::store::Archive { .. } = it;  }
    fn gather(a: bardo::config::Config, b: impl FnOnce(&mut bardo::store::Loader) -> Result<(), bardo::store::LoadError>) -> Result<bardo::store::Archive, bardo::Error> { bardo::store::Archive::gather(a, b) }
    fn id(a: &bardo::store::Archive) -> &str { bardo::store::Archive::id(a) }
    fn is_backup(a: &bardo::store::Archive) -> bool { bardo::store::Archive::is_backup(a) }
    fn into_backup(a: bardo::store::Archive) -> bardo::store::Archive { bardo::store::Archive::into_backup(a) }
    fn is_balanced(a: &bardo::store::Archive) -> bool { bardo::store::Archive::is_balanced(a) }
    fn batch(a: &bardo::store::Archive) -> bardo::store::Batch { bardo::store::Archive::batch(a) }
    fn read(a: impl AsRef<std::path::Path>) -> Result<bardo::store::Archive, bardo::Error> { bardo::store::Archive::read(a) }
    fn hand_over<T: , E: From<bardo::Error>>(a: impl AsRef<std::path::Path>, b: impl FnOnce(bardo::store::Archive) -> Result<T, E>) -> Result<T, E> { bardo::store::Archive::hand_over(a, b) }
    fn write(a: &bardo::store::Archive, b: impl AsRef<std::path::Path>) -> Result<(), bardo::Error> { bardo::store::Archive::write(a, b) }
    fn audit(a: &bardo::store::Archive) -> Result<bardo::AuditReport, bardo::Error> { bardo::store::Archive::audit(a) }
    fn _traits(it: bardo::store::Archive) -> impl Send + Sync { it }
};
const _: () = {
    fn _fields(it: &bardo::store::Batch) { let bardo::store::Batch { .. } = it;  }
    fn number(a: &bardo::store::Batch) -> u64 { bardo::store::Batch::number(a) }
    fn rows(a: &bardo::store::Batch) -> impl Iterator<Item = bardo::store::Row> { bardo::store::Batch::rows(a) }
    fn events(a: &bardo::store::Batch) -> impl Iterator<Item = (u64, Vec<u8>, )> { bardo::store::Batch::events(a) }
    fn events_floor(a: &bardo::store::Batch) -> u64 { bardo::store::Batch::events_floor(a) }
    fn audit_events(a: &bardo::store::Batch) -> impl Iterator<Item = Vec<u8>> { bardo::store::Batch::audit_events(a) }
    fn audit_events_kept(a: &bardo::store::Batch) -> u32 { bardo::store::Batch::audit_events_kept(a) }
    fn _traits(it: bardo::store::Batch) -> impl Send + Sync { it }
};
const _: () = {
    fn _fields(it: &bardo::store::Row) { let bardo::store::Row { kind: _kind, key: _key, value: _value, .. } = it; let _: &&'static str = _kind; let _: &Vec<u8> = _key; let _: &Option<Vec<u8>> = _value; }
    fn _traits(it: bardo::store::Row) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq { it }
};
const _: () = {
    fn _fields(it: &bardo::store::Loader) { let bardo::store::Loader { .. } = it;  }
    fn row(a: &mut bardo::store::Loader, b: &str, c: &[u8], d: &[u8]) { bardo::store::Loader::row(a, b, c, d) }
    fn event(a: &mut bardo::store::Loader, b: &[u8]) { bardo::store::Loader::event(a, b) }
    fn audit_event(a: &mut bardo::store::Loader, b: &[u8]) { bardo::store::Loader::audit_event(a, b) }
    fn last_batch(a: &mut bardo::store::Loader, b: u64) { bardo::store::Loader::last_batch(a, b) }
    fn restored(a: &mut bardo::store::Loader) { bardo::store::Loader::restored(a) }
    fn _traits(it: bardo::store::Loader) -> impl Send + Sync { it }
};
const _: () = {
    fn _fields(it: &bardo::store::MemoryStore) { let bardo::store::MemoryStore { .. } = it;  }
    fn new() -> bardo::store::MemoryStore { bardo::store::MemoryStore::new() }
    fn _traits(it: bardo::store::MemoryStore) -> impl Send + Sync + Default + Clone + bardo::store::Store { it }
};
const _: () = {
    fn _fields(it: &bardo::store::SqliteStore) { let bardo::store::SqliteStore { .. } = it;  }
    fn new(a: impl Into<std::path::PathBuf>) -> bardo::store::SqliteStore { bardo::store::SqliteStore::new(a) }
    fn _traits(it: bardo::store::SqliteStore) -> impl Send + bardo::store::Store { it }
};
const _: () = {
    fn _is(it: bardo::store::LoadError) -> Box<dyn std::error::Error + Send + Sync> { it }
};
const _: () = {
    fn _is(it: bardo::store::LeaseCheck) -> Box<dyn Fn() -> bool + Send> { it }
};
const _: () = {
    struct Least; impl bardo::store::Store for Least { fn load(self: &mut Self, _: &mut bardo::store::Loader) -> Result<(), bardo::store::LoadError> { loop {} } fn commit(self: &mut Self, _: &bardo::store::Batch) -> Result<(), bardo::store::CommitError> { loop {} } }
    struct All; impl bardo::store::Store for All { fn load(self: &mut Self, _: &mut bardo::store::Loader) -> Result<(), bardo::store::LoadError> { loop {} } fn commit(self: &mut Self, _: &bardo::store::Batch) -> Result<(), bardo::store::CommitError> { loop {} } fn check(self: &mut Self) -> Result<(), bardo::store::CommitError> { loop {} } fn lease(self: &Self) -> Option<bardo::store::LeaseCheck> { loop {} } }
};
const _: () = {
    fn _cases(it: &bardo::store::CommitError) { match it {
        bardo::store::CommitError::Failed { 0: _0 } => { let _: &String = _0; }
        bardo::store::CommitError::Unknown { 0: _0 } => { let _: &String = _0; }
        bardo::store::CommitError::Fenced { 0: _0 } => { let _: &String = _0; }
        _ => {}
    } }
    fn _traits(it: bardo::store::CommitError) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + std::error::Error + std::fmt::Display { it }
};
const _: () = {
    fn command() -> serde_json::Value { bardo::schema::command() }
};
const _: () = {
    fn reply() -> serde_json::Value { bardo::schema::reply() }
};
const _: () = {
    fn event() -> serde_json::Value { bardo::schema::event() }
};
const _: () = {
    fn config() -> serde_json::Value { bardo::schema::config() }
};
const _: () = {
    fn _fields(it: &bardo::config::Limits) { let bardo::config::Limits { players: _players, inventory_slots: _inventory_slots, equipment_slots: _equipment_slots, item_ids: _item_ids, data_bytes: _data_bytes, value_bytes: _value_bytes, retry_keys: _retry_keys, retry_key_ms: _retry_key_ms, events: _events, audit_rows: _audit_rows, queued_steps: _queued_steps, unsettled_orders: _unsettled_orders, deaths_per_player: _deaths_per_player, deaths: _deaths, step_ms: _step_ms, .. } = it; let _: &u32 = _players; let _: &u32 = _inventory_slots; let _: &u32 = _equipment_slots; let _: &u32 = _item_ids; let _: &u32 = _data_bytes; let _: &u32 = _value_bytes; let _: &u32 = _retry_keys; let _: &u32 = _retry_key_ms; let _: &u32 = _events; let _: &u32 = _audit_rows; let _: &u32 = _queued_steps; let _: &u32 = _unsettled_orders; let _: &u32 = _deaths_per_player; let _: &u32 = _deaths; let _: &u32 = _step_ms; }
    fn reported_stacks(a: &bardo::config::Limits) -> u32 { bardo::config::Limits::reported_stacks(a) }
    fn _traits(it: bardo::config::Limits) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned + Default { it }
};
const _: () = {
    fn _fields(it: &bardo::config::ModLimits) { let bardo::config::ModLimits { fuel: _fuel, timeout_ms: _timeout_ms, memory_bytes: _memory_bytes, storage_keys: _storage_keys, storage_bytes: _storage_bytes, timers: _timers, log_lines: _log_lines, emits: _emits, faults_in_a_row: _faults_in_a_row, fade_ms: _fade_ms, retry_ms: _retry_ms, output_bytes: _output_bytes, piles: _piles, .. } = it; let _: &u64 = _fuel; let _: &u32 = _timeout_ms; let _: &u64 = _memory_bytes; let _: &u32 = _storage_keys; let _: &u64 = _storage_bytes; let _: &u32 = _timers; let _: &u32 = _log_lines; let _: &u32 = _emits; let _: &u32 = _faults_in_a_row; let _: &u32 = _fade_ms; let _: &u32 = _retry_ms; let _: &u64 = _output_bytes; let _: &u32 = _piles; }
    fn _traits(it: bardo::config::ModLimits) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned + Default { it }
};
const _: () = {
    fn _fields(it: &bardo::config::ModConfig) { let bardo::config::ModConfig { name: _name, path: _path, on_demand: _on_demand, sha256: _sha256, trusted_keys: _trusted_keys, signed_as: _signed_as, version: _version, source: _source, allow: _allow, deny: _deny, settings: _settings, limits: _limits, .. } = it; let _: &bardo::Text = _name; let _: &Option<std::path::PathBuf> = _path; let _: &bool = _on_demand; let _: &Option<String> = _sha256; let _: &Option<Vec<String>> = _trusted_keys; let _: &Option<bardo::Text> = _signed_as; let _: &Option<String> = _version; let _: &Option<String> = _source; let _: &Vec<bardo::config::Permission> = _allow; let _: &Vec<bardo::config::Permission> = _deny; let _: &serde_json::Map<String, serde_json::Value> = _settings; let _: &Option<bardo::config::ModLimits> = _limits; }
    fn permits(a: &bardo::config::ModConfig, b: bardo::config::Permission) -> bool { bardo::config::ModConfig::permits(a, b) }
    fn admits_version(a: &bardo::config::ModConfig, b: Option<&str>) -> bool { bardo::config::ModConfig::admits_version(a, b) }
    fn _traits(it: bardo::config::ModConfig) -> impl Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::config::Permission) { match it {
        bardo::config::Permission::Respawn { .. } => {  }
        bardo::config::Permission::SpawnNow { .. } => {  }
        bardo::config::Permission::Players { .. } => {  }
        bardo::config::Permission::Storage { .. } => {  }
        bardo::config::Permission::Timers { .. } => {  }
        bardo::config::Permission::Emit { .. } => {  }
        bardo::config::Permission::ItemLoss { .. } => {  }
        bardo::config::Permission::GiveItems { .. } => {  }
        bardo::config::Permission::TakeItems { .. } => {  }
        bardo::config::Permission::Publish { .. } => {  }
        bardo::config::Permission::Kill { .. } => {  }
        bardo::config::Permission::MoveItems { .. } => {  }
        bardo::config::Permission::Eliminate { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::config::Permission] = bardo::config::Permission::ALL;
    fn as_str(a: bardo::config::Permission) -> &'static str { bardo::config::Permission::as_str(a) }
    fn is_default(a: bardo::config::Permission) -> bool { bardo::config::Permission::is_default(a) }
    fn _traits(it: bardo::config::Permission) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::config::FileError) { let bardo::config::FileError { file: _file, line: _line, message: _message, .. } = it; let _: &String = _file; let _: &Option<usize> = _line; let _: &String = _message; }
    fn _traits(it: bardo::config::FileError) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + std::error::Error + std::fmt::Display { it }
};
const _: () = {
    fn _fields(it: &bardo::config::Config) { let bardo::config::Config { format: _format, preset: _preset, seed: _seed, inventories: _inventories, up: _up, respawn: _respawn, bounds: _bounds, spawns: _spawns, death: _death, zones: _zones, items: _items, graves: _graves, limits: _limits, mod_limits: _mod_limits, trusted_keys: _trusted_keys, mods: _mods, .. } = it; let _: &u32 = _format; let _: &bardo::config::Preset = _preset; let _: &u64 = _seed; let _: &bardo::config::Inventories = _inventories; let _: &bardo::config::Axis = _up; let _: &bardo::config::RespawnRules = _respawn; let _: &bardo::config::Bounds = _bounds; let _: &Vec<bardo::config::SpawnPoint> = _spawns; let _: &bardo::config::DeathRules = _death; let _: &Vec<bardo::config::Zone> = _zones; let _: &std::collections::BTreeMap<bardo::Text, bardo::config::Item> = _items; let _: &bardo::config::GraveRules = _graves; let _: &bardo::config::Limits = _limits; let _: &bardo::config::ModLimits = _mod_limits; let _: &Option<Vec<String>> = _trusted_keys; let _: &Vec<bardo::config::ModConfig> = _mods; }
    fn preset(a: bardo::config::Preset) -> bardo::config::Config { bardo::config::Config::preset(a) }
    fn from_toml(a: &str, b: &str, c: Option<bardo::config::Preset>) -> Result<bardo::config::Config, bardo::config::FileError> { bardo::config::Config::from_toml(a, b, c) }
    fn from_json(a: serde_json::Value, b: &str) -> Result<bardo::config::Config, bardo::config::FileError> { bardo::config::Config::from_json(a, b) }
    fn mod_entry<'s>(a: &'s mut bardo::config::Config, b: &str) -> &'s mut bardo::config::ModConfig { bardo::config::Config::mod_entry(a, b) }
    fn trusted_keys_for<'s>(a: &'s bardo::config::Config, b: &str) -> Option<&'s [String]> { bardo::config::Config::trusted_keys_for(a, b) }
    fn validate(a: &bardo::config::Config) -> Result<(), bardo::config::FileError> { bardo::config::Config::validate(a) }
    fn item(a: &bardo::config::Config, b: &str) -> bardo::config::Item { bardo::config::Config::item(a, b) }
    fn zone_at(a: &bardo::config::Config, b: bardo::Vec3) -> bardo::config::ZoneKind { bardo::config::Config::zone_at(a, b) }
    fn _traits(it: bardo::config::Config) -> impl Send + Sync + Default + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::config::Preset) { match it {
        bardo::config::Preset::Arena { .. } => {  }
        bardo::config::Preset::Rpg { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::config::Preset] = bardo::config::Preset::ALL;
    fn as_str(a: bardo::config::Preset) -> &'static str { bardo::config::Preset::as_str(a) }
    fn _traits(it: bardo::config::Preset) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::config::Inventories) { match it {
        bardo::config::Inventories::Bardo { .. } => {  }
        bardo::config::Inventories::Game { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::config::Inventories] = bardo::config::Inventories::ALL;
    fn as_str(a: bardo::config::Inventories) -> &'static str { bardo::config::Inventories::as_str(a) }
    fn _traits(it: bardo::config::Inventories) -> impl Send + Sync + Default + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::config::Axis) { match it {
        bardo::config::Axis::Y { .. } => {  }
        bardo::config::Axis::Z { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::config::Axis] = bardo::config::Axis::ALL;
    fn as_str(a: bardo::config::Axis) -> &'static str { bardo::config::Axis::as_str(a) }
    fn turn(a: bardo::config::Axis, b: bardo::Vec3) -> bardo::Vec3 { bardo::config::Axis::turn(a, b) }
    fn _traits(it: bardo::config::Axis) -> impl Send + Sync + Default + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::config::Trigger) { match it {
        bardo::config::Trigger::Request { .. } => {  }
        bardo::config::Trigger::Timer { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::config::Trigger] = bardo::config::Trigger::ALL;
    fn as_str(a: bardo::config::Trigger) -> &'static str { bardo::config::Trigger::as_str(a) }
    fn _traits(it: bardo::config::Trigger) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::config::OnLeave) { match it {
        bardo::config::OnLeave::Forget { .. } => {  }
        bardo::config::OnLeave::Keep { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::config::OnLeave] = bardo::config::OnLeave::ALL;
    fn as_str(a: bardo::config::OnLeave) -> &'static str { bardo::config::OnLeave::as_str(a) }
    fn _traits(it: bardo::config::OnLeave) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::config::Pick) { match it {
        bardo::config::Pick::First { .. } => {  }
        bardo::config::Pick::RoundRobin { .. } => {  }
        bardo::config::Pick::Random { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::config::Pick] = bardo::config::Pick::ALL;
    fn as_str(a: bardo::config::Pick) -> &'static str { bardo::config::Pick::as_str(a) }
    fn _traits(it: bardo::config::Pick) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::config::ZoneKind) { match it {
        bardo::config::ZoneKind::None { .. } => {  }
        bardo::config::ZoneKind::Safe { .. } => {  }
        bardo::config::ZoneKind::Wilderness { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::config::ZoneKind] = bardo::config::ZoneKind::ALL;
    fn as_str(a: bardo::config::ZoneKind) -> &'static str { bardo::config::ZoneKind::as_str(a) }
    fn _traits(it: bardo::config::ZoneKind) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::config::RespawnRules) { let bardo::config::RespawnRules { trigger: _trigger, delay_ms: _delay_ms, max_delay_ms: _max_delay_ms, max_elimination_ms: _max_elimination_ms, confirm_ms: _confirm_ms, cooldown_ms: _cooldown_ms, on_leave: _on_leave, pick: _pick, .. } = it; let _: &bardo::config::Trigger = _trigger; let _: &u32 = _delay_ms; let _: &u32 = _max_delay_ms; let _: &u32 = _max_elimination_ms; let _: &u32 = _confirm_ms; let _: &u32 = _cooldown_ms; let _: &bardo::config::OnLeave = _on_leave; let _: &bardo::config::Pick = _pick; }
    fn _traits(it: bardo::config::RespawnRules) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::config::Bounds) { let bardo::config::Bounds { min: _min, max: _max, .. } = it; let _: &bardo::Vec3 = _min; let _: &bardo::Vec3 = _max; }
    fn clamp(a: &bardo::config::Bounds, b: bardo::Vec3) -> bardo::Vec3 { bardo::config::Bounds::clamp(a, b) }
    fn contains(a: &bardo::config::Bounds, b: bardo::Vec3) -> bool { bardo::config::Bounds::contains(a, b) }
    fn _traits(it: bardo::config::Bounds) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::config::SpawnPoint) { let bardo::config::SpawnPoint { position: _position, heading: _heading, interior: _interior, team: _team, data: _data, .. } = it; let _: &bardo::Vec3 = _position; let _: &f64 = _heading; let _: &u32 = _interior; let _: &Option<bardo::Text> = _team; let _: &Option<bardo::Json> = _data; }
    fn spawn(a: &bardo::config::SpawnPoint) -> bardo::Spawn { bardo::config::SpawnPoint::spawn(a) }
    fn _traits(it: bardo::config::SpawnPoint) -> impl Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::config::DeathRules) { let bardo::config::DeathRules { default_zone: _default_zone, keep: _keep, lock_ms: _lock_ms, .. } = it; let _: &bardo::config::ZoneKind = _default_zone; let _: &u32 = _keep; let _: &u32 = _lock_ms; }
    fn _traits(it: bardo::config::DeathRules) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::config::Zone) { let bardo::config::Zone { kind: _kind, min: _min, max: _max, name: _name, .. } = it; let _: &bardo::config::ZoneKind = _kind; let _: &[f64; 2] = _min; let _: &[f64; 2] = _max; let _: &Option<bardo::Text> = _name; }
    fn new(a: bardo::config::ZoneKind, b: [f64; 2], c: [f64; 2]) -> bardo::config::Zone { bardo::config::Zone::new(a, b, c) }
    fn _traits(it: bardo::config::Zone) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::config::Item) { let bardo::config::Item { value: _value, max_stack: _max_stack, .. } = it; let _: &u64 = _value; let _: &u32 = _max_stack; }
    fn _traits(it: bardo::config::Item) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned + Default { it }
};
const _: () = {
    fn _fields(it: &bardo::config::GraveRules) { let bardo::config::GraveRules { lifetime_ms: _lifetime_ms, tiers: _tiers, bless_ms: _bless_ms, pile_lifetime_ms: _pile_lifetime_ms, killer_window_ms: _killer_window_ms, max_lifetime_ms: _max_lifetime_ms, max_per_player: _max_per_player, reach: _reach, .. } = it; let _: &u32 = _lifetime_ms; let _: &std::collections::BTreeMap<bardo::Text, u32> = _tiers; let _: &u32 = _bless_ms; let _: &u32 = _pile_lifetime_ms; let _: &u32 = _killer_window_ms; let _: &u32 = _max_lifetime_ms; let _: &u32 = _max_per_player; let _: &f64 = _reach; }
    fn _traits(it: bardo::config::GraveRules) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = { use bardo::Config as _; };
const _: () = { use bardo::FileError as _; };
const _: () = { use bardo::Permission as _; };
const _: () = { use bardo::Preset as _; };
const _: () = {
    fn _fields(it: &bardo::Courier) { let bardo::Courier { .. } = it;  }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>) -> bardo::Courier { bardo::Courier::new(a, b) }
    fn command(a: &bardo::Courier) -> Option<(bardo::Party, bardo::command::Command, )> { bardo::Courier::command(a) }
    fn hear(a: &mut bardo::Courier, b: Result<bardo::Answer, bardo::Refusal>) -> bool { bardo::Courier::hear(a, b) }
    fn hear_nothing(a: &mut bardo::Courier, b: bardo::Unanswered) -> bool { bardo::Courier::hear_nothing(a, b) }
    fn _traits(it: bardo::Courier) -> impl Send + Sync + std::fmt::Debug { it }
};
const _: () = {
    fn _cases(it: &bardo::Party) { match it {
        bardo::Party::Source { .. } => {  }
        bardo::Party::Destination { .. } => {  }
    } }
    fn _traits(it: bardo::Party) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq { it }
};
const _: () = {
    fn _cases(it: &bardo::Unanswered) { match it {
        bardo::Unanswered::NoSuchWorld { .. } => {  }
        bardo::Unanswered::NotRun { .. } => {  }
        bardo::Unanswered::Unknown { .. } => {  }
        _ => {}
    } }
    fn _traits(it: bardo::Unanswered) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq { it }
};
const _: () = {
    fn _cases(it: &bardo::Error) { match it {
        bardo::Error::File { 0: _0 } => { let _: &bardo::config::FileError = _0; }
        bardo::Error::Gamemode { name: _name, message: _message, .. } => { let _: &String = _name; let _: &String = _message; }
        bardo::Error::Start { 0: _0 } => { let _: &bardo::Refusal = _0; }
        bardo::Error::Database { path: _path, message: _message, .. } => { let _: &std::path::PathBuf = _path; let _: &String = _message; }
        bardo::Error::Runtime { 0: _0 } => { let _: &String = _0; }
        _ => {}
    } }
    fn _traits(it: bardo::Error) -> impl Send + Sync + std::fmt::Debug + std::error::Error + std::fmt::Display + From<bardo::config::FileError> + From<bardo::Refusal> { it }
};
const _: () = {
    fn _fields(it: &bardo::Accepted) { let bardo::Accepted { finding: _finding, reason: _reason, .. } = it; let _: &String = _finding; let _: &String = _reason; }
    fn _traits(it: bardo::Accepted) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Eventually) { let bardo::Eventually { emit: _emit, after: _after, within_ms: _within_ms, .. } = it; let _: &String = _emit; let _: &Option<String> = _after; let _: &Option<u32> = _within_ms; }
    fn _traits(it: bardo::Eventually) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::FuzzRules) { let bardo::FuzzRules { conserve: _conserve, eventually: _eventually, accept: _accept, without: _without, .. } = it; let _: &Vec<String> = _conserve; let _: &Vec<bardo::Eventually> = _eventually; let _: &Vec<bardo::Accepted> = _accept; let _: &Vec<String> = _without; }
    fn _traits(it: bardo::FuzzRules) -> impl Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Gamemode) { let bardo::Gamemode { .. } = it;  }
    fn name(a: &bardo::Gamemode) -> &str { bardo::Gamemode::name(a) }
    fn named(a: bardo::Gamemode, b: impl Into<String>) -> bardo::Gamemode { bardo::Gamemode::named(a, b) }
    fn sha256(a: &bardo::Gamemode) -> &str { bardo::Gamemode::sha256(a) }
    fn manifest(a: &bardo::Gamemode) -> Option<&bardo::Manifest> { bardo::Gamemode::manifest(a) }
    fn package(a: &bardo::Gamemode) -> &bardo::Package { bardo::Gamemode::package(a) }
    fn imports(a: &bardo::Gamemode) -> &[String] { bardo::Gamemode::imports(a) }
    fn exports(a: &bardo::Gamemode) -> &[String] { bardo::Gamemode::exports(a) }
    fn warnings(a: &bardo::Gamemode) -> &[String] { bardo::Gamemode::warnings(a) }
    fn _traits(it: bardo::Gamemode) -> impl Send + Sync + Clone { it }
};
const _: () = {
    fn _fields(it: &bardo::Api) { let bardo::Api { .. } = it;  }
    const _: bardo::Api = bardo::Api::V1_0;
    const _: bardo::Api = bardo::Api::V1_1;
    const _: bardo::Api = bardo::Api::LATEST;
    fn minor(a: bardo::Api) -> u16 { bardo::Api::minor(a) }
    const _: () = { fn has(it: String) -> impl From<bardo::Api> { it } };
    fn _traits(it: bardo::Api) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq + PartialOrd + Ord + serde::Serialize + DeserializeOwned + std::fmt::Display + std::str::FromStr + TryFrom<String> { it }
};
const _: () = {
    fn _fields(it: &bardo::BuildCommand) { let bardo::BuildCommand { command: _command, output: _output, sources: _sources, .. } = it; let _: &Vec<String> = _command; let _: &String = _output; let _: &Vec<String> = _sources; }
    fn _traits(it: bardo::BuildCommand) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::GameEventInfo) { let bardo::GameEventInfo { name: _name, description: _description, data: _data, .. } = it; let _: &String = _name; let _: &Option<String> = _description; let _: &Option<bardo::Json> = _data; }
    fn _traits(it: bardo::GameEventInfo) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::Language) { match it {
        bardo::Language::Lua { .. } => {  }
        bardo::Language::Rust { .. } => {  }
        bardo::Language::Js { .. } => {  }
        bardo::Language::Ts { .. } => {  }
        bardo::Language::Python { .. } => {  }
        bardo::Language::C { .. } => {  }
        bardo::Language::Go { .. } => {  }
        bardo::Language::Other { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::Language] = bardo::Language::ALL;
    fn as_str(a: bardo::Language) -> &'static str { bardo::Language::as_str(a) }
    fn _traits(it: bardo::Language) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Manifest) { let bardo::Manifest { name: _name, version: _version, language: _language, description: _description, author: _author, license: _license, api: _api, entry: _entry, permissions: _permissions, settings: _settings, ranges: _ranges, choices: _choices, events: _events, subscribes: _subscribes, emits: _emits, requires: _requires, conflicts: _conflicts, needs: _needs, storage_version: _storage_version, fuzz: _fuzz, build: _build, .. } = it; let _: &String = _name; let _: &Option<String> = _version; let _: &bardo::Language = _language; let _: &Option<String> = _description; let _: &Option<String> = _author; let _: &Option<String> = _license; let _: &bardo::Api = _api; let _: &Option<String> = _entry; let _: &Vec<bardo::config::Permission> = _permissions; let _: &serde_json::Map<String, serde_json::Value> = _settings; let _: &std::collections::BTreeMap<String, bardo::SettingRange> = _ranges; let _: &std::collections::BTreeMap<String, Vec<serde_json::Value>> = _choices; let _: &Vec<bardo::GameEventInfo> = _events; let _: &Vec<String> = _subscribes; let _: &Option<Vec<String>> = _emits; let _: &Vec<String> = _requires; let _: &Vec<String> = _conflicts; let _: &Vec<bardo::Ability> = _needs; let _: &Option<std::num::NonZeroU32> = _storage_version; let _: &bardo::FuzzRules = _fuzz; let _: &Option<bardo::BuildCommand> = _build; }
    fn allowed_values(a: &bardo::Manifest, b: &str) -> Option<String> { bardo::Manifest::allowed_values(a, b) }
    fn abilities(a: &bardo::Manifest) -> Vec<bardo::Ability> { bardo::Manifest::abilities(a) }
    const _: &str = bardo::Manifest::FILE_NAME;
    fn parse(a: &str, b: &str) -> Result<bardo::Manifest, bardo::config::FileError> { bardo::Manifest::parse(a, b) }
    fn schema() -> serde_json::Value { bardo::Manifest::schema() }
    fn _traits(it: bardo::Manifest) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::SettingRange) { let bardo::SettingRange { min: _min, max: _max, .. } = it; let _: &Option<f64> = _min; let _: &Option<f64> = _max; }
    fn _traits(it: bardo::SettingRange) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned + std::fmt::Display { it }
};
const _: () = {
    fn _fields(it: &bardo::Package) { let bardo::Package { .. } = it;  }
    fn read_under(a: impl AsRef<std::path::Path>, b: &bardo::config::Config, c: Option<&str>) -> Result<bardo::Package, bardo::Error> { bardo::Package::read_under(a, b, c) }
    fn from_component_under(a: &str, b: impl AsRef<[u8]>, c: Option<&str>, d: &bardo::config::Config) -> Result<bardo::Package, bardo::Error> { bardo::Package::from_component_under(a, b, c, d) }
    fn signed(a: &bardo::Package) -> Option<&bardo::Signed> { bardo::Package::signed(a) }
    const _: usize = bardo::Package::MAX_BYTES;
    const _: &str = bardo::Package::BUILT_PATH;
    fn read(a: impl AsRef<std::path::Path>) -> Result<bardo::Package, bardo::Error> { bardo::Package::read(a) }
    fn read_pinned(a: impl AsRef<std::path::Path>, b: Option<&str>) -> Result<bardo::Package, bardo::Error> { bardo::Package::read_pinned(a, b) }
    fn from_lua(a: &str, b: impl Into<Vec<u8>>) -> bardo::Package { bardo::Package::from_lua(a, b) }
    fn from_component(a: &str, b: impl AsRef<[u8]>) -> Result<bardo::Package, bardo::Error> { bardo::Package::from_component(a, b) }
    fn with_manifest(a: bardo::Package, b: &str) -> Result<bardo::Package, bardo::Error> { bardo::Package::with_manifest(a, b) }
    fn name(a: &bardo::Package) -> &str { bardo::Package::name(a) }
    fn manifest(a: &bardo::Package) -> Option<&bardo::Manifest> { bardo::Package::manifest(a) }
    fn api(a: &bardo::Package) -> bardo::Api { bardo::Package::api(a) }
    fn scripts(a: &bardo::Package) -> impl Iterator<Item = (&str, &[u8], )> { bardo::Package::scripts(a) }
    fn sha256(a: &bardo::Package) -> String { bardo::Package::sha256(a) }
    fn check_pin(a: &bardo::Package, b: &str) -> Result<(), bardo::Error> { bardo::Package::check_pin(a, b) }
    fn to_bytes(a: &bardo::Package) -> Vec<u8> { bardo::Package::to_bytes(a) }
    fn _traits(it: bardo::Package) -> impl Send + Sync + Clone { it }
};
const _: () = {
    fn _fields(it: &bardo::Runtime) { let bardo::Runtime { .. } = it;  }
    fn new() -> Result<bardo::Runtime, bardo::Error> { bardo::Runtime::new() }
    fn builder() -> bardo::RuntimeBuilder { bardo::Runtime::builder() }
    fn compile(a: &bardo::Runtime, b: &bardo::Package) -> Result<bardo::Gamemode, bardo::Error> { bardo::Runtime::compile(a, b) }
    fn compile_as_child() -> std::io::Result<()> { bardo::Runtime::compile_as_child() }
    fn _traits(it: bardo::Runtime) -> impl Send + Sync + Clone { it }
};
const _: () = {
    fn _fields(it: &bardo::RuntimeBuilder) { let bardo::RuntimeBuilder { .. } = it;  }
    fn cache_dir(a: bardo::RuntimeBuilder, b: impl Into<std::path::PathBuf>) -> bardo::RuntimeBuilder { bardo::RuntimeBuilder::cache_dir(a, b) }
    fn compile_in_child(a: bardo::RuntimeBuilder, b: impl Into<std::path::PathBuf>, c: impl IntoIterator<Item = impl Into<std::ffi::OsString>>, d: std::time::Duration) -> bardo::RuntimeBuilder { bardo::RuntimeBuilder::compile_in_child(a, b, c, d) }
    fn build(a: bardo::RuntimeBuilder) -> Result<bardo::Runtime, bardo::Error> { bardo::RuntimeBuilder::build(a) }
    fn _traits(it: bardo::RuntimeBuilder) -> impl Send + Sync + Default { it }
};
const _: () = {
    const _: &str = bardo::WIT_VERSION;
};
const _: () = {
    fn _fields(it: &bardo::Signed) { let bardo::Signed { key: _key, name: _name, version: _version, .. } = it; let _: &String = _key; let _: &String = _name; let _: &String = _version; }
    fn _traits(it: bardo::Signed) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq { it }
};
const _: () = {
    fn _fields(it: &bardo::AuditReport) { let bardo::AuditReport { world: _world, at: _at, balanced: _balanced, items: _items, locks: _locks, audit: _audit, .. } = it; let _: &bardo::Text = _world; let _: &u64 = _at; let _: &bool = _balanced; let _: &std::collections::BTreeMap<bardo::Text, bardo::Account> = _items; let _: &Vec<bardo::LockInfo> = _locks; let _: &Vec<bardo::Event> = _audit; }
    fn _traits(it: bardo::AuditReport) -> impl Send + Sync + Clone + std::fmt::Debug + serde::Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo::SimulatedDisk) { let bardo::SimulatedDisk { .. } = it;  }
    fn new(a: Option<&[u8]>) -> Result<bardo::SimulatedDisk, bardo::Error> { bardo::SimulatedDisk::new(a) }
    fn fail(a: &bardo::SimulatedDisk, b: &str) { bardo::SimulatedDisk::fail(a, b) }
    fn fail_after_writing(a: &bardo::SimulatedDisk, b: &str) { bardo::SimulatedDisk::fail_after_writing(a, b) }
    fn heal(a: &bardo::SimulatedDisk) { bardo::SimulatedDisk::heal(a) }
    fn snapshot(a: &bardo::SimulatedDisk) -> Result<Vec<u8>, bardo::Error> { bardo::SimulatedDisk::snapshot(a) }
    fn _traits(it: bardo::SimulatedDisk) -> impl Send + Sync + Clone { it }
};
const _: () = {
    fn audit(a: impl AsRef<std::path::Path>) -> Result<bardo::AuditReport, bardo::Error> { bardo::audit(a) }
};
const _: () = {
    fn backup(a: impl AsRef<std::path::Path>, b: impl AsRef<std::path::Path>) -> Result<(), bardo::Error> { bardo::backup(a, b) }
};
const _: () = {
    fn restore(a: impl AsRef<std::path::Path>, b: impl AsRef<std::path::Path>) -> Result<Option<std::path::PathBuf>, bardo::Error> { bardo::restore(a, b) }
};
const _: () = {
    fn _cases(it: &bardo::Cause) { match it {
        bardo::Cause::Start { .. } => {  }
        bardo::Cause::Command { now: _now, command: _command, .. } => { let _: &u64 = _now; let _: &bardo::command::Command = _command; }
        bardo::Cause::Advance { now: _now, .. } => { let _: &u64 = _now; }
        bardo::Cause::Rejection { .. } => {  }
        bardo::Cause::Offer { gamemode: _gamemode, .. } => { let _: &bardo::Gamemode = _gamemode; }
        bardo::Cause::WriteFailure { error: _error, .. } => { let _: &String = _error; }
        bardo::Cause::Recovery { .. } => {  }
        _ => {}
    } }
    fn _traits(it: bardo::Cause) -> impl Send + Sync + Clone { it }
};
const _: () = {
    struct Least; impl bardo::Observer for Least { fn step(self: &mut Self, _: bardo::Cause, _: &bardo::Step) { loop {} } }
    struct All; impl bardo::Observer for All { fn opening(self: &mut Self, _: &bardo::Opening<'_>) -> Result<(), bardo::Error> { loop {} } fn step(self: &mut Self, _: bardo::Cause, _: &bardo::Step) { loop {} } fn undone(self: &mut Self, _: bardo::Cause, _: &bardo::Step) { loop {} } }
};
const _: () = {
    fn _fields<'a>(it: &bardo::Opening<'a>) { let bardo::Opening { id: _id, config: _config, gamemodes: _gamemodes, keeps_events: _keeps_events, is_loaded: _is_loaded, .. } = it; let _: &&'a str = _id; let _: &&'a bardo::config::Config = _config; let _: &&'a [bardo::Gamemode] = _gamemodes; let _: &bool = _keeps_events; let _: &bool = _is_loaded; }
    fn snapshot<'t>(a: &bardo::Opening<'t>) -> Result<Vec<u8>, bardo::Error> { bardo::Opening::snapshot(a) }
    fn _traits<'a>(it: bardo::Opening<'a>) -> impl Send + Sync { it }
};
const _: () = {
    fn _fields(it: &bardo::World) { let bardo::World { .. } = it;  }
    fn storage_error(a: &bardo::World) -> Option<String> { bardo::World::storage_error(a) }
    fn has_ended(a: &bardo::World) -> bool { bardo::World::has_ended(a) }
    fn events_after(a: &bardo::World, b: u64) -> Option<impl Iterator<Item = &bardo::Event>> { bardo::World::events_after(a, b) }
    fn writing_since(a: &bardo::World) -> Option<std::time::Instant> { bardo::World::writing_since(a) }
    fn snapshot(a: &mut bardo::World) -> Result<Vec<u8>, bardo::Error> { bardo::World::snapshot(a) }
    fn builder(a: bardo::config::Config) -> bardo::WorldBuilder { bardo::World::builder(a) }
    fn submit(a: &mut bardo::World, b: u64, c: impl Into<bardo::command::Command>) { bardo::World::submit(a, b, c) }
    fn reject(a: &mut bardo::World, b: bardo::BadCommand) { bardo::World::reject(a, b) }
    fn advance(a: &mut bardo::World, b: u64) -> Result<(), bardo::Refusal> { bardo::World::advance(a, b) }
    fn poll(a: &mut bardo::World) -> Option<bardo::Step> { bardo::World::poll(a) }
    fn next_deadline(a: &bardo::World) -> Option<u64> { bardo::World::next_deadline(a) }
    fn execute(a: &mut bardo::World, b: u64, c: impl Into<bardo::command::Command>) -> bardo::Step { bardo::World::execute(a, b, c) }
    fn flush(a: &mut bardo::World) { bardo::World::flush(a) }
    fn now(a: &bardo::World) -> u64 { bardo::World::now(a) }
    fn config(a: &bardo::World) -> &bardo::config::Config { bardo::World::config(a) }
    fn is_busy(a: &bardo::World) -> bool { bardo::World::is_busy(a) }
    fn is_failing(a: &bardo::World) -> bool { bardo::World::is_failing(a) }
    fn peek(a: &bardo::World, b: impl Into<bardo::command::Op>) -> Result<bardo::Answer, bardo::Refusal> { bardo::World::peek(a, b) }
    fn destinations(a: &bardo::World) -> Vec<bardo::Text> { bardo::World::destinations(a) }
    fn offer(a: &mut bardo::World, b: &bardo::Gamemode) -> Result<(), bardo::Error> { bardo::World::offer(a, b) }
    fn close(a: bardo::World) -> Vec<bardo::Step> { bardo::World::close(a) }
    fn _traits(it: bardo::World) -> impl Send { it }
};
const _: () = {
    fn _fields(it: &bardo::WorldBuilder) { let bardo::WorldBuilder { .. } = it;  }
    fn gamemode(a: bardo::WorldBuilder, b: &bardo::Gamemode) -> bardo::WorldBuilder { bardo::WorldBuilder::gamemode(a, b) }
    fn store(a: bardo::WorldBuilder, b: impl bardo::store::Store + 'static) -> bardo::WorldBuilder { bardo::WorldBuilder::store(a, b) }
    fn database(a: bardo::WorldBuilder, b: impl Into<std::path::PathBuf>) -> bardo::WorldBuilder { bardo::WorldBuilder::database(a, b) }
    fn simulated_disk(a: bardo::WorldBuilder, b: &bardo::SimulatedDisk) -> bardo::WorldBuilder { bardo::WorldBuilder::simulated_disk(a, b) }
    fn snapshot(a: bardo::WorldBuilder, b: impl Into<Vec<u8>>) -> bardo::WorldBuilder { bardo::WorldBuilder::snapshot(a, b) }
    fn id(a: bardo::WorldBuilder, b: impl Into<String>) -> bardo::WorldBuilder { bardo::WorldBuilder::id(a, b) }
    fn keep_events(a: bardo::WorldBuilder) -> bardo::WorldBuilder { bardo::WorldBuilder::keep_events(a) }
    fn real_time(a: bardo::WorldBuilder) -> bardo::WorldBuilder { bardo::WorldBuilder::real_time(a) }
    fn on_stored(a: bardo::WorldBuilder, b: impl Fn() + Send + 'static) -> bardo::WorldBuilder { bardo::WorldBuilder::on_stored(a, b) }
    fn observer(a: bardo::WorldBuilder, b: impl bardo::Observer + 'static) -> bardo::WorldBuilder { bardo::WorldBuilder::observer(a, b) }
    fn open(a: bardo::WorldBuilder) -> Result<bardo::World, bardo::Error> { bardo::WorldBuilder::open(a) }
    fn _traits(it: bardo::WorldBuilder) -> impl Send { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Command) { let bardo::command::Command { op: _op, id: _id, at: _at, key: _key, .. } = it; let _: &bardo::command::Op = _op; let _: &Option<bardo::Json> = _id; let _: &Option<u64> = _at; let _: &Option<bardo::Text> = _key; }
    fn id(a: bardo::command::Command, b: impl Into<bardo::Json>) -> bardo::command::Command { bardo::command::Command::id(a, b) }
    fn key(a: bardo::command::Command, b: impl Into<bardo::Text>) -> bardo::command::Command { bardo::command::Command::key(a, b) }
    fn parse(a: impl AsRef<[u8]>) -> Result<bardo::command::Command, bardo::BadCommand> { bardo::command::Command::parse(a) }
    fn from_value(a: serde_json::Value) -> Result<bardo::command::Command, bardo::BadCommand> { bardo::command::Command::from_value(a) }
    fn _traits(it: bardo::command::Command) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::command::Op) { match it {
        bardo::command::Op::Hello { 0: _0 } => { let _: &bardo::command::Hello = _0; }
        bardo::command::Op::Join { 0: _0 } => { let _: &bardo::command::Join = _0; }
        bardo::command::Op::Leave { 0: _0 } => { let _: &bardo::command::Leave = _0; }
        bardo::command::Op::Move { 0: _0 } => { let _: &bardo::command::Move = _0; }
        bardo::command::Op::Death { 0: _0 } => { let _: &bardo::command::Death = _0; }
        bardo::command::Op::Respawn { 0: _0 } => { let _: &bardo::command::Respawn = _0; }
        bardo::command::Op::Confirm { 0: _0 } => { let _: &bardo::command::Confirm = _0; }
        bardo::command::Op::ForceSpawn { 0: _0 } => { let _: &bardo::command::ForceSpawn = _0; }
        bardo::command::Op::Set { 0: _0 } => { let _: &bardo::command::Set = _0; }
        bardo::command::Op::Give { 0: _0 } => { let _: &bardo::command::Give = _0; }
        bardo::command::Op::Take { 0: _0 } => { let _: &bardo::command::Take = _0; }
        bardo::command::Op::Equip { 0: _0 } => { let _: &bardo::command::Equip = _0; }
        bardo::command::Op::Unequip { 0: _0 } => { let _: &bardo::command::Unequip = _0; }
        bardo::command::Op::SetItems { 0: _0 } => { let _: &bardo::command::SetItems = _0; }
        bardo::command::Op::Open { 0: _0 } => { let _: &bardo::command::Open = _0; }
        bardo::command::Op::Bless { 0: _0 } => { let _: &bardo::command::Bless = _0; }
        bardo::command::Op::Repair { 0: _0 } => { let _: &bardo::command::Repair = _0; }
        bardo::command::Op::Loot { 0: _0 } => { let _: &bardo::command::Loot = _0; }
        bardo::command::Op::GameEvent { 0: _0 } => { let _: &bardo::command::GameEvent = _0; }
        bardo::command::Op::Tick { 0: _0 } => { let _: &bardo::command::Tick = _0; }
        bardo::command::Op::Player { 0: _0 } => { let _: &bardo::command::Player = _0; }
        bardo::command::Op::Players { 0: _0 } => { let _: &bardo::command::Players = _0; }
        bardo::command::Op::Locks { 0: _0 } => { let _: &bardo::command::Locks = _0; }
        bardo::command::Op::Graves { 0: _0 } => { let _: &bardo::command::Graves = _0; }
        bardo::command::Op::Ledger { 0: _0 } => { let _: &bardo::command::Ledger = _0; }
        bardo::command::Op::Mods { 0: _0 } => { let _: &bardo::command::Mods = _0; }
        bardo::command::Op::Load { 0: _0 } => { let _: &bardo::command::Load = _0; }
        bardo::command::Op::Unload { 0: _0 } => { let _: &bardo::command::Unload = _0; }
        bardo::command::Op::Reload { 0: _0 } => { let _: &bardo::command::Reload = _0; }
        bardo::command::Op::LeaveAll { 0: _0 } => { let _: &bardo::command::LeaveAll = _0; }
        bardo::command::Op::Orders { 0: _0 } => { let _: &bardo::command::Orders = _0; }
        bardo::command::Op::Saved { 0: _0 } => { let _: &bardo::command::Saved = _0; }
        bardo::command::Op::Carrying { 0: _0 } => { let _: &bardo::command::Carrying = _0; }
        bardo::command::Op::Hit { 0: _0 } => { let _: &bardo::command::Hit = _0; }
        bardo::command::Op::History { 0: _0 } => { let _: &bardo::command::History = _0; }
        bardo::command::Op::Storage { 0: _0 } => { let _: &bardo::command::Storage = _0; }
        bardo::command::Op::InspectGrave { 0: _0 } => { let _: &bardo::command::InspectGrave = _0; }
        bardo::command::Op::ReturnGrave { 0: _0 } => { let _: &bardo::command::ReturnGrave = _0; }
        bardo::command::Op::MoveGrave { 0: _0 } => { let _: &bardo::command::MoveGrave = _0; }
        bardo::command::Op::SendPlayer { 0: _0 } => { let _: &bardo::command::SendPlayer = _0; }
        _ => {}
    } }
    fn name(a: &bardo::command::Op) -> &'static str { bardo::command::Op::name(a) }
    fn is_query(a: &bardo::command::Op) -> bool { bardo::command::Op::is_query(a) }
    fn _traits(it: bardo::command::Op) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + From<bardo::command::Hello> + From<bardo::command::Join> + From<bardo::command::Leave> + From<bardo::command::Move> + From<bardo::command::Death> + From<bardo::command::Respawn> + From<bardo::command::Confirm> + From<bardo::command::ForceSpawn> + From<bardo::command::Set> + From<bardo::command::Give> + From<bardo::command::Take> + From<bardo::command::Equip> + From<bardo::command::Unequip> + From<bardo::command::SetItems> + From<bardo::command::Open> + From<bardo::command::Bless> + From<bardo::command::Repair> + From<bardo::command::Loot> + From<bardo::command::GameEvent> + From<bardo::command::Tick> + From<bardo::command::Player> + From<bardo::command::Players> + From<bardo::command::Locks> + From<bardo::command::Graves> + From<bardo::command::Ledger> + From<bardo::command::Mods> + From<bardo::command::Load> + From<bardo::command::Unload> + From<bardo::command::Reload> + From<bardo::command::LeaveAll> + From<bardo::command::Orders> + From<bardo::command::Saved> + From<bardo::command::Carrying> + From<bardo::command::Hit> + From<bardo::command::History> + From<bardo::command::Storage> + From<bardo::command::InspectGrave> + From<bardo::command::ReturnGrave> + From<bardo::command::MoveGrave> + From<bardo::command::SendPlayer> { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Hello) { let bardo::command::Hello { since: _since, can: _can, .. } = it; let _: &Option<u64> = _since; let _: &Option<bardo::Abilities> = _can; }
    fn new() -> bardo::command::Hello { bardo::command::Hello::new() }
    fn since(a: bardo::command::Hello, b: u64) -> bardo::command::Hello { bardo::command::Hello::since(a, b) }
    fn can(a: bardo::command::Hello, b: impl Into<bardo::Abilities>) -> bardo::command::Hello { bardo::command::Hello::can(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Hello> { it } };
    fn _traits(it: bardo::command::Hello) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Join) { let bardo::command::Join { player: _player, name: _name, team: _team, position: _position, interior: _interior, placed: _placed, .. } = it; let _: &bardo::Text = _player; let _: &Option<bardo::Text> = _name; let _: &Option<bardo::Text> = _team; let _: &Option<bardo::Vec3> = _position; let _: &Option<u32> = _interior; let _: &Option<bool> = _placed; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Join { bardo::command::Join::new(a) }
    fn name(a: bardo::command::Join, b: impl Into<bardo::Text>) -> bardo::command::Join { bardo::command::Join::name(a, b) }
    fn team(a: bardo::command::Join, b: impl Into<bardo::Text>) -> bardo::command::Join { bardo::command::Join::team(a, b) }
    fn position(a: bardo::command::Join, b: impl Into<bardo::Vec3>) -> bardo::command::Join { bardo::command::Join::position(a, b) }
    fn interior(a: bardo::command::Join, b: u32) -> bardo::command::Join { bardo::command::Join::interior(a, b) }
    fn placed(a: bardo::command::Join, b: impl Into<bool>) -> bardo::command::Join { bardo::command::Join::placed(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Join> { it } };
    fn _traits(it: bardo::command::Join) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Leave) { let bardo::command::Leave { player: _player, .. } = it; let _: &bardo::Text = _player; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Leave { bardo::command::Leave::new(a) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Leave> { it } };
    fn _traits(it: bardo::command::Leave) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Move) { let bardo::command::Move { player: _player, position: _position, interior: _interior, .. } = it; let _: &bardo::Text = _player; let _: &bardo::Vec3 = _position; let _: &Option<u32> = _interior; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Vec3>) -> bardo::command::Move { bardo::command::Move::new(a, b) }
    fn interior(a: bardo::command::Move, b: u32) -> bardo::command::Move { bardo::command::Move::interior(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Move> { it } };
    fn _traits(it: bardo::command::Move) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Death) { let bardo::command::Death { player: _player, life: _life, killer: _killer, killed_by: _killed_by, weapon: _weapon, body_part: _body_part, position: _position, interior: _interior, inventory: _inventory, equipment: _equipment, revision: _revision, order: _order, attackers: _attackers, .. } = it; let _: &bardo::Text = _player; let _: &Option<u64> = _life; let _: &Option<bardo::Text> = _killer; let _: &Option<bardo::Text> = _killed_by; let _: &Option<bardo::Text> = _weapon; let _: &Option<bardo::Text> = _body_part; let _: &Option<bardo::Vec3> = _position; let _: &Option<u32> = _interior; let _: &Option<bardo::Stacks> = _inventory; let _: &Option<bardo::Equipment> = _equipment; let _: &Option<u64> = _revision; let _: &Option<u64> = _order; let _: &Option<bardo::ReportedAttackers> = _attackers; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Death { bardo::command::Death::new(a) }
    fn life(a: bardo::command::Death, b: u64) -> bardo::command::Death { bardo::command::Death::life(a, b) }
    fn killer(a: bardo::command::Death, b: impl Into<bardo::Text>) -> bardo::command::Death { bardo::command::Death::killer(a, b) }
    fn killed_by(a: bardo::command::Death, b: impl Into<bardo::Text>) -> bardo::command::Death { bardo::command::Death::killed_by(a, b) }
    fn weapon(a: bardo::command::Death, b: impl Into<bardo::Text>) -> bardo::command::Death { bardo::command::Death::weapon(a, b) }
    fn body_part(a: bardo::command::Death, b: impl Into<bardo::Text>) -> bardo::command::Death { bardo::command::Death::body_part(a, b) }
    fn position(a: bardo::command::Death, b: impl Into<bardo::Vec3>) -> bardo::command::Death { bardo::command::Death::position(a, b) }
    fn interior(a: bardo::command::Death, b: u32) -> bardo::command::Death { bardo::command::Death::interior(a, b) }
    fn inventory(a: bardo::command::Death, b: impl Into<bardo::Stacks>) -> bardo::command::Death { bardo::command::Death::inventory(a, b) }
    fn equipment(a: bardo::command::Death, b: impl Into<bardo::Equipment>) -> bardo::command::Death { bardo::command::Death::equipment(a, b) }
    fn revision(a: bardo::command::Death, b: u64) -> bardo::command::Death { bardo::command::Death::revision(a, b) }
    fn order(a: bardo::command::Death, b: u64) -> bardo::command::Death { bardo::command::Death::order(a, b) }
    fn attackers(a: bardo::command::Death, b: impl Into<bardo::ReportedAttackers>) -> bardo::command::Death { bardo::command::Death::attackers(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Death> { it } };
    fn _traits(it: bardo::command::Death) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Respawn) { let bardo::command::Respawn { player: _player, data: _data, .. } = it; let _: &bardo::Text = _player; let _: &Option<bardo::Json> = _data; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Respawn { bardo::command::Respawn::new(a) }
    fn data(a: bardo::command::Respawn, b: impl Into<bardo::Json>) -> bardo::command::Respawn { bardo::command::Respawn::data(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Respawn> { it } };
    fn _traits(it: bardo::command::Respawn) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Confirm) { let bardo::command::Confirm { player: _player, life: _life, .. } = it; let _: &bardo::Text = _player; let _: &Option<u64> = _life; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Confirm { bardo::command::Confirm::new(a) }
    fn life(a: bardo::command::Confirm, b: u64) -> bardo::command::Confirm { bardo::command::Confirm::life(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Confirm> { it } };
    fn _traits(it: bardo::command::Confirm) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::ForceSpawn) { let bardo::command::ForceSpawn { player: _player, position: _position, heading: _heading, interior: _interior, .. } = it; let _: &bardo::Text = _player; let _: &Option<bardo::Vec3> = _position; let _: &Option<f64> = _heading; let _: &Option<u32> = _interior; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::ForceSpawn { bardo::command::ForceSpawn::new(a) }
    fn position(a: bardo::command::ForceSpawn, b: impl Into<bardo::Vec3>) -> bardo::command::ForceSpawn { bardo::command::ForceSpawn::position(a, b) }
    fn heading(a: bardo::command::ForceSpawn, b: impl Into<f64>) -> bardo::command::ForceSpawn { bardo::command::ForceSpawn::heading(a, b) }
    fn interior(a: bardo::command::ForceSpawn, b: u32) -> bardo::command::ForceSpawn { bardo::command::ForceSpawn::interior(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::ForceSpawn> { it } };
    fn _traits(it: bardo::command::ForceSpawn) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Set) { let bardo::command::Set { player: _player, team: _team, duel: _duel, skulled: _skulled, protect_item: _protect_item, prayer: _prayer, grave_tier: _grave_tier, .. } = it; let _: &bardo::Text = _player; let _: &Option<bardo::Text> = _team; let _: &Option<bool> = _duel; let _: &Option<bool> = _skulled; let _: &Option<bool> = _protect_item; let _: &Option<u32> = _prayer; let _: &Option<bardo::Text> = _grave_tier; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Set { bardo::command::Set::new(a) }
    fn team(a: bardo::command::Set, b: impl Into<bardo::Text>) -> bardo::command::Set { bardo::command::Set::team(a, b) }
    fn duel(a: bardo::command::Set, b: impl Into<bool>) -> bardo::command::Set { bardo::command::Set::duel(a, b) }
    fn skulled(a: bardo::command::Set, b: impl Into<bool>) -> bardo::command::Set { bardo::command::Set::skulled(a, b) }
    fn protect_item(a: bardo::command::Set, b: impl Into<bool>) -> bardo::command::Set { bardo::command::Set::protect_item(a, b) }
    fn prayer(a: bardo::command::Set, b: u32) -> bardo::command::Set { bardo::command::Set::prayer(a, b) }
    fn grave_tier(a: bardo::command::Set, b: impl Into<bardo::Text>) -> bardo::command::Set { bardo::command::Set::grave_tier(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Set> { it } };
    fn _traits(it: bardo::command::Set) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Give) { let bardo::command::Give { player: _player, item: _item, quantity: _quantity, data: _data, .. } = it; let _: &bardo::Text = _player; let _: &bardo::Text = _item; let _: &u32 = _quantity; let _: &Option<bardo::Json> = _data; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>, c: u32) -> bardo::command::Give { bardo::command::Give::new(a, b, c) }
    fn data(a: bardo::command::Give, b: impl Into<bardo::Json>) -> bardo::command::Give { bardo::command::Give::data(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Give> { it } };
    fn _traits(it: bardo::command::Give) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Take) { let bardo::command::Take { player: _player, item: _item, quantity: _quantity, data: _data, .. } = it; let _: &bardo::Text = _player; let _: &bardo::Text = _item; let _: &u32 = _quantity; let _: &Option<bardo::Json> = _data; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>, c: u32) -> bardo::command::Take { bardo::command::Take::new(a, b, c) }
    fn data(a: bardo::command::Take, b: impl Into<bardo::Json>) -> bardo::command::Take { bardo::command::Take::data(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Take> { it } };
    fn _traits(it: bardo::command::Take) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Equip) { let bardo::command::Equip { player: _player, slot: _slot, item: _item, data: _data, .. } = it; let _: &bardo::Text = _player; let _: &bardo::Text = _slot; let _: &bardo::Text = _item; let _: &Option<bardo::Json> = _data; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>, c: impl Into<bardo::Text>) -> bardo::command::Equip { bardo::command::Equip::new(a, b, c) }
    fn data(a: bardo::command::Equip, b: impl Into<bardo::Json>) -> bardo::command::Equip { bardo::command::Equip::data(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Equip> { it } };
    fn _traits(it: bardo::command::Equip) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Unequip) { let bardo::command::Unequip { player: _player, slot: _slot, .. } = it; let _: &bardo::Text = _player; let _: &bardo::Text = _slot; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>) -> bardo::command::Unequip { bardo::command::Unequip::new(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Unequip> { it } };
    fn _traits(it: bardo::command::Unequip) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::SetItems) { let bardo::command::SetItems { player: _player, revision: _revision, inventory: _inventory, equipment: _equipment, .. } = it; let _: &bardo::Text = _player; let _: &u64 = _revision; let _: &bardo::Stacks = _inventory; let _: &bardo::Equipment = _equipment; }
    fn new(a: impl Into<bardo::Text>, b: u64, c: impl Into<bardo::Stacks>, d: impl Into<bardo::Equipment>) -> bardo::command::SetItems { bardo::command::SetItems::new(a, b, c, d) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::SetItems> { it } };
    fn _traits(it: bardo::command::SetItems) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Open) { let bardo::command::Open { player: _player, grave: _grave, position: _position, interior: _interior, .. } = it; let _: &bardo::Text = _player; let _: &bardo::Text = _grave; let _: &Option<bardo::Vec3> = _position; let _: &Option<u32> = _interior; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>) -> bardo::command::Open { bardo::command::Open::new(a, b) }
    fn position(a: bardo::command::Open, b: impl Into<bardo::Vec3>) -> bardo::command::Open { bardo::command::Open::position(a, b) }
    fn interior(a: bardo::command::Open, b: u32) -> bardo::command::Open { bardo::command::Open::interior(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Open> { it } };
    fn _traits(it: bardo::command::Open) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Bless) { let bardo::command::Bless { player: _player, grave: _grave, position: _position, interior: _interior, .. } = it; let _: &bardo::Text = _player; let _: &bardo::Text = _grave; let _: &Option<bardo::Vec3> = _position; let _: &Option<u32> = _interior; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>) -> bardo::command::Bless { bardo::command::Bless::new(a, b) }
    fn position(a: bardo::command::Bless, b: impl Into<bardo::Vec3>) -> bardo::command::Bless { bardo::command::Bless::position(a, b) }
    fn interior(a: bardo::command::Bless, b: u32) -> bardo::command::Bless { bardo::command::Bless::interior(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Bless> { it } };
    fn _traits(it: bardo::command::Bless) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Repair) { let bardo::command::Repair { player: _player, grave: _grave, position: _position, interior: _interior, .. } = it; let _: &bardo::Text = _player; let _: &bardo::Text = _grave; let _: &Option<bardo::Vec3> = _position; let _: &Option<u32> = _interior; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>) -> bardo::command::Repair { bardo::command::Repair::new(a, b) }
    fn position(a: bardo::command::Repair, b: impl Into<bardo::Vec3>) -> bardo::command::Repair { bardo::command::Repair::position(a, b) }
    fn interior(a: bardo::command::Repair, b: u32) -> bardo::command::Repair { bardo::command::Repair::interior(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Repair> { it } };
    fn _traits(it: bardo::command::Repair) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Loot) { let bardo::command::Loot { player: _player, grave: _grave, item: _item, quantity: _quantity, position: _position, interior: _interior, .. } = it; let _: &bardo::Text = _player; let _: &bardo::Text = _grave; let _: &Option<bardo::Text> = _item; let _: &Option<u32> = _quantity; let _: &Option<bardo::Vec3> = _position; let _: &Option<u32> = _interior; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>) -> bardo::command::Loot { bardo::command::Loot::new(a, b) }
    fn item(a: bardo::command::Loot, b: impl Into<bardo::Text>) -> bardo::command::Loot { bardo::command::Loot::item(a, b) }
    fn quantity(a: bardo::command::Loot, b: u32) -> bardo::command::Loot { bardo::command::Loot::quantity(a, b) }
    fn position(a: bardo::command::Loot, b: impl Into<bardo::Vec3>) -> bardo::command::Loot { bardo::command::Loot::position(a, b) }
    fn interior(a: bardo::command::Loot, b: u32) -> bardo::command::Loot { bardo::command::Loot::interior(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Loot> { it } };
    fn _traits(it: bardo::command::Loot) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::GameEvent) { let bardo::command::GameEvent { name: _name, player: _player, data: _data, .. } = it; let _: &bardo::Text = _name; let _: &Option<bardo::Text> = _player; let _: &Option<bardo::Json> = _data; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::GameEvent { bardo::command::GameEvent::new(a) }
    fn player(a: bardo::command::GameEvent, b: impl Into<bardo::Text>) -> bardo::command::GameEvent { bardo::command::GameEvent::player(a, b) }
    fn data(a: bardo::command::GameEvent, b: impl Into<bardo::Json>) -> bardo::command::GameEvent { bardo::command::GameEvent::data(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::GameEvent> { it } };
    fn _traits(it: bardo::command::GameEvent) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Tick) { let bardo::command::Tick { .. } = it;  }
    fn new() -> bardo::command::Tick { bardo::command::Tick::new() }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Tick> { it } };
    fn _traits(it: bardo::command::Tick) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Player) { let bardo::command::Player { player: _player, .. } = it; let _: &bardo::Text = _player; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Player { bardo::command::Player::new(a) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Player> { it } };
    fn _traits(it: bardo::command::Player) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Players) { let bardo::command::Players { after: _after, limit: _limit, search: _search, online: _online, .. } = it; let _: &Option<u64> = _after; let _: &Option<u32> = _limit; let _: &Option<bardo::Text> = _search; let _: &Option<bool> = _online; }
    fn new() -> bardo::command::Players { bardo::command::Players::new() }
    fn after(a: bardo::command::Players, b: u64) -> bardo::command::Players { bardo::command::Players::after(a, b) }
    fn limit(a: bardo::command::Players, b: u32) -> bardo::command::Players { bardo::command::Players::limit(a, b) }
    fn search(a: bardo::command::Players, b: impl Into<bardo::Text>) -> bardo::command::Players { bardo::command::Players::search(a, b) }
    fn online(a: bardo::command::Players, b: impl Into<bool>) -> bardo::command::Players { bardo::command::Players::online(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Players> { it } };
    fn _traits(it: bardo::command::Players) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Locks) { let bardo::command::Locks { after: _after, limit: _limit, .. } = it; let _: &Option<u64> = _after; let _: &Option<u32> = _limit; }
    fn new() -> bardo::command::Locks { bardo::command::Locks::new() }
    fn after(a: bardo::command::Locks, b: u64) -> bardo::command::Locks { bardo::command::Locks::after(a, b) }
    fn limit(a: bardo::command::Locks, b: u32) -> bardo::command::Locks { bardo::command::Locks::limit(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Locks> { it } };
    fn _traits(it: bardo::command::Locks) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Graves) { let bardo::command::Graves { after: _after, limit: _limit, owner: _owner, .. } = it; let _: &Option<u64> = _after; let _: &Option<u32> = _limit; let _: &Option<bardo::Text> = _owner; }
    fn new() -> bardo::command::Graves { bardo::command::Graves::new() }
    fn after(a: bardo::command::Graves, b: u64) -> bardo::command::Graves { bardo::command::Graves::after(a, b) }
    fn limit(a: bardo::command::Graves, b: u32) -> bardo::command::Graves { bardo::command::Graves::limit(a, b) }
    fn owner(a: bardo::command::Graves, b: impl Into<bardo::Text>) -> bardo::command::Graves { bardo::command::Graves::owner(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Graves> { it } };
    fn _traits(it: bardo::command::Graves) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Ledger) { let bardo::command::Ledger { .. } = it;  }
    fn new() -> bardo::command::Ledger { bardo::command::Ledger::new() }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Ledger> { it } };
    fn _traits(it: bardo::command::Ledger) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Mods) { let bardo::command::Mods { .. } = it;  }
    fn new() -> bardo::command::Mods { bardo::command::Mods::new() }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Mods> { it } };
    fn _traits(it: bardo::command::Mods) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Load) { let bardo::command::Load { r#mod: _mod, .. } = it; let _: &bardo::Text = _mod; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Load { bardo::command::Load::new(a) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Load> { it } };
    fn _traits(it: bardo::command::Load) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Unload) { let bardo::command::Unload { r#mod: _mod, .. } = it; let _: &bardo::Text = _mod; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Unload { bardo::command::Unload::new(a) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Unload> { it } };
    fn _traits(it: bardo::command::Unload) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Reload) { let bardo::command::Reload { r#mod: _mod, .. } = it; let _: &bardo::Text = _mod; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Reload { bardo::command::Reload::new(a) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Reload> { it } };
    fn _traits(it: bardo::command::Reload) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::LeaveAll) { let bardo::command::LeaveAll { .. } = it;  }
    fn new() -> bardo::command::LeaveAll { bardo::command::LeaveAll::new() }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::LeaveAll> { it } };
    fn _traits(it: bardo::command::LeaveAll) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Orders) { let bardo::command::Orders { player: _player, after: _after, world: _world, .. } = it; let _: &bardo::Text = _player; let _: &u64 = _after; let _: &Option<bardo::Text> = _world; }
    fn new(a: impl Into<bardo::Text>, b: u64) -> bardo::command::Orders { bardo::command::Orders::new(a, b) }
    fn world(a: bardo::command::Orders, b: impl Into<bardo::Text>) -> bardo::command::Orders { bardo::command::Orders::world(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Orders> { it } };
    fn _traits(it: bardo::command::Orders) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Saved) { let bardo::command::Saved { player: _player, order: _order, world: _world, short: _short, .. } = it; let _: &bardo::Text = _player; let _: &u64 = _order; let _: &Option<bardo::Text> = _world; let _: &Option<bardo::Shorts> = _short; }
    fn new(a: impl Into<bardo::Text>, b: u64) -> bardo::command::Saved { bardo::command::Saved::new(a, b) }
    fn world(a: bardo::command::Saved, b: impl Into<bardo::Text>) -> bardo::command::Saved { bardo::command::Saved::world(a, b) }
    fn short(a: bardo::command::Saved, b: impl Into<bardo::Shorts>) -> bardo::command::Saved { bardo::command::Saved::short(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Saved> { it } };
    fn _traits(it: bardo::command::Saved) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Carrying) { let bardo::command::Carrying { player: _player, inventory: _inventory, equipment: _equipment, order: _order, .. } = it; let _: &bardo::Text = _player; let _: &Option<bardo::Stacks> = _inventory; let _: &Option<bardo::Equipment> = _equipment; let _: &Option<u64> = _order; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Carrying { bardo::command::Carrying::new(a) }
    fn inventory(a: bardo::command::Carrying, b: impl Into<bardo::Stacks>) -> bardo::command::Carrying { bardo::command::Carrying::inventory(a, b) }
    fn equipment(a: bardo::command::Carrying, b: impl Into<bardo::Equipment>) -> bardo::command::Carrying { bardo::command::Carrying::equipment(a, b) }
    fn order(a: bardo::command::Carrying, b: u64) -> bardo::command::Carrying { bardo::command::Carrying::order(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Carrying> { it } };
    fn _traits(it: bardo::command::Carrying) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Hit) { let bardo::command::Hit { player: _player, attacker: _attacker, damage: _damage, weapon: _weapon, life: _life, .. } = it; let _: &bardo::Text = _player; let _: &bardo::Text = _attacker; let _: &Option<f64> = _damage; let _: &Option<bardo::Text> = _weapon; let _: &Option<u64> = _life; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>) -> bardo::command::Hit { bardo::command::Hit::new(a, b) }
    fn damage(a: bardo::command::Hit, b: impl Into<f64>) -> bardo::command::Hit { bardo::command::Hit::damage(a, b) }
    fn weapon(a: bardo::command::Hit, b: impl Into<bardo::Text>) -> bardo::command::Hit { bardo::command::Hit::weapon(a, b) }
    fn life(a: bardo::command::Hit, b: u64) -> bardo::command::Hit { bardo::command::Hit::life(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Hit> { it } };
    fn _traits(it: bardo::command::Hit) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::History) { let bardo::command::History { player: _player, after: _after, limit: _limit, .. } = it; let _: &bardo::Text = _player; let _: &Option<u64> = _after; let _: &Option<u32> = _limit; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::History { bardo::command::History::new(a) }
    fn after(a: bardo::command::History, b: u64) -> bardo::command::History { bardo::command::History::after(a, b) }
    fn limit(a: bardo::command::History, b: u32) -> bardo::command::History { bardo::command::History::limit(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::History> { it } };
    fn _traits(it: bardo::command::History) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Storage) { let bardo::command::Storage { r#mod: _mod, prefix: _prefix, after: _after, limit: _limit, .. } = it; let _: &bardo::Text = _mod; let _: &Option<bardo::Text> = _prefix; let _: &Option<bardo::Text> = _after; let _: &Option<u32> = _limit; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Storage { bardo::command::Storage::new(a) }
    fn prefix(a: bardo::command::Storage, b: impl Into<bardo::Text>) -> bardo::command::Storage { bardo::command::Storage::prefix(a, b) }
    fn after(a: bardo::command::Storage, b: impl Into<bardo::Text>) -> bardo::command::Storage { bardo::command::Storage::after(a, b) }
    fn limit(a: bardo::command::Storage, b: u32) -> bardo::command::Storage { bardo::command::Storage::limit(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::Storage> { it } };
    fn _traits(it: bardo::command::Storage) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::InspectGrave) { let bardo::command::InspectGrave { grave: _grave, .. } = it; let _: &bardo::Text = _grave; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::InspectGrave { bardo::command::InspectGrave::new(a) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::InspectGrave> { it } };
    fn _traits(it: bardo::command::InspectGrave) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::ReturnGrave) { let bardo::command::ReturnGrave { grave: _grave, by: _by, reason: _reason, .. } = it; let _: &bardo::Text = _grave; let _: &Option<bardo::Text> = _by; let _: &Option<bardo::Text> = _reason; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::ReturnGrave { bardo::command::ReturnGrave::new(a) }
    fn by(a: bardo::command::ReturnGrave, b: impl Into<bardo::Text>) -> bardo::command::ReturnGrave { bardo::command::ReturnGrave::by(a, b) }
    fn reason(a: bardo::command::ReturnGrave, b: impl Into<bardo::Text>) -> bardo::command::ReturnGrave { bardo::command::ReturnGrave::reason(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::ReturnGrave> { it } };
    fn _traits(it: bardo::command::ReturnGrave) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::MoveGrave) { let bardo::command::MoveGrave { grave: _grave, position: _position, interior: _interior, by: _by, reason: _reason, .. } = it; let _: &bardo::Text = _grave; let _: &Option<bardo::Vec3> = _position; let _: &Option<u32> = _interior; let _: &Option<bardo::Text> = _by; let _: &Option<bardo::Text> = _reason; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::MoveGrave { bardo::command::MoveGrave::new(a) }
    fn position(a: bardo::command::MoveGrave, b: impl Into<bardo::Vec3>) -> bardo::command::MoveGrave { bardo::command::MoveGrave::position(a, b) }
    fn interior(a: bardo::command::MoveGrave, b: u32) -> bardo::command::MoveGrave { bardo::command::MoveGrave::interior(a, b) }
    fn by(a: bardo::command::MoveGrave, b: impl Into<bardo::Text>) -> bardo::command::MoveGrave { bardo::command::MoveGrave::by(a, b) }
    fn reason(a: bardo::command::MoveGrave, b: impl Into<bardo::Text>) -> bardo::command::MoveGrave { bardo::command::MoveGrave::reason(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::MoveGrave> { it } };
    fn _traits(it: bardo::command::MoveGrave) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::SendPlayer) { let bardo::command::SendPlayer { player: _player, to: _to, .. } = it; let _: &bardo::Text = _player; let _: &bardo::Text = _to; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>) -> bardo::command::SendPlayer { bardo::command::SendPlayer::new(a, b) }
    const _: () = { fn has(it: bardo::command::Op) -> impl From<bardo::command::SendPlayer> { it } };
    fn _traits(it: bardo::command::SendPlayer) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::Answer) { match it {
        bardo::Answer::Hello { protocol: _protocol, world: _world, seq: _seq, at: _at, resync: _resync, rules: _rules, .. } => { let _: &u32 = _protocol; let _: &bardo::Text = _world; let _: &u64 = _seq; let _: &u64 = _at; let _: &bool = _resync; let _: &Option<Box<bardo::WorldRules>> = _rules; }
        bardo::Answer::Player { 0: _0 } => { let _: &Box<bardo::PlayerInfo> = _0; }
        bardo::Answer::Joined { life: _life, state: _state, .. } => { let _: &u64 = _life; let _: &bardo::PlayerState = _state; }
        bardo::Answer::Death { committed: _committed, life: _life, reason: _reason, left_out: _left_out, stale_revision: _stale_revision, order: _order, .. } => { let _: &bool = _committed; let _: &u64 = _life; let _: &Option<bardo::Ignored> = _reason; let _: &Vec<bardo::LeftOut> = _left_out; let _: &bool = _stale_revision; let _: &Option<u64> = _order; }
        bardo::Answer::Granted { granted: _granted, life: _life, point: _point, .. } => { let _: &bool = _granted; let _: &u64 = _life; let _: &bardo::Spawn = _point; }
        bardo::Answer::NotYet { granted: _granted, wait_ms: _wait_ms, blocked: _blocked, .. } => { let _: &bool = _granted; let _: &Option<u64> = _wait_ms; let _: &Option<bardo::Blocked> = _blocked; }
        bardo::Answer::Spawned { life: _life, .. } => { let _: &u64 = _life; }
        bardo::Answer::ItemsSet { revision: _revision, .. } => { let _: &u64 = _revision; }
        bardo::Answer::Ledger { balanced: _balanced, items: _items, .. } => { let _: &bool = _balanced; let _: &std::collections::BTreeMap<bardo::Text, bardo::Account> = _items; }
        bardo::Answer::History { deaths: _deaths, next: _next, dropped: _dropped, since: _since, at: _at, journeys: _journeys, .. } => { let _: &Box<[std::sync::Arc<bardo::DeathRecord>]> = _deaths; let _: &Option<u64> = _next; let _: &u64 = _dropped; let _: &u64 = _since; let _: &u64 = _at; let _: &Option<std::sync::Arc<Vec<bardo::Journey>>> = _journeys; }
        bardo::Answer::Storage { entries: _entries, next: _next, keys: _keys, .. } => { let _: &Vec<bardo::StorageEntry> = _entries; let _: &Option<bardo::Text> = _next; let _: &u64 = _keys; }
        bardo::Answer::Grave { grave: _grave, items: _items, .. } => { let _: &Box<bardo::GraveInfo> = _grave; let _: &bardo::Stacks = _items; }
        bardo::Answer::Moved { grave: _grave, .. } => { let _: &Box<bardo::GraveInfo> = _grave; }
        bardo::Answer::Returned { returned: _returned, order: _order, left: _left, .. } => { let _: &bardo::Stacks = _returned; let _: &Option<u64> = _order; let _: &Option<Box<bardo::GraveInfo>> = _left; }
        bardo::Answer::Opened { items: _items, .. } => { let _: &bardo::Stacks = _items; }
        bardo::Answer::Looted { taken: _taken, order: _order, .. } => { let _: &bardo::Stacks = _taken; let _: &Option<u64> = _order; }
        bardo::Answer::Players { players: _players, next: _next, .. } => { let _: &Vec<bardo::PlayerInfo> = _players; let _: &Option<u64> = _next; }
        bardo::Answer::Locks { locks: _locks, next: _next, .. } => { let _: &Vec<bardo::LockInfo> = _locks; let _: &Option<u64> = _next; }
        bardo::Answer::Graves { graves: _graves, next: _next, .. } => { let _: &Vec<bardo::GraveInfo> = _graves; let _: &Option<u64> = _next; }
        bardo::Answer::Mods { mods: _mods, .. } => { let _: &Vec<bardo::ModInfo> = _mods; }
        bardo::Answer::AllLeft { left: _left, .. } => { let _: &u64 = _left; }
        bardo::Answer::Orders { orders: _orders, from: _from, world: _world, settled: _settled, mismatch: _mismatch, .. } => { let _: &Vec<bardo::ItemOrder> = _orders; let _: &u64 = _from; let _: &bardo::Text = _world; let _: &u64 = _settled; let _: &bool = _mismatch; }
        bardo::Answer::Saved { settled: _settled, mismatch: _mismatch, .. } => { let _: &u64 = _settled; let _: &bool = _mismatch; }
        bardo::Answer::Ordered { order: _order, .. } => { let _: &u64 = _order; }
        bardo::Answer::Viewed { left_out: _left_out, .. } => { let _: &Vec<bardo::LeftOut> = _left_out; }
        bardo::Answer::Sent { to: _to, .. } => { let _: &bardo::Text = _to; }
        bardo::Answer::Done { .. } => {  }
        _ => {}
    } }
    fn _traits(it: bardo::Answer) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::Ignored) { match it {
        bardo::Ignored::StaleLife { .. } => {  }
        bardo::Ignored::AlreadyDead { .. } => {  }
        bardo::Ignored::Waiting { .. } => {  }
        bardo::Ignored::Respawning { .. } => {  }
        bardo::Ignored::Cooldown { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::Ignored] = bardo::Ignored::ALL;
    fn as_str(a: bardo::Ignored) -> &'static str { bardo::Ignored::as_str(a) }
    fn _traits(it: bardo::Ignored) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::LeftOut) { let bardo::LeftOut { place: _place, item: _item, quantity: _quantity, reason: _reason, .. } = it; let _: &String = _place; let _: &bardo::Text = _item; let _: &u32 = _quantity; let _: &String = _reason; }
    fn _traits(it: bardo::LeftOut) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::WorldRules) { let bardo::WorldRules { trigger: _trigger, confirm_ms: _confirm_ms, inventories: _inventories, up: _up, bounds: _bounds, reach: _reach, limits: _limits, .. } = it; let _: &bardo::config::Trigger = _trigger; let _: &u32 = _confirm_ms; let _: &bardo::config::Inventories = _inventories; let _: &bardo::config::Axis = _up; let _: &bardo::config::Bounds = _bounds; let _: &f64 = _reach; let _: &std::collections::BTreeMap<bardo::Text, u64> = _limits; }
    fn _traits(it: bardo::WorldRules) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::Code) { match it {
        bardo::Code::InvalidJson { .. } => {  }
        bardo::Code::InvalidCommand { .. } => {  }
        bardo::Code::InvalidTime { .. } => {  }
        bardo::Code::InvalidPoint { .. } => {  }
        bardo::Code::InvalidDelay { .. } => {  }
        bardo::Code::InvalidItem { .. } => {  }
        bardo::Code::InvalidData { .. } => {  }
        bardo::Code::UnknownPlayer { .. } => {  }
        bardo::Code::UnknownGrave { .. } => {  }
        bardo::Code::UnknownTier { .. } => {  }
        bardo::Code::UnknownMod { .. } => {  }
        bardo::Code::PlayerNotDead { .. } => {  }
        bardo::Code::PlayerDead { .. } => {  }
        bardo::Code::AlreadyDecided { .. } => {  }
        bardo::Code::StaleLife { .. } => {  }
        bardo::Code::StaleRevision { .. } => {  }
        bardo::Code::InDuel { .. } => {  }
        bardo::Code::InventoryFull { .. } => {  }
        bardo::Code::NotEnoughItems { .. } => {  }
        bardo::Code::OutOfReach { .. } => {  }
        bardo::Code::NotAGrave { .. } => {  }
        bardo::Code::AlreadyBlessed { .. } => {  }
        bardo::Code::AlreadyRepaired { .. } => {  }
        bardo::Code::AlreadyLoaded { .. } => {  }
        bardo::Code::LoadFailed { .. } => {  }
        bardo::Code::Denied { .. } => {  }
        bardo::Code::OverLimit { .. } => {  }
        bardo::Code::KeyReused { .. } => {  }
        bardo::Code::Busy { .. } => {  }
        bardo::Code::StorageFailed { .. } => {  }
        bardo::Code::Internal { .. } => {  }
        bardo::Code::NotSaved { .. } => {  }
        bardo::Code::WrongMode { .. } => {  }
        bardo::Code::InTransit { .. } => {  }
        bardo::Code::UnknownWorld { .. } => {  }
        bardo::Code::PlayerExists { .. } => {  }
        bardo::Code::Unconfirmed { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::Code] = bardo::Code::ALL;
    fn as_str(a: bardo::Code) -> &'static str { bardo::Code::as_str(a) }
    fn _traits(it: bardo::Code) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Refusal) { let bardo::Refusal { code: _code, message: _message, .. } = it; let _: &bardo::Code = _code; let _: &String = _message; }
    fn new(a: bardo::Code, b: impl Into<String>) -> bardo::Refusal { bardo::Refusal::new(a, b) }
    fn _traits(it: bardo::Refusal) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned + std::error::Error + std::fmt::Display { it }
};
const _: () = {
    fn _is(it: bardo::Abilities) -> Vec<bardo::Text> { it }
};
const _: () = {
    fn _cases(it: &bardo::Ability) { match it {
        bardo::Ability::Kill { .. } => {  }
        bardo::Ability::Hits { .. } => {  }
        bardo::Ability::Wishes { .. } => {  }
        bardo::Ability::Transfers { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::Ability] = bardo::Ability::ALL;
    fn as_str(a: bardo::Ability) -> &'static str { bardo::Ability::as_str(a) }
    fn _traits(it: bardo::Ability) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::ReportedAttacker) { let bardo::ReportedAttacker { attacker: _attacker, damage: _damage, weapon: _weapon, .. } = it; let _: &bardo::Text = _attacker; let _: &Option<f64> = _damage; let _: &Option<bardo::Text> = _weapon; }
    fn new(a: impl Into<bardo::Text>) -> bardo::ReportedAttacker { bardo::ReportedAttacker::new(a) }
    fn _traits(it: bardo::ReportedAttacker) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _is(it: bardo::ReportedAttackers) -> Vec<bardo::ReportedAttacker> { it }
};
const _: () = { use bardo::Command as _; };
const _: () = { use bardo::Op as _; };
const _: () = {
    fn _cases(it: &bardo::Audience) { match it {
        bardo::Audience::All { .. } => {  }
        bardo::Audience::Player { to: _to, .. } => { let _: &bardo::Text = _to; }
        bardo::Audience::Server { .. } => {  }
        bardo::Audience::Operator { .. } => {  }
        _ => {}
    } }
    fn _traits(it: bardo::Audience) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::AuditKind) { match it {
        bardo::AuditKind::ReconnectWithDeathLock { .. } => {  }
        bardo::AuditKind::DeathLockSettled { .. } => {  }
        bardo::AuditKind::GraveExpiredEarly { .. } => {  }
        bardo::AuditKind::DeathPersistRetryFailed { .. } => {  }
        bardo::AuditKind::StorageRecovered { .. } => {  }
        bardo::AuditKind::ItemsLeftOut { .. } => {  }
        bardo::AuditKind::OrderShort { .. } => {  }
        bardo::AuditKind::TooManyOrders { .. } => {  }
        bardo::AuditKind::SaveMismatch { .. } => {  }
        bardo::AuditKind::GraveReturned { .. } => {  }
        bardo::AuditKind::GraveMoved { .. } => {  }
        bardo::AuditKind::SendUnconfirmed { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::AuditKind] = bardo::AuditKind::ALL;
    fn as_str(a: bardo::AuditKind) -> &'static str { bardo::AuditKind::as_str(a) }
    fn _traits(it: bardo::AuditKind) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Event) { let bardo::Event { kind: _kind, seq: _seq, at: _at, audience: _audience, .. } = it; let _: &bardo::EventKind = _kind; let _: &u64 = _seq; let _: &u64 = _at; let _: &bardo::Audience = _audience; }
    fn _traits(it: bardo::Event) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::EventKind) { match it {
        bardo::EventKind::Died { player: _player, life: _life, killer: _killer, killed_by: _killed_by, weapon: _weapon, body_part: _body_part, position: _position, interior: _interior, assists: _assists, by_mod: _by_mod, .. } => { let _: &bardo::Text = _player; let _: &u64 = _life; let _: &Option<bardo::Text> = _killer; let _: &bardo::Text = _killed_by; let _: &bardo::Text = _weapon; let _: &bardo::Text = _body_part; let _: &bardo::Vec3 = _position; let _: &u32 = _interior; let _: &Vec<bardo::Text> = _assists; let _: &Option<bardo::Text> = _by_mod; }
        bardo::EventKind::Spawned { player: _player, life: _life, cause: _cause, point: _point, placed: _placed, .. } => { let _: &bardo::Text = _player; let _: &u64 = _life; let _: &bardo::SpawnCause = _cause; let _: &bardo::Spawn = _point; let _: &bool = _placed; }
        bardo::EventKind::TeamChanged { player: _player, team: _team, .. } => { let _: &bardo::Text = _player; let _: &Option<bardo::Text> = _team; }
        bardo::EventKind::SkullChanged { player: _player, skulled: _skulled, .. } => { let _: &bardo::Text = _player; let _: &bool = _skulled; }
        bardo::EventKind::Grave { 0: _0 } => { let _: &bardo::GraveInfo = _0; }
        bardo::EventKind::GraveRemoved { 0: _0 } => { let _: &bardo::GraveInfo = _0; }
        bardo::EventKind::ItemsChanged { revision: _revision, inventory: _inventory, equipment: _equipment, .. } => { let _: &u64 = _revision; let _: &bardo::Stacks = _inventory; let _: &bardo::Equipment = _equipment; }
        bardo::EventKind::Emitted { r#mod: _mod, name: _name, data: _data, .. } => { let _: &bardo::Text = _mod; let _: &bardo::Text = _name; let _: &Option<bardo::Json> = _data; }
        bardo::EventKind::Log { r#mod: _mod, level: _level, message: _message, .. } => { let _: &Option<bardo::Text> = _mod; let _: &bardo::Level = _level; let _: &String = _message; }
        bardo::EventKind::ModFault { r#mod: _mod, reason: _reason, handler: _handler, call: _call, message: _message, backtrace: _backtrace, .. } => { let _: &bardo::Text = _mod; let _: &bardo::FaultReason = _reason; let _: &bardo::Text = _handler; let _: &u64 = _call; let _: &String = _message; let _: &String = _backtrace; }
        bardo::EventKind::ModDisabled { r#mod: _mod, message: _message, retry_at: _retry_at, .. } => { let _: &bardo::Text = _mod; let _: &String = _message; let _: &Option<u64> = _retry_at; }
        bardo::EventKind::Audit { name: _name, message: _message, player: _player, lock: _lock, error: _error, by: _by, .. } => { let _: &bardo::AuditKind = _name; let _: &String = _message; let _: &Option<bardo::Text> = _player; let _: &Option<u64> = _lock; let _: &Option<String> = _error; let _: &Option<bardo::Text> = _by; }
        bardo::EventKind::RespawnReady { player: _player, life: _life, .. } => { let _: &bardo::Text = _player; let _: &u64 = _life; }
        bardo::EventKind::ItemOrder { 0: _0 } => { let _: &bardo::ItemOrder = _0; }
        bardo::EventKind::PlayerSent { player: _player, destination: _destination, .. } => { let _: &bardo::Text = _player; let _: &bardo::Text = _destination; }
        bardo::EventKind::SendFailed { player: _player, destination: _destination, error: _error, message: _message, back: _back, .. } => { let _: &bardo::Text = _player; let _: &bardo::Text = _destination; let _: &bardo::Code = _error; let _: &String = _message; let _: &bool = _back; }
        bardo::EventKind::PlayerArrived { player: _player, from: _from, .. } => { let _: &bardo::Text = _player; let _: &bardo::Text = _from; }
        _ => {}
    } }
    fn _traits(it: bardo::EventKind) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::FaultReason) { match it {
        bardo::FaultReason::Error { .. } => {  }
        bardo::FaultReason::Trap { .. } => {  }
        bardo::FaultReason::OutOfFuel { .. } => {  }
        bardo::FaultReason::OutOfMemory { .. } => {  }
        bardo::FaultReason::StackOverflow { .. } => {  }
        bardo::FaultReason::Timeout { .. } => {  }
        bardo::FaultReason::OverLimit { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::FaultReason] = bardo::FaultReason::ALL;
    fn as_str(a: bardo::FaultReason) -> &'static str { bardo::FaultReason::as_str(a) }
    fn is_deterministic(a: bardo::FaultReason) -> bool { bardo::FaultReason::is_deterministic(a) }
    fn _traits(it: bardo::FaultReason) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::GraveInfo) { let bardo::GraveInfo { grave: _grave, kind: _kind, owner: _owner, position: _position, interior: _interior, count: _count, expires_at: _expires_at, pending: _pending, by_mod: _by_mod, .. } = it; let _: &bardo::Text = _grave; let _: &bardo::GraveKind = _kind; let _: &bardo::Text = _owner; let _: &bardo::Vec3 = _position; let _: &u32 = _interior; let _: &usize = _count; let _: &Option<u64> = _expires_at; let _: &bool = _pending; let _: &Option<bardo::Text> = _by_mod; }
    fn _traits(it: bardo::GraveInfo) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::Level) { match it {
        bardo::Level::Debug { .. } => {  }
        bardo::Level::Info { .. } => {  }
        bardo::Level::Warn { .. } => {  }
        bardo::Level::Error { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::Level] = bardo::Level::ALL;
    fn as_str(a: bardo::Level) -> &'static str { bardo::Level::as_str(a) }
    fn _traits(it: bardo::Level) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::SpawnCause) { match it {
        bardo::SpawnCause::Join { .. } => {  }
        bardo::SpawnCause::Respawn { .. } => {  }
        bardo::SpawnCause::Forced { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::SpawnCause] = bardo::SpawnCause::ALL;
    fn as_str(a: bardo::SpawnCause) -> &'static str { bardo::SpawnCause::as_str(a) }
    fn _traits(it: bardo::SpawnCause) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::DeathRecord) { let bardo::DeathRecord { player: _player, name: _name, life: _life, number: _number, at: _at, killer: _killer, killed_by: _killed_by, weapon: _weapon, assists: _assists, by_mod: _by_mod, position: _position, interior: _interior, rule: _rule, kept: _kept, lost: _lost, pending: _pending, short: _short, grave: _grave, fates: _fates, fates_dropped: _fates_dropped, decided_by: _decided_by, delay_ms: _delay_ms, respawn: _respawn, .. } = it; let _: &bardo::Text = _player; let _: &bardo::Text = _name; let _: &u64 = _life; let _: &u64 = _number; let _: &u64 = _at; let _: &Option<bardo::Text> = _killer; let _: &bardo::Text = _killed_by; let _: &bardo::Text = _weapon; let _: &Vec<bardo::Text> = _assists; let _: &Option<bardo::Text> = _by_mod; let _: &bardo::Vec3 = _position; let _: &u32 = _interior; let _: &bardo::LossRule = _rule; let _: &bardo::Tally = _kept; let _: &bardo::Tally = _lost; let _: &bool = _pending; let _: &bardo::Tally = _short; let _: &Option<bardo::Text> = _grave; let _: &Vec<std::sync::Arc<bardo::Fate>> = _fates; let _: &Option<u64> = _fates_dropped; let _: &Option<bardo::Text> = _decided_by; let _: &Option<u32> = _delay_ms; let _: &Option<bardo::RespawnRecord> = _respawn; }
    fn _traits(it: bardo::DeathRecord) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Fate) { let bardo::Fate { what: _what, at: _at, grave: _grave, by: _by, by_name: _by_name, to: _to, items: _items, position: _position, reason: _reason, .. } = it; let _: &bardo::FateKind = _what; let _: &u64 = _at; let _: &bardo::Text = _grave; let _: &Option<bardo::Text> = _by; let _: &Option<bardo::Text> = _by_name; let _: &Option<bardo::Text> = _to; let _: &bardo::Tally = _items; let _: &Option<bardo::Vec3> = _position; let _: &Option<bardo::Text> = _reason; }
    fn _traits(it: bardo::Fate) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::FateKind) { match it {
        bardo::FateKind::Looted { .. } => {  }
        bardo::FateKind::Expired { .. } => {  }
        bardo::FateKind::ExpiredEarly { .. } => {  }
        bardo::FateKind::Destroyed { .. } => {  }
        bardo::FateKind::Returned { .. } => {  }
        bardo::FateKind::Moved { .. } => {  }
        bardo::FateKind::Taken { .. } => {  }
        bardo::FateKind::Added { .. } => {  }
        bardo::FateKind::NoRoom { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::FateKind] = bardo::FateKind::ALL;
    fn as_str(a: bardo::FateKind) -> &'static str { bardo::FateKind::as_str(a) }
    fn _traits(it: bardo::FateKind) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::Keeping) { match it {
        bardo::Keeping::Everything { .. } => {  }
        bardo::Keeping::Top { .. } => {  }
        bardo::Keeping::Stacks { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::Keeping] = bardo::Keeping::ALL;
    fn as_str(a: bardo::Keeping) -> &'static str { bardo::Keeping::as_str(a) }
    fn _traits(it: bardo::Keeping) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::LossRule) { let bardo::LossRule { by: _by, keep: _keep, units: _units, rest: _rest, zone: _zone, duel: _duel, skulled: _skulled, protected: _protected, .. } = it; let _: &Option<bardo::Text> = _by; let _: &bardo::Keeping = _keep; let _: &Option<u32> = _units; let _: &bardo::LossTarget = _rest; let _: &bardo::config::ZoneKind = _zone; let _: &bool = _duel; let _: &bool = _skulled; let _: &bool = _protected; }
    fn _traits(it: bardo::LossRule) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::LossTarget) { match it {
        bardo::LossTarget::Grave { .. } => {  }
        bardo::LossTarget::Pile { .. } => {  }
        bardo::LossTarget::Destroy { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::LossTarget] = bardo::LossTarget::ALL;
    fn as_str(a: bardo::LossTarget) -> &'static str { bardo::LossTarget::as_str(a) }
    fn _traits(it: bardo::LossTarget) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::RespawnRecord) { let bardo::RespawnRecord { at: _at, cause: _cause, by_mod: _by_mod, position: _position, interior: _interior, .. } = it; let _: &u64 = _at; let _: &bardo::SpawnCause = _cause; let _: &Option<bardo::Text> = _by_mod; let _: &bardo::Vec3 = _position; let _: &u32 = _interior; }
    fn _traits(it: bardo::RespawnRecord) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::StorageEntry) { let bardo::StorageEntry { key: _key, value: _value, .. } = it; let _: &bardo::Text = _key; let _: &bardo::Text = _value; }
    fn _traits(it: bardo::StorageEntry) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _is(it: bardo::Tally) -> std::collections::BTreeMap<bardo::Text, u64> { it }
};
const _: () = {
    fn _fields(it: &bardo::Account) { let bardo::Account { given: _given, taken: _taken, destroyed: _destroyed, held: _held, dropped: _dropped, sent: _sent, received: _received, .. } = it; let _: &u64 = _given; let _: &u64 = _taken; let _: &u64 = _destroyed; let _: &u64 = _held; let _: &u64 = _dropped; let _: &u64 = _sent; let _: &u64 = _received; }
    fn unaccounted(a: &bardo::Account) -> i128 { bardo::Account::unaccounted(a) }
    fn _traits(it: bardo::Account) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::Blocked) { match it {
        bardo::Blocked::Hold { .. } => {  }
        bardo::Blocked::Duel { .. } => {  }
        bardo::Blocked::Eliminated { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::Blocked] = bardo::Blocked::ALL;
    fn as_str(a: bardo::Blocked) -> &'static str { bardo::Blocked::as_str(a) }
    fn _traits(it: bardo::Blocked) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::LockInfo) { let bardo::LockInfo { player: _player, life: _life, position: _position, interior: _interior, kept: _kept, created_at: _created_at, expires_at: _expires_at, decided_by: _decided_by, delay_ms: _delay_ms, point: _point, .. } = it; let _: &bardo::Text = _player; let _: &u64 = _life; let _: &bardo::Vec3 = _position; let _: &u32 = _interior; let _: &bardo::Stacks = _kept; let _: &u64 = _created_at; let _: &Option<u64> = _expires_at; let _: &Option<bardo::Text> = _decided_by; let _: &Option<u32> = _delay_ms; let _: &Option<bardo::Spawn> = _point; }
    fn _traits(it: bardo::LockInfo) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::ModInfo) { let bardo::ModInfo { name: _name, state: _state, calls: _calls, handlers: _handlers, faults: _faults, fuel: _fuel, fuel_total: _fuel_total, memory: _memory, storage: _storage, timers: _timers, waiting: _waiting, .. } = it; let _: &bardo::Text = _name; let _: &bardo::ModState = _state; let _: &u64 = _calls; let _: &std::collections::BTreeMap<bardo::Text, u64> = _handlers; let _: &u64 = _faults; let _: &bardo::Usage = _fuel; let _: &u64 = _fuel_total; let _: &bardo::Usage = _memory; let _: &bardo::Usage = _storage; let _: &bardo::Usage = _timers; let _: &u64 = _waiting; }
    fn _traits(it: bardo::ModInfo) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::ModState) { match it {
        bardo::ModState::Running { .. } => {  }
        bardo::ModState::Disabled { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::ModState] = bardo::ModState::ALL;
    fn as_str(a: bardo::ModState) -> &'static str { bardo::ModState::as_str(a) }
    fn _traits(it: bardo::ModState) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::PlayerInfo) { let bardo::PlayerInfo { player: _player, name: _name, team: _team, public_team: _public_team, online: _online, state: _state, life: _life, position: _position, interior: _interior, wait_ms: _wait_ms, blocked: _blocked, held_by: _held_by, duel: _duel, skulled: _skulled, protect_item: _protect_item, prayer: _prayer, grave_tier: _grave_tier, revision: _revision, inventory: _inventory, equipment: _equipment, kept: _kept, .. } = it; let _: &bardo::Text = _player; let _: &bardo::Text = _name; let _: &Option<bardo::Text> = _team; let _: &Option<bardo::Text> = _public_team; let _: &bool = _online; let _: &bardo::PlayerState = _state; let _: &u64 = _life; let _: &bardo::Vec3 = _position; let _: &u32 = _interior; let _: &Option<u64> = _wait_ms; let _: &Option<bardo::Blocked> = _blocked; let _: &Vec<bardo::Text> = _held_by; let _: &bool = _duel; let _: &bool = _skulled; let _: &bool = _protect_item; let _: &u32 = _prayer; let _: &Option<bardo::Text> = _grave_tier; let _: &u64 = _revision; let _: &bardo::Stacks = _inventory; let _: &bardo::Equipment = _equipment; let _: &bardo::Stacks = _kept; }
    fn _traits(it: bardo::PlayerInfo) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Usage) { let bardo::Usage { used: _used, peak: _peak, limit: _limit, .. } = it; let _: &u64 = _used; let _: &u64 = _peak; let _: &u64 = _limit; }
    fn _traits(it: bardo::Usage) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Json) { let bardo::Json { .. } = it;  }
    fn as_str(a: &bardo::Json) -> &str { bardo::Json::as_str(a) }
    fn to_value(a: &bardo::Json) -> serde_json::Value { bardo::Json::to_value(a) }
    fn _traits(it: bardo::Json) -> impl Send + Sync + Clone + TryFrom<serde_json::Value> + std::str::FromStr + From<u64> + PartialEq + Eq + std::fmt::Display + std::fmt::Debug + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::ItemOrder) { let bardo::ItemOrder { player: _player, order: _order, world: _world, cause: _cause, remove: _remove, add: _add, life: _life, grave: _grave, .. } = it; let _: &bardo::Text = _player; let _: &u64 = _order; let _: &bardo::Text = _world; let _: &bardo::OrderCause = _cause; let _: &Option<bardo::Stacks> = _remove; let _: &Option<bardo::Stacks> = _add; let _: &Option<u64> = _life; let _: &Option<bardo::Text> = _grave; }
    fn _traits(it: bardo::ItemOrder) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::OrderCause) { match it {
        bardo::OrderCause::Death { .. } => {  }
        bardo::OrderCause::Loot { .. } => {  }
        bardo::OrderCause::Give { .. } => {  }
        bardo::OrderCause::Take { .. } => {  }
        bardo::OrderCause::TransferOut { .. } => {  }
        bardo::OrderCause::TransferIn { .. } => {  }
        bardo::OrderCause::Return { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::OrderCause] = bardo::OrderCause::ALL;
    fn as_str(a: bardo::OrderCause) -> &'static str { bardo::OrderCause::as_str(a) }
    fn adds(a: bardo::OrderCause) -> bool { bardo::OrderCause::adds(a) }
    fn _traits(it: bardo::OrderCause) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Short) { let bardo::Short { order: _order, stacks: _stacks, .. } = it; let _: &u64 = _order; let _: &bardo::Stacks = _stacks; }
    fn new(a: u64, b: impl Into<bardo::Stacks>) -> bardo::Short { bardo::Short::new(a, b) }
    fn _traits(it: bardo::Short) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _is(it: bardo::Shorts) -> Vec<bardo::Short> { it }
};
const _: () = {
    fn _fields(it: &bardo::BadCommand) { let bardo::BadCommand { id: _id, refusal: _refusal, .. } = it; let _: &Option<bardo::Json> = _id; let _: &bardo::Refusal = _refusal; }
    fn new(a: Option<bardo::Json>, b: bardo::Refusal) -> bardo::BadCommand { bardo::BadCommand::new(a, b) }
    fn _traits(it: bardo::BadCommand) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + std::error::Error + std::fmt::Display { it }
};
const _: () = {
    const _: usize = bardo::MAX_LINE_BYTES;
};
const _: () = {
    fn _fields(it: &bardo::Reply) { let bardo::Reply { id: _id, result: _result, .. } = it; let _: &Option<bardo::Json> = _id; let _: &Result<bardo::Answer, bardo::Refusal> = _result; }
    fn new(a: Option<bardo::Json>, b: Result<bardo::Answer, bardo::Refusal>) -> bardo::Reply { bardo::Reply::new(a, b) }
    fn _traits(it: bardo::Reply) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo::Step) { let bardo::Step { events: _events, reply: _reply, .. } = it; let _: &Vec<bardo::Event> = _events; let _: &Option<bardo::Reply> = _reply; }
    fn lines(a: &bardo::Step) -> impl Iterator<Item = String> { bardo::Step::lines(a) }
    fn _traits(it: bardo::Step) -> impl Send + Sync + Clone + std::fmt::Debug + Default + PartialEq { it }
};
const _: () = {
    fn _fields(it: &bardo::Text) { let bardo::Text { .. } = it;  }
    fn as_str(a: &bardo::Text) -> &str { bardo::Text::as_str(a) }
    fn _traits(it: bardo::Text) -> impl Send + Sync + Clone + Default + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + serde::Serialize + DeserializeOwned + std::ops::Deref + std::borrow::Borrow<str> + From<&'static str> + From<String> + From<&'static String> + From<&'static bardo::Text> + PartialEq<str> + PartialEq<&'static str> + std::fmt::Display + std::fmt::Debug { it }
};
const _: () = {
    fn _fields(it: &bardo::Journey) { let bardo::Journey { player: _player, what: _what, at: _at, world: _world, items: _items, reason: _reason, .. } = it; let _: &bardo::Text = _player; let _: &bardo::JourneyKind = _what; let _: &u64 = _at; let _: &bardo::Text = _world; let _: &bardo::Tally = _items; let _: &Option<String> = _reason; }
    fn _traits(it: bardo::Journey) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _cases(it: &bardo::JourneyKind) { match it {
        bardo::JourneyKind::InTransit { .. } => {  }
        bardo::JourneyKind::Sent { .. } => {  }
        bardo::JourneyKind::Arrived { .. } => {  }
        bardo::JourneyKind::SentBack { .. } => {  }
        bardo::JourneyKind::Unconfirmed { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::JourneyKind] = bardo::JourneyKind::ALL;
    fn as_str(a: bardo::JourneyKind) -> &'static str { bardo::JourneyKind::as_str(a) }
    fn _traits(it: bardo::JourneyKind) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _is(it: bardo::Equipment) -> std::sync::Arc<std::collections::BTreeMap<bardo::Text, bardo::Stack>> { it }
};
const _: () = {
    fn _cases(it: &bardo::GraveKind) { match it {
        bardo::GraveKind::Grave { .. } => {  }
        bardo::GraveKind::Pile { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::GraveKind] = bardo::GraveKind::ALL;
    fn as_str(a: bardo::GraveKind) -> &'static str { bardo::GraveKind::as_str(a) }
    fn _traits(it: bardo::GraveKind) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    const _: u32 = bardo::MAX_QUANTITY;
};
const _: () = {
    fn _cases(it: &bardo::PlayerState) { match it {
        bardo::PlayerState::Waiting { .. } => {  }
        bardo::PlayerState::Alive { .. } => {  }
        bardo::PlayerState::Dead { .. } => {  }
        bardo::PlayerState::Respawning { .. } => {  }
        _ => {}
    } }
    const _: &[bardo::PlayerState] = bardo::PlayerState::ALL;
    fn as_str(a: bardo::PlayerState) -> &'static str { bardo::PlayerState::as_str(a) }
    fn _traits(it: bardo::PlayerState) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + std::str::FromStr + std::fmt::Display + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Spawn) { let bardo::Spawn { position: _position, heading: _heading, interior: _interior, data: _data, .. } = it; let _: &bardo::Vec3 = _position; let _: &f64 = _heading; let _: &u32 = _interior; let _: &Option<bardo::Json> = _data; }
    fn _traits(it: bardo::Spawn) -> impl Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Stack) { let bardo::Stack { item: _item, quantity: _quantity, data: _data, slot: _slot, .. } = it; let _: &bardo::Text = _item; let _: &u32 = _quantity; let _: &Option<bardo::Json> = _data; let _: &Option<bardo::Text> = _slot; }
    fn new(a: impl Into<bardo::Text>, b: u32) -> bardo::Stack { bardo::Stack::new(a, b) }
    fn with_data(a: bardo::Stack, b: Option<bardo::Json>) -> bardo::Stack { bardo::Stack::with_data(a, b) }
    fn with_slot(a: bardo::Stack, b: impl Into<bardo::Text>) -> bardo::Stack { bardo::Stack::with_slot(a, b) }
    fn _traits(it: bardo::Stack) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _is(it: bardo::Stacks) -> std::sync::Arc<[bardo::Stack]> { it }
};
const _: () = {
    fn _fields(it: &bardo::Vec3) { let bardo::Vec3 { x: _x, y: _y, z: _z } = it; let _: &f64 = _x; let _: &f64 = _y; let _: &f64 = _z; }
    fn is_finite(a: bardo::Vec3) -> bool { bardo::Vec3::is_finite(a) }
    fn distance(a: bardo::Vec3, b: bardo::Vec3) -> f64 { bardo::Vec3::distance(a, b) }
    const _: () = { fn has(it: [f64; 3]) -> impl From<bardo::Vec3> { it } };
    fn _traits(it: bardo::Vec3) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + serde::Serialize + From<[f64; 3]> + DeserializeOwned + std::fmt::Display { it }
};
const _: () = {
    const _: u32 = bardo::PROTOCOL_VERSION;
};
const _: () = {
    const _: u64 = bardo_lab::bots::TICK_MS;
};
const _: () = {
    fn _fields(it: &bardo_lab::bots::Bots) { let bardo_lab::bots::Bots { .. } = it;  }
    fn last_save(a: &bardo_lab::bots::Bots) -> Vec<bardo::command::Command> { bardo_lab::bots::Bots::last_save(a) }
    fn new(a: usize, b: &bardo::config::Config, c: &[bardo::Gamemode]) -> bardo_lab::bots::Bots { bardo_lab::bots::Bots::new(a, b, c) }
    fn commands(a: &mut bardo_lab::bots::Bots, b: u64) -> Vec<bardo::command::Command> { bardo_lab::bots::Bots::commands(a, b) }
    fn observe(a: &mut bardo_lab::bots::Bots, b: &bardo::Step) { bardo_lab::bots::Bots::observe(a, b) }
    fn _traits(it: bardo_lab::bots::Bots) -> impl Send + Sync { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::checks::Breach) { let bardo_lab::checks::Breach { kind: _kind, at: _at, message: _message, backtrace: _backtrace, .. } = it; let _: &bardo_lab::checks::Rule = _kind; let _: &u64 = _at; let _: &String = _message; let _: &String = _backtrace; }
    fn blame(a: bardo_lab::checks::Breach) -> Result<bardo_lab::checks::Breach, bardo::Error> { bardo_lab::checks::Breach::blame(a) }
    fn _traits(it: bardo_lab::checks::Breach) -> impl Send + Sync + Clone + std::fmt::Debug + serde::Serialize + std::fmt::Display { it }
};
const _: () = {
    fn _cases(it: &bardo_lab::checks::Rule) { match it {
        bardo_lab::checks::Rule::Check { .. } => {  }
        bardo_lab::checks::Rule::Conserve { .. } => {  }
        bardo_lab::checks::Rule::Eventually { .. } => {  }
        bardo_lab::checks::Rule::BrokenChecks { .. } => {  }
        _ => {}
    } }
    fn _traits(it: bardo_lab::checks::Rule) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::checks::Checks) { let bardo_lab::checks::Checks { .. } = it;  }
    fn new(a: &bardo::Runtime, b: &bardo::Gamemode, c: Option<&std::path::Path>) -> Result<bardo_lab::checks::Checks, bardo::Error> { bardo_lab::checks::Checks::new(a, b, c) }
    fn in_folder(a: &bardo::Runtime, b: &bardo::Gamemode, c: &std::path::Path, d: impl FnOnce(String)) -> Result<bardo_lab::checks::Checks, bardo::Error> { bardo_lab::checks::Checks::in_folder(a, b, c, d) }
    fn is_empty(a: &bardo_lab::checks::Checks) -> bool { bardo_lab::checks::Checks::is_empty(a) }
    fn fingerprint(a: &bardo_lab::checks::Checks) -> serde_json::Value { bardo_lab::checks::Checks::fingerprint(a) }
    fn _traits(it: bardo_lab::checks::Checks) -> impl Send + Sync + Clone { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::checks::Judge) { let bardo_lab::checks::Judge { .. } = it;  }
    fn new(a: &[bardo_lab::checks::Checks], b: &bardo::config::Config, c: impl FnMut(bardo_lab::checks::Breach) + Send + 'static) -> Result<bardo_lab::checks::Judge, bardo::Error> { bardo_lab::checks::Judge::new(a, b, c) }
    fn watch(a: &bardo_lab::checks::Judge, b: bardo::WorldBuilder) -> bardo::WorldBuilder { bardo_lab::checks::Judge::watch(a, b) }
    fn _traits(it: bardo_lab::checks::Judge) -> impl Send + Sync { it }
};
const _: () = {
    fn _is(it: bardo_lab::coverage::Lines) -> std::collections::BTreeMap<String, std::collections::BTreeMap<u32, u32>> { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::coverage::Probed) { let bardo_lab::coverage::Probed { .. } = it;  }
    fn new(a: bardo::Gamemode, b: bardo_lab::coverage::Lines) -> bardo_lab::coverage::Probed { bardo_lab::coverage::Probed::new(a, b) }
    fn of_lua(a: &bardo::Runtime, b: &bardo::Gamemode) -> Option<bardo_lab::coverage::Probed> { bardo_lab::coverage::Probed::of_lua(a, b) }
    fn _traits(it: bardo_lab::coverage::Probed) -> impl Send + Sync + Clone { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::coverage::Reach) { let bardo_lab::coverage::Reach { .. } = it;  }
    fn new(a: &bardo::Gamemode, b: &[String], c: Option<bardo_lab::coverage::Probed>) -> bardo_lab::coverage::Reach { bardo_lab::coverage::Reach::new(a, b, c) }
    fn play(a: &mut bardo_lab::coverage::Reach, b: &bardo_lab::scenario::Scenario, c: &bardo_lab::Setup) -> Result<(), bardo::Error> { bardo_lab::coverage::Reach::play(a, b, c) }
    fn forget_unloaded_files(a: &mut bardo_lab::coverage::Reach) { bardo_lab::coverage::Reach::forget_unloaded_files(a) }
    fn unreached(a: &bardo_lab::coverage::Reach) -> bardo_lab::coverage::Unreached { bardo_lab::coverage::Reach::unreached(a) }
    fn lcov(a: &bardo_lab::coverage::Reach, b: &std::path::Path) -> String { bardo_lab::coverage::Reach::lcov(a, b) }
    fn _traits(it: bardo_lab::coverage::Reach) -> impl Send + Sync { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::coverage::Unreached) { let bardo_lab::coverage::Unreached { handlers: _handlers, events: _events, emits: _emits, lines: _lines, lines_reached: _lines_reached, lines_of_code: _lines_of_code, .. } = it; let _: &Vec<&'static str> = _handlers; let _: &Vec<String> = _events; let _: &Vec<String> = _emits; let _: &Option<std::collections::BTreeMap<String, Vec<[u32; 2]>>> = _lines; let _: &usize = _lines_reached; let _: &usize = _lines_of_code; }
    fn _traits(it: bardo_lab::coverage::Unreached) -> impl Send + Sync + Clone + std::fmt::Debug + serde::Serialize + std::fmt::Display { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::fuzz::Corpus) { let bardo_lab::fuzz::Corpus { .. } = it;  }
    fn read(a: &std::path::Path) -> Result<bardo_lab::fuzz::Corpus, bardo::config::FileError> { bardo_lab::fuzz::Corpus::read(a) }
    fn write(a: &bardo_lab::fuzz::Corpus, b: &std::path::Path) -> Result<(), bardo::config::FileError> { bardo_lab::fuzz::Corpus::write(a, b) }
    fn _traits(it: bardo_lab::fuzz::Corpus) -> impl Send + Sync + Default { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::fuzz::Finding) { let bardo_lab::fuzz::Finding { id: _id, kind: _kind, message: _message, backtrace: _backtrace, run: _run, commands: _commands, setup: _setup, accepted: _accepted, .. } = it; let _: &String = _id; let _: &bardo_lab::fuzz::Kind = _kind; let _: &String = _message; let _: &String = _backtrace; let _: &u64 = _run; let _: &Vec<String> = _commands; let _: &String = _setup; let _: &Option<String> = _accepted; }
    fn scenario(a: &bardo_lab::fuzz::Finding, b: &str) -> String { bardo_lab::fuzz::Finding::scenario(a, b) }
    fn _traits(it: bardo_lab::fuzz::Finding) -> impl Send + Sync + Clone + std::fmt::Debug + serde::Serialize { it }
};
const _: () = {
    fn _cases(it: &bardo_lab::fuzz::Kind) { match it {
        bardo_lab::fuzz::Kind::Fault { .. } => {  }
        bardo_lab::fuzz::Kind::InvalidPoint { .. } => {  }
        bardo_lab::fuzz::Kind::InvalidDelay { .. } => {  }
        bardo_lab::fuzz::Kind::HeldToCap { .. } => {  }
        bardo_lab::fuzz::Kind::MemoryGrowth { .. } => {  }
        bardo_lab::fuzz::Kind::StorageGrowth { .. } => {  }
        bardo_lab::fuzz::Kind::TimerGrowth { .. } => {  }
        bardo_lab::fuzz::Kind::Nondeterminism { .. } => {  }
        bardo_lab::fuzz::Kind::HostBug { .. } => {  }
        bardo_lab::fuzz::Kind::Check { .. } => {  }
        bardo_lab::fuzz::Kind::Conserve { .. } => {  }
        bardo_lab::fuzz::Kind::Eventually { .. } => {  }
        bardo_lab::fuzz::Kind::BrokenChecks { .. } => {  }
        _ => {}
    } }
    fn _traits(it: bardo_lab::fuzz::Kind) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + serde::Serialize + std::fmt::Display { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::fuzz::Target) { let bardo_lab::fuzz::Target { .. } = it;  }
    fn fuzz(a: bardo_lab::fuzz::Target, b: &bardo_lab::fuzz::Options, c: &bardo_lab::fuzz::Corpus, d: impl FnMut(bardo_lab::fuzz::News<'_>)) -> Result<bardo_lab::fuzz::Report, bardo::Error> { bardo_lab::fuzz::Target::fuzz(a, b, c, d) }
    fn new(a: &bardo::Runtime, b: bardo_lab::Setup) -> bardo_lab::fuzz::Target { bardo_lab::fuzz::Target::new(a, b) }
    fn add_world(a: &mut bardo_lab::fuzz::Target, b: bardo_lab::Setup) { bardo_lab::fuzz::Target::add_world(a, b) }
    fn add_scenario(a: &mut bardo_lab::fuzz::Target, b: &bardo_lab::scenario::Scenario, c: Option<bardo_lab::Setup>) { bardo_lab::fuzz::Target::add_scenario(a, b, c) }
    fn add_source(a: &mut bardo_lab::fuzz::Target, b: &str) { bardo_lab::fuzz::Target::add_source(a, b) }
    fn explore_with(a: &mut bardo_lab::fuzz::Target, b: bardo_lab::coverage::Probed) { bardo_lab::fuzz::Target::explore_with(a, b) }
    fn _traits(it: bardo_lab::fuzz::Target) -> impl Send + Sync { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::fuzz::Options) { let bardo_lab::fuzz::Options { seed: _seed, runs: _runs, duration: _duration, max_findings: _max_findings, threads: _threads, feedback: _feedback, probes: _probes, .. } = it; let _: &u64 = _seed; let _: &Option<u64> = _runs; let _: &Option<std::time::Duration> = _duration; let _: &usize = _max_findings; let _: &std::num::NonZeroUsize = _threads; let _: &bool = _feedback; let _: &bool = _probes; }
    fn _traits(it: bardo_lab::fuzz::Options) -> impl Send + Sync + Clone + std::fmt::Debug + Default { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::fuzz::Progress) { let bardo_lab::fuzz::Progress { runs: _runs, commands: _commands, corpus: _corpus, features: _features, findings: _findings, accepted: _accepted, .. } = it; let _: &u64 = _runs; let _: &u64 = _commands; let _: &usize = _corpus; let _: &usize = _features; let _: &usize = _findings; let _: &usize = _accepted; }
    fn _traits(it: bardo_lab::fuzz::Progress) -> impl Send + Sync + Clone + std::fmt::Debug + Default + serde::Serialize { it }
};
const _: () = {
    fn _cases<'a>(it: &bardo_lab::fuzz::News<'a>) { match it {
        bardo_lab::fuzz::News::Progress { 0: _0 } => { let _: &&'a bardo_lab::fuzz::Progress = _0; }
        bardo_lab::fuzz::News::Finding { 0: _0 } => { let _: &&'a bardo_lab::fuzz::Finding = _0; }
        bardo_lab::fuzz::News::Note { 0: _0 } => { let _: &&'a str = _0; }
        _ => {}
    } }
    fn _traits<'a>(it: bardo_lab::fuzz::News<'a>) -> impl Send + Sync { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::fuzz::Warning) { let bardo_lab::fuzz::Warning { name: _name, resource: _resource, peak: _peak, limit: _limit, .. } = it; let _: &String = _name; let _: &&'static str = _resource; let _: &u64 = _peak; let _: &u64 = _limit; }
    fn _traits(it: bardo_lab::fuzz::Warning) -> impl Send + Sync + Clone + std::fmt::Debug + serde::Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::fuzz::Report) { let bardo_lab::fuzz::Report { progress: _progress, findings: _findings, warnings: _warnings, corpus: _corpus, reach: _reach, .. } = it; let _: &bardo_lab::fuzz::Progress = _progress; let _: &Vec<bardo_lab::fuzz::Finding> = _findings; let _: &Vec<bardo_lab::fuzz::Warning> = _warnings; let _: &bardo_lab::fuzz::Corpus = _corpus; let _: &bardo_lab::coverage::Reach = _reach; }
    fn _traits(it: bardo_lab::fuzz::Report) -> impl Send + Sync { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Replacement) { let bardo_lab::recording::Replacement { name: _name, recorded_sha256: _recorded_sha256, sha256: _sha256, .. } = it; let _: &String = _name; let _: &Option<String> = _recorded_sha256; let _: &String = _sha256; }
    fn _traits(it: bardo_lab::recording::Replacement) -> impl Send + Sync + Clone + std::fmt::Debug + serde::Serialize { it }
};
const _: () = {
    fn _fields<T: >(it: &bardo_lab::recording::Change<T>) { let bardo_lab::recording::Change { line: _line, at: _at, player: _player, recorded: _recorded, replayed: _replayed, .. } = it; let _: &usize = _line; let _: &u64 = _at; let _: &String = _player; let _: &T = _recorded; let _: &T = _replayed; }
    fn _traits(it: bardo_lab::recording::Change<u8>) -> impl Send + Sync + Clone + std::fmt::Debug + serde::Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Changes) { let bardo_lab::recording::Changes { deaths: _deaths, deaths_missed: _deaths_missed, respawns: _respawns, losses: _losses, events: _events, .. } = it; let _: &usize = _deaths; let _: &usize = _deaths_missed; let _: &Vec<bardo_lab::recording::Change<Option<bardo_lab::recording::Respawn>>> = _respawns; let _: &Vec<bardo_lab::recording::Change<bardo_lab::recording::Loss>> = _losses; let _: &std::collections::BTreeMap<String, bardo_lab::recording::Counts> = _events; }
    fn _traits(it: bardo_lab::recording::Changes) -> impl Send + Sync + Clone + std::fmt::Debug + Default + serde::Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Counts) { let bardo_lab::recording::Counts { recorded: _recorded, replayed: _replayed, .. } = it; let _: &u64 = _recorded; let _: &u64 = _replayed; }
    fn _traits(it: bardo_lab::recording::Counts) -> impl Send + Sync + Clone + Copy + std::fmt::Debug + Default + serde::Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Loss) { let bardo_lab::recording::Loss { left: _left, stacks: _stacks, back_with: _back_with, removed: _removed, .. } = it; let _: &Option<bardo::GraveKind> = _left; let _: &u64 = _stacks; let _: &Option<Vec<bardo::Stack>> = _back_with; let _: &Vec<bardo::Stack> = _removed; }
    fn _traits(it: bardo_lab::recording::Loss) -> impl Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + serde::Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Respawn) { let bardo_lab::recording::Respawn { waited_ms: _waited_ms, point: _point, .. } = it; let _: &u64 = _waited_ms; let _: &bardo::Spawn = _point; }
    fn _traits(it: bardo_lab::recording::Respawn) -> impl Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Recorder) { let bardo_lab::recording::Recorder { .. } = it;  }
    fn create(a: &std::path::Path, b: impl FnOnce(bardo::config::FileError) + Send + 'static) -> Result<bardo_lab::recording::Recorder, bardo::config::FileError> { bardo_lab::recording::Recorder::create(a, b) }
    fn resume(a: &std::path::Path, b: impl FnOnce(bardo::config::FileError) + Send + 'static) -> Result<bardo_lab::recording::Recorder, bardo::config::FileError> { bardo_lab::recording::Recorder::resume(a, b) }
    fn observer(a: &bardo_lab::recording::Recorder) -> impl bardo::Observer { bardo_lab::recording::Recorder::observer(a) }
    fn _traits(it: bardo_lab::recording::Recorder) -> impl Send + Sync + Clone { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Difference) { let bardo_lab::recording::Difference { line: _line, at: _at, command: _command, recorded: _recorded, replayed: _replayed, .. } = it; let _: &usize = _line; let _: &u64 = _at; let _: &Option<serde_json::Value> = _command; let _: &Option<serde_json::Value> = _recorded; let _: &Option<serde_json::Value> = _replayed; }
    fn _traits(it: bardo_lab::recording::Difference) -> impl Send + Sync + Clone + std::fmt::Debug + serde::Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Recording) { let bardo_lab::recording::Recording { .. } = it;  }
    fn open(a: &std::path::Path) -> Result<bardo_lab::recording::Recording, bardo::config::FileError> { bardo_lab::recording::Recording::open(a) }
    fn lines(a: &bardo_lab::recording::Recording) -> usize { bardo_lab::recording::Recording::lines(a) }
    fn replay(a: &bardo_lab::recording::Recording, b: &bardo::Runtime, c: &[bardo::Gamemode], d: impl FnMut(usize)) -> Result<bardo_lab::recording::Replay, bardo::config::FileError> { bardo_lab::recording::Recording::replay(a, b, c, d) }
    fn _traits(it: bardo_lab::recording::Recording) -> impl Send + Sync { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Replay) { let bardo_lab::recording::Replay { recorded_by: _recorded_by, commands: _commands, at: _at, restarts: _restarts, faults: _faults, failed_writes: _failed_writes, cut_off_at: _cut_off_at, replacements: _replacements, first_difference: _first_difference, changes: _changes, .. } = it; let _: &String = _recorded_by; let _: &u64 = _commands; let _: &u64 = _at; let _: &u64 = _restarts; let _: &u64 = _faults; let _: &u64 = _failed_writes; let _: &Vec<usize> = _cut_off_at; let _: &Vec<bardo_lab::recording::Replacement> = _replacements; let _: &Option<bardo_lab::recording::Difference> = _first_difference; let _: &Option<bardo_lab::recording::Changes> = _changes; }
    fn _traits(it: bardo_lab::recording::Replay) -> impl Send + Sync + Clone + std::fmt::Debug + Default + serde::Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::scenario::Failure) { let bardo_lab::scenario::Failure { file: _file, line: _line, source: _source, expected: _expected, happened: _happened, log: _log, .. } = it; let _: &String = _file; let _: &usize = _line; let _: &String = _source; let _: &String = _expected; let _: &Vec<String> = _happened; let _: &Vec<String> = _log; }
    fn _traits(it: bardo_lab::scenario::Failure) -> impl Send + Sync + Clone + std::fmt::Debug + serde::Serialize + std::fmt::Display { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::scenario::Outcome) { let bardo_lab::scenario::Outcome { failure: _failure, host: _host, .. } = it; let _: &Option<bardo_lab::scenario::Failure> = _failure; let _: &bardo_lab::Host = _host; }
    fn _traits(it: bardo_lab::scenario::Outcome) -> impl Send { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::scenario::Scenario) { let bardo_lab::scenario::Scenario { .. } = it;  }
    fn read(a: &std::path::Path) -> Result<bardo_lab::scenario::Scenario, bardo::config::FileError> { bardo_lab::scenario::Scenario::read(a) }
    fn parse(a: &str, b: &str) -> Result<bardo_lab::scenario::Scenario, bardo::config::FileError> { bardo_lab::scenario::Scenario::parse(a, b) }
    fn run(a: &bardo_lab::scenario::Scenario, b: bardo_lab::Setup, c: impl FnMut(&bardo::Step)) -> Result<bardo_lab::scenario::Outcome, bardo::Error> { bardo_lab::scenario::Scenario::run(a, b, c) }
    fn schema() -> serde_json::Value { bardo_lab::scenario::Scenario::schema() }
    fn config(a: &bardo_lab::scenario::Scenario, b: serde_json::Value, c: &[bardo::Gamemode]) -> Result<bardo::config::Config, bardo::config::FileError> { bardo_lab::scenario::Scenario::config(a, b, c) }
    fn prefer_mod(a: &mut bardo_lab::scenario::Scenario, b: &bardo::Gamemode, c: &bardo::Gamemode) { bardo_lab::scenario::Scenario::prefer_mod(a, b, c) }
    fn warnings(a: &bardo_lab::scenario::Scenario) -> &[bardo::config::FileError] { bardo_lab::scenario::Scenario::warnings(a) }
    fn commands(a: &bardo_lab::scenario::Scenario) -> impl Iterator<Item = &bardo::command::Command> { bardo_lab::scenario::Scenario::commands(a) }
    fn _traits(it: bardo_lab::scenario::Scenario) -> impl Send + Sync + Clone + std::fmt::Debug { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::Host) { let bardo_lab::Host { .. } = it;  }
    fn open(a: bardo_lab::Setup) -> Result<bardo_lab::Host, bardo::Error> { bardo_lab::Host::open(a) }
    fn breaches(a: &bardo_lab::Host) -> Vec<bardo_lab::checks::Breach> { bardo_lab::Host::breaches(a) }
    fn world(a: &bardo_lab::Host) -> &bardo::World { bardo_lab::Host::world(a) }
    fn execute(a: &mut bardo_lab::Host, b: bardo::command::Command) -> bardo::Step { bardo_lab::Host::execute(a, b) }
    fn reject(a: &mut bardo_lab::Host, b: bardo::BadCommand) -> bardo::Step { bardo_lab::Host::reject(a, b) }
    fn drain(a: &mut bardo_lab::Host) -> bardo::Step { bardo_lab::Host::drain(a) }
    fn restart(a: bardo_lab::Host) -> Result<bardo_lab::Host, bardo::Error> { bardo_lab::Host::restart(a) }
    fn mods(a: &bardo_lab::Host) -> Vec<bardo::ModInfo> { bardo_lab::Host::mods(a) }
    fn mods_across_restarts(a: &bardo_lab::Host) -> Vec<bardo::ModInfo> { bardo_lab::Host::mods_across_restarts(a) }
    fn is_balanced(a: &bardo_lab::Host) -> bool { bardo_lab::Host::is_balanced(a) }
    fn _traits(it: bardo_lab::Host) -> impl Send { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::Setup) { let bardo_lab::Setup { config: _config, gamemodes: _gamemodes, database: _database, recorder: _recorder, checks: _checks, .. } = it; let _: &bardo::config::Config = _config; let _: &Vec<bardo::Gamemode> = _gamemodes; let _: &Option<std::path::PathBuf> = _database; let _: &Option<bardo_lab::recording::Recorder> = _recorder; let _: &Vec<bardo_lab::checks::Checks> = _checks; }
    fn new(a: bardo::config::Config, b: Vec<bardo::Gamemode>) -> bardo_lab::Setup { bardo_lab::Setup::new(a, b) }
    fn grant_needs(a: &mut bardo_lab::Setup) { bardo_lab::Setup::grant_needs(a) }
    fn builder(a: &bardo_lab::Setup) -> bardo::WorldBuilder { bardo_lab::Setup::builder(a) }
    fn _traits(it: bardo_lab::Setup) -> impl Send + Sync + Clone { it }
};
const _: () = {
    fn _fields(it: &bardo_postgres::Address) { let bardo_postgres::Address { .. } = it;  }
    fn parse(a: &str) -> Result<bardo_postgres::Address, impl Into<Box<dyn std::error::Error + Send + Sync>>> { bardo_postgres::Address::parse(a) }
    fn with_password_file(a: bardo_postgres::Address, b: std::path::PathBuf) -> Result<bardo_postgres::Address, impl Into<Box<dyn std::error::Error + Send + Sync>>> { bardo_postgres::Address::with_password_file(a, b) }
    fn _traits(it: bardo_postgres::Address) -> impl Send + Sync + Clone + std::fmt::Display + std::fmt::Debug { it }
};
const _: () = {
    fn _fields(it: &bardo_postgres::Database) { let bardo_postgres::Database { .. } = it;  }
    fn connect(a: &bardo_postgres::Address) -> Result<bardo_postgres::Database, impl Into<Box<dyn std::error::Error + Send + Sync>>> { bardo_postgres::Database::connect(a) }
    fn connect_as_found(a: &bardo_postgres::Address) -> Result<bardo_postgres::Database, impl Into<Box<dyn std::error::Error + Send + Sync>>> { bardo_postgres::Database::connect_as_found(a) }
    fn store(a: &bardo_postgres::Database, b: &str) -> bardo_postgres::PostgresStore { bardo_postgres::Database::store(a, b) }
    fn _traits(it: bardo_postgres::Database) -> impl Send + Sync + Clone + std::fmt::Display + std::fmt::Debug { it }
};
const _: () = {
    fn _fields(it: &bardo_postgres::Unreachable) { let bardo_postgres::Unreachable { .. } = it;  }
    fn _traits(it: bardo_postgres::Unreachable) -> impl Send + Sync + std::fmt::Debug + std::error::Error + std::fmt::Display { it }
};
const _: () = {
    fn _fields(it: &bardo_postgres::PostgresStore) { let bardo_postgres::PostgresStore { .. } = it;  }
    fn _traits(it: bardo_postgres::PostgresStore) -> impl Send + Sync + bardo::store::Store { it }
};
