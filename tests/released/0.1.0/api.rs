// Every public item of `bardo` and `bardo-lab` 0.1.0, used as it was declared. It only has to compile.

use std::{fmt::{Debug, Display}, hash::Hash, panic::{RefUnwindSafe, UnwindSafe}};
use serde::{Serialize, de::DeserializeOwned};

const _: () = {
    fn _fields(it: &bardo::config::Limits) { let bardo::config::Limits { players, inventory_slots, equipment_slots, item_ids, data_bytes, value_bytes, retry_keys, retry_key_ms, events, audit_rows, queued_steps, .. } = it; let _: &u32 = players; let _: &u32 = inventory_slots; let _: &u32 = equipment_slots; let _: &u32 = item_ids; let _: &u32 = data_bytes; let _: &u32 = value_bytes; let _: &u32 = retry_keys; let _: &u32 = retry_key_ms; let _: &u32 = events; let _: &u32 = audit_rows; let _: &u32 = queued_steps; }
    fn _traits(it: bardo::config::Limits) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned + Default { it }
};
const _: () = {
    fn _fields(it: &bardo::config::ModLimits) { let bardo::config::ModLimits { fuel, timeout_ms, memory_bytes, storage_keys, storage_bytes, timers, log_lines, emits, faults_in_a_row, .. } = it; let _: &u64 = fuel; let _: &u32 = timeout_ms; let _: &u64 = memory_bytes; let _: &u32 = storage_keys; let _: &u64 = storage_bytes; let _: &u32 = timers; let _: &u32 = log_lines; let _: &u32 = emits; let _: &u32 = faults_in_a_row; }
    fn _traits(it: bardo::config::ModLimits) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned + Default { it }
};
const _: () = {
    fn _fields(it: &bardo::config::ModConfig) { let bardo::config::ModConfig { name, path, on_demand, sha256, allow, deny, settings, limits, .. } = it; let _: &bardo::Text = name; let _: &Option<std::path::PathBuf> = path; let _: &bool = on_demand; let _: &Option<String> = sha256; let _: &Vec<bardo::config::Permission> = allow; let _: &Vec<bardo::config::Permission> = deny; let _: &serde_json::Map<String, serde_json::Value> = settings; let _: &Option<bardo::config::ModLimits> = limits; }
    fn permits(a: &bardo::config::ModConfig, b: bardo::config::Permission) -> bool { bardo::config::ModConfig::permits(a, b) }
    fn _traits(it: bardo::config::ModConfig) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::config::Permission) { match it {
        bardo::config::Permission::Respawn => {}
        bardo::config::Permission::SpawnNow => {}
        bardo::config::Permission::Players => {}
        bardo::config::Permission::Storage => {}
        bardo::config::Permission::Timers => {}
        bardo::config::Permission::Emit => {}
        bardo::config::Permission::ItemLoss => {}
        bardo::config::Permission::GiveItems => {}
        bardo::config::Permission::TakeItems => {}
        _ => {}
    } }
    const _: &[bardo::config::Permission] = bardo::config::Permission::ALL;
    fn as_str(a: bardo::config::Permission) -> &'static str { bardo::config::Permission::as_str(a) }
    fn is_default(a: bardo::config::Permission) -> bool { bardo::config::Permission::is_default(a) }
    fn _traits(it: bardo::config::Permission) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::config::Config) { let bardo::config::Config { format, preset, seed, respawn, bounds, spawns, death, zones, items, graves, limits, mod_limits, mods, .. } = it; let _: &u32 = format; let _: &bardo::config::Preset = preset; let _: &u64 = seed; let _: &bardo::config::RespawnRules = respawn; let _: &bardo::config::Bounds = bounds; let _: &Vec<bardo::config::SpawnPoint> = spawns; let _: &bardo::config::DeathRules = death; let _: &Vec<bardo::config::Zone> = zones; let _: &std::collections::BTreeMap<bardo::Text, bardo::config::Item> = items; let _: &bardo::config::GraveRules = graves; let _: &bardo::config::Limits = limits; let _: &bardo::config::ModLimits = mod_limits; let _: &Vec<bardo::config::ModConfig> = mods; }
    fn preset(a: bardo::config::Preset) -> bardo::config::Config { bardo::config::Config::preset(a) }
    fn from_toml(a: &str, b: &str, c: Option<bardo::config::Preset>) -> Result<bardo::config::Config, bardo::FileError> { bardo::config::Config::from_toml(a, b, c) }
    fn from_json(a: serde_json::Value, b: &str) -> Result<bardo::config::Config, bardo::FileError> { bardo::config::Config::from_json(a, b) }
    fn mod_entry<'s>(a: &'s mut bardo::config::Config, b: &str) -> &'s mut bardo::config::ModConfig { bardo::config::Config::mod_entry(a, b) }
    fn validate(a: &bardo::config::Config) -> Result<(), bardo::FileError> { bardo::config::Config::validate(a) }
    fn item(a: &bardo::config::Config, b: &str) -> bardo::config::Item { bardo::config::Config::item(a, b) }
    fn zone_at(a: &bardo::config::Config, b: bardo::Vec3) -> bardo::config::ZoneKind { bardo::config::Config::zone_at(a, b) }
    fn _traits(it: bardo::config::Config) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Default + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::config::Preset) { match it {
        bardo::config::Preset::Arena => {}
        bardo::config::Preset::Rpg => {}
        _ => {}
    } }
    const _: &[bardo::config::Preset] = bardo::config::Preset::ALL;
    fn as_str(a: bardo::config::Preset) -> &'static str { bardo::config::Preset::as_str(a) }
    fn _traits(it: bardo::config::Preset) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::config::Trigger) { match it {
        bardo::config::Trigger::Request => {}
        bardo::config::Trigger::Timer => {}
        _ => {}
    } }
    const _: &[bardo::config::Trigger] = bardo::config::Trigger::ALL;
    fn as_str(a: bardo::config::Trigger) -> &'static str { bardo::config::Trigger::as_str(a) }
    fn _traits(it: bardo::config::Trigger) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::config::OnLeave) { match it {
        bardo::config::OnLeave::Forget => {}
        bardo::config::OnLeave::Keep => {}
        _ => {}
    } }
    const _: &[bardo::config::OnLeave] = bardo::config::OnLeave::ALL;
    fn as_str(a: bardo::config::OnLeave) -> &'static str { bardo::config::OnLeave::as_str(a) }
    fn _traits(it: bardo::config::OnLeave) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::config::Pick) { match it {
        bardo::config::Pick::First => {}
        bardo::config::Pick::RoundRobin => {}
        bardo::config::Pick::Random => {}
        _ => {}
    } }
    const _: &[bardo::config::Pick] = bardo::config::Pick::ALL;
    fn as_str(a: bardo::config::Pick) -> &'static str { bardo::config::Pick::as_str(a) }
    fn _traits(it: bardo::config::Pick) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::config::ZoneKind) { match it {
        bardo::config::ZoneKind::None => {}
        bardo::config::ZoneKind::Safe => {}
        bardo::config::ZoneKind::Wilderness => {}
        _ => {}
    } }
    const _: &[bardo::config::ZoneKind] = bardo::config::ZoneKind::ALL;
    fn as_str(a: bardo::config::ZoneKind) -> &'static str { bardo::config::ZoneKind::as_str(a) }
    fn _traits(it: bardo::config::ZoneKind) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::config::RespawnRules) { let bardo::config::RespawnRules { trigger, delay_ms, max_delay_ms, confirm_ms, cooldown_ms, on_leave, pick, .. } = it; let _: &bardo::config::Trigger = trigger; let _: &u32 = delay_ms; let _: &u32 = max_delay_ms; let _: &u32 = confirm_ms; let _: &u32 = cooldown_ms; let _: &bardo::config::OnLeave = on_leave; let _: &bardo::config::Pick = pick; }
    fn _traits(it: bardo::config::RespawnRules) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::config::Bounds) { let bardo::config::Bounds { min, max, .. } = it; let _: &bardo::Vec3 = min; let _: &bardo::Vec3 = max; }
    fn clamp(a: &bardo::config::Bounds, b: bardo::Vec3) -> bardo::Vec3 { bardo::config::Bounds::clamp(a, b) }
    fn contains(a: &bardo::config::Bounds, b: bardo::Vec3) -> bool { bardo::config::Bounds::contains(a, b) }
    fn _traits(it: bardo::config::Bounds) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::config::SpawnPoint) { let bardo::config::SpawnPoint { position, heading, interior, team, data, .. } = it; let _: &bardo::Vec3 = position; let _: &f64 = heading; let _: &u32 = interior; let _: &Option<bardo::Text> = team; let _: &Option<bardo::Json> = data; }
    fn spawn(a: &bardo::config::SpawnPoint) -> bardo::Spawn { bardo::config::SpawnPoint::spawn(a) }
    fn _traits(it: bardo::config::SpawnPoint) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::config::DeathRules) { let bardo::config::DeathRules { default_zone, keep, lock_ms, .. } = it; let _: &bardo::config::ZoneKind = default_zone; let _: &u32 = keep; let _: &u32 = lock_ms; }
    fn _traits(it: bardo::config::DeathRules) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::config::Zone) { let bardo::config::Zone { kind, min, max, name, .. } = it; let _: &bardo::config::ZoneKind = kind; let _: &[f64; 2] = min; let _: &[f64; 2] = max; let _: &Option<bardo::Text> = name; }
    fn new(a: bardo::config::ZoneKind, b: [f64; 2], c: [f64; 2]) -> bardo::config::Zone { bardo::config::Zone::new(a, b, c) }
    fn _traits(it: bardo::config::Zone) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::config::Item) { let bardo::config::Item { value, max_stack, .. } = it; let _: &u64 = value; let _: &u32 = max_stack; }
    fn _traits(it: bardo::config::Item) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Serialize + DeserializeOwned + Default { it }
};
const _: () = {
    fn _fields(it: &bardo::config::GraveRules) { let bardo::config::GraveRules { lifetime_ms, tiers, bless_ms, pile_lifetime_ms, killer_window_ms, max_lifetime_ms, max_per_player, reach, .. } = it; let _: &u32 = lifetime_ms; let _: &std::collections::BTreeMap<bardo::Text, u32> = tiers; let _: &u32 = bless_ms; let _: &u32 = pile_lifetime_ms; let _: &u32 = killer_window_ms; let _: &u32 = max_lifetime_ms; let _: &u32 = max_per_player; let _: &f64 = reach; }
    fn _traits(it: bardo::config::GraveRules) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Account) { let bardo::Account { given, taken, destroyed, held, .. } = it; let _: &u64 = given; let _: &u64 = taken; let _: &u64 = destroyed; let _: &u64 = held; }
    fn _traits(it: bardo::Account) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::Answer) { match it {
        bardo::Answer::Hello { protocol, world, seq, at, resync, .. } => { let _: &u32 = protocol; let _: &bardo::Text = world; let _: &u64 = seq; let _: &u64 = at; let _: &bool = resync; }
        bardo::Answer::Player { 0: _0 } => { let _: &Box<bardo::PlayerInfo> = _0; }
        bardo::Answer::Joined { life, state, .. } => { let _: &u64 = life; let _: &bardo::PlayerState = state; }
        bardo::Answer::Death { committed, life, reason, .. } => { let _: &bool = committed; let _: &u64 = life; let _: &Option<bardo::Ignored> = reason; }
        bardo::Answer::Granted { granted, life, point, .. } => { let _: &bool = granted; let _: &u64 = life; let _: &bardo::Spawn = point; }
        bardo::Answer::NotYet { granted, wait_ms, blocked, .. } => { let _: &bool = granted; let _: &Option<u64> = wait_ms; let _: &Option<bardo::Blocked> = blocked; }
        bardo::Answer::Spawned { life, .. } => { let _: &u64 = life; }
        bardo::Answer::ItemsSet { revision, .. } => { let _: &u64 = revision; }
        bardo::Answer::Ledger { balanced, items, .. } => { let _: &bool = balanced; let _: &std::collections::BTreeMap<bardo::Text, bardo::Account> = items; }
        bardo::Answer::Opened { items, .. } => { let _: &bardo::Stacks = items; }
        bardo::Answer::Looted { taken, .. } => { let _: &bardo::Stacks = taken; }
        bardo::Answer::Players { players, next, .. } => { let _: &Vec<bardo::PlayerInfo> = players; let _: &Option<u64> = next; }
        bardo::Answer::Locks { locks, next, .. } => { let _: &Vec<bardo::LockInfo> = locks; let _: &Option<u64> = next; }
        bardo::Answer::Graves { graves, next, .. } => { let _: &Vec<bardo::GraveInfo> = graves; let _: &Option<u64> = next; }
        bardo::Answer::Mods { mods, .. } => { let _: &Vec<bardo::ModInfo> = mods; }
        bardo::Answer::Done { .. } => {}
        _ => {}
    } }
    fn _traits(it: bardo::Answer) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::Audience) { match it {
        bardo::Audience::All => {}
        bardo::Audience::Player { to, .. } => { let _: &bardo::Text = to; }
        bardo::Audience::Server => {}
        bardo::Audience::Operator => {}
        _ => {}
    } }
    fn _traits(it: bardo::Audience) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::AuditKind) { match it {
        bardo::AuditKind::ReconnectWithDeathLock => {}
        bardo::AuditKind::DeathLockSettled => {}
        bardo::AuditKind::GraveExpiredEarly => {}
        bardo::AuditKind::DeathPersistRetryFailed => {}
        bardo::AuditKind::StorageRecovered => {}
        _ => {}
    } }
    const _: &[bardo::AuditKind] = bardo::AuditKind::ALL;
    fn as_str(a: bardo::AuditKind) -> &'static str { bardo::AuditKind::as_str(a) }
    fn _traits(it: bardo::AuditKind) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::BadCommand) { let bardo::BadCommand { id, refusal, .. } = it; let _: &Option<bardo::Json> = id; let _: &bardo::Refusal = refusal; }
    fn new(a: Option<bardo::Json>, b: bardo::Refusal) -> bardo::BadCommand { bardo::BadCommand::new(a, b) }
    fn _traits(it: bardo::BadCommand) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + std::error::Error + Display { it }
};
const _: () = {
    fn _variants(it: &bardo::Blocked) { match it {
        bardo::Blocked::Hold => {}
        bardo::Blocked::Duel => {}
        _ => {}
    } }
    const _: &[bardo::Blocked] = bardo::Blocked::ALL;
    fn as_str(a: bardo::Blocked) -> &'static str { bardo::Blocked::as_str(a) }
    fn _traits(it: bardo::Blocked) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::Code) { match it {
        bardo::Code::InvalidJson => {}
        bardo::Code::InvalidCommand => {}
        bardo::Code::InvalidTime => {}
        bardo::Code::InvalidPoint => {}
        bardo::Code::InvalidDelay => {}
        bardo::Code::InvalidItem => {}
        bardo::Code::InvalidData => {}
        bardo::Code::UnknownPlayer => {}
        bardo::Code::UnknownGrave => {}
        bardo::Code::UnknownTier => {}
        bardo::Code::UnknownMod => {}
        bardo::Code::PlayerNotDead => {}
        bardo::Code::PlayerDead => {}
        bardo::Code::AlreadyDecided => {}
        bardo::Code::StaleLife => {}
        bardo::Code::StaleRevision => {}
        bardo::Code::InDuel => {}
        bardo::Code::InventoryFull => {}
        bardo::Code::NotEnoughItems => {}
        bardo::Code::OutOfReach => {}
        bardo::Code::NotAGrave => {}
        bardo::Code::AlreadyBlessed => {}
        bardo::Code::AlreadyRepaired => {}
        bardo::Code::AlreadyLoaded => {}
        bardo::Code::LoadFailed => {}
        bardo::Code::Denied => {}
        bardo::Code::OverLimit => {}
        bardo::Code::KeyReused => {}
        bardo::Code::Busy => {}
        bardo::Code::StorageFailed => {}
        bardo::Code::Internal => {}
        _ => {}
    } }
    const _: &[bardo::Code] = bardo::Code::ALL;
    fn as_str(a: bardo::Code) -> &'static str { bardo::Code::as_str(a) }
    fn _traits(it: bardo::Code) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Command) { let bardo::Command { op, id, at, key, .. } = it; let _: &bardo::Op = op; let _: &Option<bardo::Json> = id; let _: &Option<u64> = at; let _: &Option<bardo::Text> = key; }
    fn id(a: bardo::Command, b: impl Into<bardo::Json>) -> bardo::Command { bardo::Command::id(a, b) }
    fn key(a: bardo::Command, b: impl Into<bardo::Text>) -> bardo::Command { bardo::Command::key(a, b) }
    fn parse(a: impl AsRef<[u8]>) -> Result<bardo::Command, bardo::BadCommand> { bardo::Command::parse(a) }
    fn from_value(a: serde_json::Value) -> Result<bardo::Command, bardo::BadCommand> { bardo::Command::from_value(a) }
    const _: () = { fn has<T: Into<bardo::Op>>(it: bardo::Command) -> impl From<T> { it } };
    fn _traits(it: bardo::Command) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: fn(bardo::Equipment) -> std::sync::Arc<std::collections::BTreeMap<bardo::Text, bardo::Stack>> = |it| it;
const _: () = {
    fn _fields(it: &bardo::Event) { let bardo::Event { kind, seq, at, audience, .. } = it; let _: &bardo::EventKind = kind; let _: &u64 = seq; let _: &u64 = at; let _: &bardo::Audience = audience; }
    fn _traits(it: bardo::Event) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::EventKind) { match it {
        bardo::EventKind::Died { player, life, killer, killed_by, weapon, body_part, position, interior, .. } => { let _: &bardo::Text = player; let _: &u64 = life; let _: &Option<bardo::Text> = killer; let _: &bardo::Text = killed_by; let _: &bardo::Text = weapon; let _: &bardo::Text = body_part; let _: &bardo::Vec3 = position; let _: &u32 = interior; }
        bardo::EventKind::Spawned { player, life, cause, point, .. } => { let _: &bardo::Text = player; let _: &u64 = life; let _: &bardo::SpawnCause = cause; let _: &bardo::Spawn = point; }
        bardo::EventKind::TeamChanged { player, team, .. } => { let _: &bardo::Text = player; let _: &Option<bardo::Text> = team; }
        bardo::EventKind::SkullChanged { player, skulled, .. } => { let _: &bardo::Text = player; let _: &bool = skulled; }
        bardo::EventKind::Grave { 0: _0 } => { let _: &bardo::GraveInfo = _0; }
        bardo::EventKind::GraveRemoved { 0: _0 } => { let _: &bardo::GraveInfo = _0; }
        bardo::EventKind::ItemsChanged { revision, inventory, equipment, .. } => { let _: &u64 = revision; let _: &bardo::Stacks = inventory; let _: &bardo::Equipment = equipment; }
        bardo::EventKind::Emitted { r#mod, name, data, .. } => { let _: &bardo::Text = r#mod; let _: &bardo::Text = name; let _: &Option<bardo::Json> = data; }
        bardo::EventKind::Log { r#mod, level, message, .. } => { let _: &Option<bardo::Text> = r#mod; let _: &bardo::Level = level; let _: &String = message; }
        bardo::EventKind::ModFault { r#mod, reason, handler, call, message, backtrace, .. } => { let _: &bardo::Text = r#mod; let _: &bardo::FaultReason = reason; let _: &bardo::Text = handler; let _: &u64 = call; let _: &String = message; let _: &String = backtrace; }
        bardo::EventKind::ModDisabled { r#mod, message, .. } => { let _: &bardo::Text = r#mod; let _: &String = message; }
        bardo::EventKind::Audit { name, message, player, lock, error, .. } => { let _: &bardo::AuditKind = name; let _: &String = message; let _: &Option<bardo::Text> = player; let _: &Option<u64> = lock; let _: &Option<String> = error; }
        _ => {}
    } }
    fn _traits(it: bardo::EventKind) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::FaultReason) { match it {
        bardo::FaultReason::Error => {}
        bardo::FaultReason::Trap => {}
        bardo::FaultReason::OutOfFuel => {}
        bardo::FaultReason::OutOfMemory => {}
        bardo::FaultReason::StackOverflow => {}
        bardo::FaultReason::Timeout => {}
        bardo::FaultReason::OverLimit => {}
        _ => {}
    } }
    const _: &[bardo::FaultReason] = bardo::FaultReason::ALL;
    fn as_str(a: bardo::FaultReason) -> &'static str { bardo::FaultReason::as_str(a) }
    fn is_deterministic(a: bardo::FaultReason) -> bool { bardo::FaultReason::is_deterministic(a) }
    fn _traits(it: bardo::FaultReason) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::GraveInfo) { let bardo::GraveInfo { grave, kind, owner, position, interior, count, expires_at, .. } = it; let _: &bardo::Text = grave; let _: &bardo::GraveKind = kind; let _: &bardo::Text = owner; let _: &bardo::Vec3 = position; let _: &u32 = interior; let _: &usize = count; let _: &Option<u64> = expires_at; }
    fn _traits(it: bardo::GraveInfo) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::GraveKind) { match it {
        bardo::GraveKind::Grave => {}
        bardo::GraveKind::Pile => {}
        _ => {}
    } }
    const _: &[bardo::GraveKind] = bardo::GraveKind::ALL;
    fn as_str(a: bardo::GraveKind) -> &'static str { bardo::GraveKind::as_str(a) }
    fn _traits(it: bardo::GraveKind) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::Ignored) { match it {
        bardo::Ignored::StaleLife => {}
        bardo::Ignored::AlreadyDead => {}
        bardo::Ignored::Waiting => {}
        bardo::Ignored::Respawning => {}
        bardo::Ignored::Cooldown => {}
        _ => {}
    } }
    const _: &[bardo::Ignored] = bardo::Ignored::ALL;
    fn as_str(a: bardo::Ignored) -> &'static str { bardo::Ignored::as_str(a) }
    fn _traits(it: bardo::Ignored) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn as_str(a: &bardo::Json) -> &str { bardo::Json::as_str(a) }
    fn to_value(a: &bardo::Json) -> serde_json::Value { bardo::Json::to_value(a) }
    fn _traits(it: bardo::Json) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + TryFrom<serde_json::Value> + std::str::FromStr + From<u64> + PartialEq + Eq + Display + Debug + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::Level) { match it {
        bardo::Level::Debug => {}
        bardo::Level::Info => {}
        bardo::Level::Warn => {}
        bardo::Level::Error => {}
        _ => {}
    } }
    const _: &[bardo::Level] = bardo::Level::ALL;
    fn as_str(a: bardo::Level) -> &'static str { bardo::Level::as_str(a) }
    fn _traits(it: bardo::Level) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::LockInfo) { let bardo::LockInfo { player, life, position, interior, kept, created_at, expires_at, decided_by, delay_ms, point, .. } = it; let _: &bardo::Text = player; let _: &u64 = life; let _: &bardo::Vec3 = position; let _: &u32 = interior; let _: &bardo::Stacks = kept; let _: &u64 = created_at; let _: &Option<u64> = expires_at; let _: &Option<bardo::Text> = decided_by; let _: &Option<u32> = delay_ms; let _: &Option<bardo::Spawn> = point; }
    fn _traits(it: bardo::LockInfo) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: usize = bardo::MAX_LINE_BYTES;
const _: u32 = bardo::MAX_QUANTITY;
const _: () = {
    fn _fields(it: &bardo::ModInfo) { let bardo::ModInfo { name, state, calls, handlers, faults, fuel, fuel_total, memory, storage, timers, .. } = it; let _: &bardo::Text = name; let _: &bardo::ModState = state; let _: &u64 = calls; let _: &std::collections::BTreeMap<bardo::Text, u64> = handlers; let _: &u64 = faults; let _: &bardo::Usage = fuel; let _: &u64 = fuel_total; let _: &bardo::Usage = memory; let _: &bardo::Usage = storage; let _: &bardo::Usage = timers; }
    fn _traits(it: bardo::ModInfo) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::ModState) { match it {
        bardo::ModState::Running => {}
        bardo::ModState::Disabled => {}
        _ => {}
    } }
    const _: &[bardo::ModState] = bardo::ModState::ALL;
    fn as_str(a: bardo::ModState) -> &'static str { bardo::ModState::as_str(a) }
    fn _traits(it: bardo::ModState) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::Op) { match it {
        bardo::Op::Hello { 0: _0 } => { let _: &bardo::command::Hello = _0; }
        bardo::Op::Join { 0: _0 } => { let _: &bardo::command::Join = _0; }
        bardo::Op::Leave { 0: _0 } => { let _: &bardo::command::Leave = _0; }
        bardo::Op::Move { 0: _0 } => { let _: &bardo::command::Move = _0; }
        bardo::Op::Death { 0: _0 } => { let _: &bardo::command::Death = _0; }
        bardo::Op::Respawn { 0: _0 } => { let _: &bardo::command::Respawn = _0; }
        bardo::Op::Confirm { 0: _0 } => { let _: &bardo::command::Confirm = _0; }
        bardo::Op::ForceSpawn { 0: _0 } => { let _: &bardo::command::ForceSpawn = _0; }
        bardo::Op::Set { 0: _0 } => { let _: &bardo::command::Set = _0; }
        bardo::Op::Give { 0: _0 } => { let _: &bardo::command::Give = _0; }
        bardo::Op::Take { 0: _0 } => { let _: &bardo::command::Take = _0; }
        bardo::Op::Equip { 0: _0 } => { let _: &bardo::command::Equip = _0; }
        bardo::Op::Unequip { 0: _0 } => { let _: &bardo::command::Unequip = _0; }
        bardo::Op::SetItems { 0: _0 } => { let _: &bardo::command::SetItems = _0; }
        bardo::Op::Open { 0: _0 } => { let _: &bardo::command::Open = _0; }
        bardo::Op::Bless { 0: _0 } => { let _: &bardo::command::Bless = _0; }
        bardo::Op::Repair { 0: _0 } => { let _: &bardo::command::Repair = _0; }
        bardo::Op::Loot { 0: _0 } => { let _: &bardo::command::Loot = _0; }
        bardo::Op::GameEvent { 0: _0 } => { let _: &bardo::command::GameEvent = _0; }
        bardo::Op::Tick { 0: _0 } => { let _: &bardo::command::Tick = _0; }
        bardo::Op::Player { 0: _0 } => { let _: &bardo::command::Player = _0; }
        bardo::Op::Players { 0: _0 } => { let _: &bardo::command::Players = _0; }
        bardo::Op::Locks { 0: _0 } => { let _: &bardo::command::Locks = _0; }
        bardo::Op::Graves { 0: _0 } => { let _: &bardo::command::Graves = _0; }
        bardo::Op::Ledger { 0: _0 } => { let _: &bardo::command::Ledger = _0; }
        bardo::Op::Mods { 0: _0 } => { let _: &bardo::command::Mods = _0; }
        bardo::Op::Load { 0: _0 } => { let _: &bardo::command::Load = _0; }
        bardo::Op::Unload { 0: _0 } => { let _: &bardo::command::Unload = _0; }
        bardo::Op::Reload { 0: _0 } => { let _: &bardo::command::Reload = _0; }
        _ => {}
    } }
    fn name(a: &bardo::Op) -> &'static str { bardo::Op::name(a) }
    fn is_query(a: &bardo::Op) -> bool { bardo::Op::is_query(a) }
    fn _traits(it: bardo::Op) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + From<bardo::command::Hello> + From<bardo::command::Join> + From<bardo::command::Leave> + From<bardo::command::Move> + From<bardo::command::Death> + From<bardo::command::Respawn> + From<bardo::command::Confirm> + From<bardo::command::ForceSpawn> + From<bardo::command::Set> + From<bardo::command::Give> + From<bardo::command::Take> + From<bardo::command::Equip> + From<bardo::command::Unequip> + From<bardo::command::SetItems> + From<bardo::command::Open> + From<bardo::command::Bless> + From<bardo::command::Repair> + From<bardo::command::Loot> + From<bardo::command::GameEvent> + From<bardo::command::Tick> + From<bardo::command::Player> + From<bardo::command::Players> + From<bardo::command::Locks> + From<bardo::command::Graves> + From<bardo::command::Ledger> + From<bardo::command::Mods> + From<bardo::command::Load> + From<bardo::command::Unload> + From<bardo::command::Reload> { it }
};
const _: u32 = bardo::PROTOCOL_VERSION;
const _: () = {
    fn _fields(it: &bardo::PlayerInfo) { let bardo::PlayerInfo { player, name, team, online, state, life, position, interior, wait_ms, blocked, held_by, duel, skulled, protect_item, prayer, grave_tier, revision, inventory, equipment, kept, .. } = it; let _: &bardo::Text = player; let _: &bardo::Text = name; let _: &Option<bardo::Text> = team; let _: &bool = online; let _: &bardo::PlayerState = state; let _: &u64 = life; let _: &bardo::Vec3 = position; let _: &u32 = interior; let _: &Option<u64> = wait_ms; let _: &Option<bardo::Blocked> = blocked; let _: &Vec<bardo::Text> = held_by; let _: &bool = duel; let _: &bool = skulled; let _: &bool = protect_item; let _: &u32 = prayer; let _: &Option<bardo::Text> = grave_tier; let _: &u64 = revision; let _: &bardo::Stacks = inventory; let _: &bardo::Equipment = equipment; let _: &bardo::Stacks = kept; }
    fn _traits(it: bardo::PlayerInfo) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::PlayerState) { match it {
        bardo::PlayerState::Waiting => {}
        bardo::PlayerState::Alive => {}
        bardo::PlayerState::Dead => {}
        bardo::PlayerState::Respawning => {}
        _ => {}
    } }
    const _: &[bardo::PlayerState] = bardo::PlayerState::ALL;
    fn as_str(a: bardo::PlayerState) -> &'static str { bardo::PlayerState::as_str(a) }
    fn _traits(it: bardo::PlayerState) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Refusal) { let bardo::Refusal { code, message, .. } = it; let _: &bardo::Code = code; let _: &String = message; }
    fn new(a: bardo::Code, b: impl Into<String>) -> bardo::Refusal { bardo::Refusal::new(a, b) }
    fn _traits(it: bardo::Refusal) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned + std::error::Error + Display { it }
};
const _: () = {
    fn _fields(it: &bardo::Reply) { let bardo::Reply { id, result, .. } = it; let _: &Option<bardo::Json> = id; let _: &Result<bardo::Answer, bardo::Refusal> = result; }
    fn new(a: Option<bardo::Json>, b: Result<bardo::Answer, bardo::Refusal>) -> bardo::Reply { bardo::Reply::new(a, b) }
    fn _traits(it: bardo::Reply) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo::Spawn) { let bardo::Spawn { position, heading, interior, data, .. } = it; let _: &bardo::Vec3 = position; let _: &f64 = heading; let _: &u32 = interior; let _: &Option<bardo::Json> = data; }
    fn _traits(it: bardo::Spawn) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::SpawnCause) { match it {
        bardo::SpawnCause::Join => {}
        bardo::SpawnCause::Respawn => {}
        bardo::SpawnCause::Forced => {}
        _ => {}
    } }
    const _: &[bardo::SpawnCause] = bardo::SpawnCause::ALL;
    fn as_str(a: bardo::SpawnCause) -> &'static str { bardo::SpawnCause::as_str(a) }
    fn _traits(it: bardo::SpawnCause) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Stack) { let bardo::Stack { item, quantity, data, .. } = it; let _: &bardo::Text = item; let _: &u32 = quantity; let _: &Option<bardo::Json> = data; }
    fn new(a: impl Into<bardo::Text>, b: u32) -> bardo::Stack { bardo::Stack::new(a, b) }
    fn with_data(a: bardo::Stack, b: Option<bardo::Json>) -> bardo::Stack { bardo::Stack::with_data(a, b) }
    fn _traits(it: bardo::Stack) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned { it }
};
const _: fn(bardo::Stacks) -> std::sync::Arc<[bardo::Stack]> = |it| it;
const _: () = {
    fn _fields(it: &bardo::Step) { let bardo::Step { events, reply, .. } = it; let _: &Vec<bardo::Event> = events; let _: &Option<bardo::Reply> = reply; }
    fn lines(a: &bardo::Step) -> impl Iterator<Item = String> { bardo::Step::lines(a) }
    fn _traits(it: bardo::Step) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Default + PartialEq { it }
};
const _: () = {
    fn as_str(a: &bardo::Text) -> &str { bardo::Text::as_str(a) }
    const _: () = { fn has(it: bardo::Text) -> impl From<&'static str> { it } };
    const _: () = { fn has(it: bardo::Text) -> impl From<&'static String> { it } };
    const _: () = { fn has(it: bardo::Text) -> impl From<&'static bardo::Text> { it } };
    const _: () = { fn has(it: bardo::Text) -> impl PartialEq<&'static str> { it } };
    fn _traits(it: bardo::Text) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Default + PartialEq + Eq + PartialOrd + Ord + Hash + Serialize + DeserializeOwned + std::ops::Deref<Target = str> + std::borrow::Borrow<str> + From<String> + PartialEq<str> + Display + Debug { it }
};
const _: () = {
    fn _fields(it: &bardo::Usage) { let bardo::Usage { used, peak, limit, .. } = it; let _: &u64 = used; let _: &u64 = peak; let _: &u64 = limit; }
    fn _traits(it: bardo::Usage) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Vec3) { let bardo::Vec3 { x, y, z } = it; let _: &f64 = x; let _: &f64 = y; let _: &f64 = z; }
    fn is_finite(a: bardo::Vec3) -> bool { bardo::Vec3::is_finite(a) }
    fn distance(a: bardo::Vec3, b: bardo::Vec3) -> f64 { bardo::Vec3::distance(a, b) }
    const _: () = { fn has(it: [f64; 3]) -> impl From<bardo::Vec3> { it } };
    fn _traits(it: bardo::Vec3) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + PartialEq + Serialize + From<[f64; 3]> + DeserializeOwned + Display { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Hello) { let bardo::command::Hello { since, .. } = it; let _: &Option<u64> = since; }
    fn new() -> bardo::command::Hello { bardo::command::Hello::new() }
    fn since(a: bardo::command::Hello, b: u64) -> bardo::command::Hello { bardo::command::Hello::since(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Hello> { it } };
    fn _traits(it: bardo::command::Hello) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Join) { let bardo::command::Join { player, name, team, position, .. } = it; let _: &bardo::Text = player; let _: &Option<bardo::Text> = name; let _: &Option<bardo::Text> = team; let _: &Option<bardo::Vec3> = position; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Join { bardo::command::Join::new(a) }
    fn name(a: bardo::command::Join, b: impl Into<bardo::Text>) -> bardo::command::Join { bardo::command::Join::name(a, b) }
    fn team(a: bardo::command::Join, b: impl Into<bardo::Text>) -> bardo::command::Join { bardo::command::Join::team(a, b) }
    fn position(a: bardo::command::Join, b: impl Into<bardo::Vec3>) -> bardo::command::Join { bardo::command::Join::position(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Join> { it } };
    fn _traits(it: bardo::command::Join) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Leave) { let bardo::command::Leave { player, .. } = it; let _: &bardo::Text = player; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Leave { bardo::command::Leave::new(a) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Leave> { it } };
    fn _traits(it: bardo::command::Leave) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Move) { let bardo::command::Move { player, position, interior, .. } = it; let _: &bardo::Text = player; let _: &bardo::Vec3 = position; let _: &Option<u32> = interior; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Vec3>) -> bardo::command::Move { bardo::command::Move::new(a, b) }
    fn interior(a: bardo::command::Move, b: u32) -> bardo::command::Move { bardo::command::Move::interior(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Move> { it } };
    fn _traits(it: bardo::command::Move) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Death) { let bardo::command::Death { player, life, killer, killed_by, weapon, body_part, position, interior, inventory, equipment, .. } = it; let _: &bardo::Text = player; let _: &Option<u64> = life; let _: &Option<bardo::Text> = killer; let _: &Option<bardo::Text> = killed_by; let _: &Option<bardo::Text> = weapon; let _: &Option<bardo::Text> = body_part; let _: &Option<bardo::Vec3> = position; let _: &Option<u32> = interior; let _: &Option<bardo::Stacks> = inventory; let _: &Option<bardo::Equipment> = equipment; }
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
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Death> { it } };
    fn _traits(it: bardo::command::Death) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Respawn) { let bardo::command::Respawn { player, .. } = it; let _: &bardo::Text = player; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Respawn { bardo::command::Respawn::new(a) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Respawn> { it } };
    fn _traits(it: bardo::command::Respawn) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Confirm) { let bardo::command::Confirm { player, life, .. } = it; let _: &bardo::Text = player; let _: &Option<u64> = life; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Confirm { bardo::command::Confirm::new(a) }
    fn life(a: bardo::command::Confirm, b: u64) -> bardo::command::Confirm { bardo::command::Confirm::life(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Confirm> { it } };
    fn _traits(it: bardo::command::Confirm) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::ForceSpawn) { let bardo::command::ForceSpawn { player, position, heading, interior, .. } = it; let _: &bardo::Text = player; let _: &Option<bardo::Vec3> = position; let _: &Option<f64> = heading; let _: &Option<u32> = interior; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::ForceSpawn { bardo::command::ForceSpawn::new(a) }
    fn position(a: bardo::command::ForceSpawn, b: impl Into<bardo::Vec3>) -> bardo::command::ForceSpawn { bardo::command::ForceSpawn::position(a, b) }
    fn heading(a: bardo::command::ForceSpawn, b: impl Into<f64>) -> bardo::command::ForceSpawn { bardo::command::ForceSpawn::heading(a, b) }
    fn interior(a: bardo::command::ForceSpawn, b: u32) -> bardo::command::ForceSpawn { bardo::command::ForceSpawn::interior(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::ForceSpawn> { it } };
    fn _traits(it: bardo::command::ForceSpawn) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Set) { let bardo::command::Set { player, team, duel, skulled, protect_item, prayer, grave_tier, .. } = it; let _: &bardo::Text = player; let _: &Option<bardo::Text> = team; let _: &Option<bool> = duel; let _: &Option<bool> = skulled; let _: &Option<bool> = protect_item; let _: &Option<u32> = prayer; let _: &Option<bardo::Text> = grave_tier; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Set { bardo::command::Set::new(a) }
    fn team(a: bardo::command::Set, b: impl Into<bardo::Text>) -> bardo::command::Set { bardo::command::Set::team(a, b) }
    fn duel(a: bardo::command::Set, b: impl Into<bool>) -> bardo::command::Set { bardo::command::Set::duel(a, b) }
    fn skulled(a: bardo::command::Set, b: impl Into<bool>) -> bardo::command::Set { bardo::command::Set::skulled(a, b) }
    fn protect_item(a: bardo::command::Set, b: impl Into<bool>) -> bardo::command::Set { bardo::command::Set::protect_item(a, b) }
    fn prayer(a: bardo::command::Set, b: u32) -> bardo::command::Set { bardo::command::Set::prayer(a, b) }
    fn grave_tier(a: bardo::command::Set, b: impl Into<bardo::Text>) -> bardo::command::Set { bardo::command::Set::grave_tier(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Set> { it } };
    fn _traits(it: bardo::command::Set) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Give) { let bardo::command::Give { player, item, quantity, data, .. } = it; let _: &bardo::Text = player; let _: &bardo::Text = item; let _: &u32 = quantity; let _: &Option<bardo::Json> = data; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>, c: u32) -> bardo::command::Give { bardo::command::Give::new(a, b, c) }
    fn data(a: bardo::command::Give, b: impl Into<bardo::Json>) -> bardo::command::Give { bardo::command::Give::data(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Give> { it } };
    fn _traits(it: bardo::command::Give) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Take) { let bardo::command::Take { player, item, quantity, data, .. } = it; let _: &bardo::Text = player; let _: &bardo::Text = item; let _: &u32 = quantity; let _: &Option<bardo::Json> = data; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>, c: u32) -> bardo::command::Take { bardo::command::Take::new(a, b, c) }
    fn data(a: bardo::command::Take, b: impl Into<bardo::Json>) -> bardo::command::Take { bardo::command::Take::data(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Take> { it } };
    fn _traits(it: bardo::command::Take) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Equip) { let bardo::command::Equip { player, slot, item, data, .. } = it; let _: &bardo::Text = player; let _: &bardo::Text = slot; let _: &bardo::Text = item; let _: &Option<bardo::Json> = data; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>, c: impl Into<bardo::Text>) -> bardo::command::Equip { bardo::command::Equip::new(a, b, c) }
    fn data(a: bardo::command::Equip, b: impl Into<bardo::Json>) -> bardo::command::Equip { bardo::command::Equip::data(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Equip> { it } };
    fn _traits(it: bardo::command::Equip) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Unequip) { let bardo::command::Unequip { player, slot, .. } = it; let _: &bardo::Text = player; let _: &bardo::Text = slot; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>) -> bardo::command::Unequip { bardo::command::Unequip::new(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Unequip> { it } };
    fn _traits(it: bardo::command::Unequip) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::SetItems) { let bardo::command::SetItems { player, revision, inventory, equipment, .. } = it; let _: &bardo::Text = player; let _: &u64 = revision; let _: &bardo::Stacks = inventory; let _: &bardo::Equipment = equipment; }
    fn new(a: impl Into<bardo::Text>, b: u64, c: impl Into<bardo::Stacks>, d: impl Into<bardo::Equipment>) -> bardo::command::SetItems { bardo::command::SetItems::new(a, b, c, d) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::SetItems> { it } };
    fn _traits(it: bardo::command::SetItems) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Open) { let bardo::command::Open { player, grave, .. } = it; let _: &bardo::Text = player; let _: &bardo::Text = grave; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>) -> bardo::command::Open { bardo::command::Open::new(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Open> { it } };
    fn _traits(it: bardo::command::Open) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Bless) { let bardo::command::Bless { player, grave, .. } = it; let _: &bardo::Text = player; let _: &bardo::Text = grave; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>) -> bardo::command::Bless { bardo::command::Bless::new(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Bless> { it } };
    fn _traits(it: bardo::command::Bless) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Repair) { let bardo::command::Repair { player, grave, .. } = it; let _: &bardo::Text = player; let _: &bardo::Text = grave; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>) -> bardo::command::Repair { bardo::command::Repair::new(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Repair> { it } };
    fn _traits(it: bardo::command::Repair) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Loot) { let bardo::command::Loot { player, grave, item, quantity, .. } = it; let _: &bardo::Text = player; let _: &bardo::Text = grave; let _: &Option<bardo::Text> = item; let _: &Option<u32> = quantity; }
    fn new(a: impl Into<bardo::Text>, b: impl Into<bardo::Text>) -> bardo::command::Loot { bardo::command::Loot::new(a, b) }
    fn item(a: bardo::command::Loot, b: impl Into<bardo::Text>) -> bardo::command::Loot { bardo::command::Loot::item(a, b) }
    fn quantity(a: bardo::command::Loot, b: u32) -> bardo::command::Loot { bardo::command::Loot::quantity(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Loot> { it } };
    fn _traits(it: bardo::command::Loot) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::GameEvent) { let bardo::command::GameEvent { name, player, data, .. } = it; let _: &bardo::Text = name; let _: &Option<bardo::Text> = player; let _: &Option<bardo::Json> = data; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::GameEvent { bardo::command::GameEvent::new(a) }
    fn player(a: bardo::command::GameEvent, b: impl Into<bardo::Text>) -> bardo::command::GameEvent { bardo::command::GameEvent::player(a, b) }
    fn data(a: bardo::command::GameEvent, b: impl Into<bardo::Json>) -> bardo::command::GameEvent { bardo::command::GameEvent::data(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::GameEvent> { it } };
    fn _traits(it: bardo::command::GameEvent) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn new() -> bardo::command::Tick { bardo::command::Tick::new() }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Tick> { it } };
    fn _traits(it: bardo::command::Tick) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Player) { let bardo::command::Player { player, .. } = it; let _: &bardo::Text = player; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Player { bardo::command::Player::new(a) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Player> { it } };
    fn _traits(it: bardo::command::Player) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Players) { let bardo::command::Players { after, limit, .. } = it; let _: &Option<u64> = after; let _: &Option<u32> = limit; }
    fn new() -> bardo::command::Players { bardo::command::Players::new() }
    fn after(a: bardo::command::Players, b: u64) -> bardo::command::Players { bardo::command::Players::after(a, b) }
    fn limit(a: bardo::command::Players, b: u32) -> bardo::command::Players { bardo::command::Players::limit(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Players> { it } };
    fn _traits(it: bardo::command::Players) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Locks) { let bardo::command::Locks { after, limit, .. } = it; let _: &Option<u64> = after; let _: &Option<u32> = limit; }
    fn new() -> bardo::command::Locks { bardo::command::Locks::new() }
    fn after(a: bardo::command::Locks, b: u64) -> bardo::command::Locks { bardo::command::Locks::after(a, b) }
    fn limit(a: bardo::command::Locks, b: u32) -> bardo::command::Locks { bardo::command::Locks::limit(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Locks> { it } };
    fn _traits(it: bardo::command::Locks) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Graves) { let bardo::command::Graves { after, limit, .. } = it; let _: &Option<u64> = after; let _: &Option<u32> = limit; }
    fn new() -> bardo::command::Graves { bardo::command::Graves::new() }
    fn after(a: bardo::command::Graves, b: u64) -> bardo::command::Graves { bardo::command::Graves::after(a, b) }
    fn limit(a: bardo::command::Graves, b: u32) -> bardo::command::Graves { bardo::command::Graves::limit(a, b) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Graves> { it } };
    fn _traits(it: bardo::command::Graves) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn new() -> bardo::command::Ledger { bardo::command::Ledger::new() }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Ledger> { it } };
    fn _traits(it: bardo::command::Ledger) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn new() -> bardo::command::Mods { bardo::command::Mods::new() }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Mods> { it } };
    fn _traits(it: bardo::command::Mods) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Load) { let bardo::command::Load { r#mod, .. } = it; let _: &bardo::Text = r#mod; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Load { bardo::command::Load::new(a) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Load> { it } };
    fn _traits(it: bardo::command::Load) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Unload) { let bardo::command::Unload { r#mod, .. } = it; let _: &bardo::Text = r#mod; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Unload { bardo::command::Unload::new(a) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Unload> { it } };
    fn _traits(it: bardo::command::Unload) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::command::Reload) { let bardo::command::Reload { r#mod, .. } = it; let _: &bardo::Text = r#mod; }
    fn new(a: impl Into<bardo::Text>) -> bardo::command::Reload { bardo::command::Reload::new(a) }
    const _: () = { fn has(it: bardo::Op) -> impl From<bardo::command::Reload> { it } };
    fn _traits(it: bardo::command::Reload) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::Error) { match it {
        bardo::Error::File { 0: _0 } => { let _: &bardo::FileError = _0; }
        bardo::Error::Gamemode { name, message, .. } => { let _: &String = name; let _: &String = message; }
        bardo::Error::Start { 0: _0 } => { let _: &bardo::Refusal = _0; }
        bardo::Error::Database { path, message, .. } => { let _: &std::path::PathBuf = path; let _: &String = message; }
        bardo::Error::Runtime { 0: _0 } => { let _: &String = _0; }
        _ => {}
    } }
    fn _traits(it: bardo::Error) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Debug + std::error::Error + Display + From<bardo::FileError> + From<bardo::Refusal> { it }
};
const _: () = {
    fn name(a: &bardo::Gamemode) -> &str { bardo::Gamemode::name(a) }
    fn named(a: bardo::Gamemode, b: impl Into<String>) -> bardo::Gamemode { bardo::Gamemode::named(a, b) }
    fn sha256(a: &bardo::Gamemode) -> &str { bardo::Gamemode::sha256(a) }
    fn manifest(a: &bardo::Gamemode) -> Option<&bardo::Manifest> { bardo::Gamemode::manifest(a) }
    fn package(a: &bardo::Gamemode) -> &bardo::Package { bardo::Gamemode::package(a) }
    fn imports(a: &bardo::Gamemode) -> &[String] { bardo::Gamemode::imports(a) }
    fn exports(a: &bardo::Gamemode) -> &[String] { bardo::Gamemode::exports(a) }
    fn _traits(it: bardo::Gamemode) -> impl Send + Sync + Clone { it }
};
const _: () = {
    fn _fields(it: &bardo::GameEventInfo) { let bardo::GameEventInfo { name, description, data, .. } = it; let _: &String = name; let _: &Option<String> = description; let _: &Option<bardo::Json> = data; }
    fn _traits(it: bardo::GameEventInfo) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _variants(it: &bardo::Language) { match it {
        bardo::Language::Lua => {}
        bardo::Language::Rust => {}
        bardo::Language::Js => {}
        bardo::Language::Ts => {}
        bardo::Language::Python => {}
        bardo::Language::C => {}
        _ => {}
    } }
    const _: &[bardo::Language] = bardo::Language::ALL;
    fn as_str(a: bardo::Language) -> &'static str { bardo::Language::as_str(a) }
    fn _traits(it: bardo::Language) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + std::str::FromStr + Display + Serialize + DeserializeOwned { it }
};
const _: () = {
    fn _fields(it: &bardo::Manifest) { let bardo::Manifest { name, version, language, description, entry, permissions, settings, events, .. } = it; let _: &String = name; let _: &Option<String> = version; let _: &bardo::Language = language; let _: &Option<String> = description; let _: &Option<String> = entry; let _: &Vec<bardo::config::Permission> = permissions; let _: &serde_json::Map<String, serde_json::Value> = settings; let _: &Vec<bardo::GameEventInfo> = events; }
    const _: &str = bardo::Manifest::FILE_NAME;
    fn parse(a: &str, b: &str) -> Result<bardo::Manifest, bardo::FileError> { bardo::Manifest::parse(a, b) }
    fn _traits(it: bardo::Manifest) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize + DeserializeOwned { it }
};
const _: () = {
    const _: usize = bardo::Package::MAX_BYTES;
    const _: &str = bardo::Package::BUILT_PATH;
    fn read(a: impl AsRef<std::path::Path>) -> Result<bardo::Package, bardo::Error> { bardo::Package::read(a) }
    fn from_lua(a: &str, b: impl Into<Vec<u8>>) -> bardo::Package { bardo::Package::from_lua(a, b) }
    fn from_component(a: &str, b: impl AsRef<[u8]>) -> Result<bardo::Package, bardo::Error> { bardo::Package::from_component(a, b) }
    fn with_manifest(a: bardo::Package, b: &str) -> Result<bardo::Package, bardo::Error> { bardo::Package::with_manifest(a, b) }
    fn name(a: &bardo::Package) -> &str { bardo::Package::name(a) }
    fn manifest(a: &bardo::Package) -> Option<&bardo::Manifest> { bardo::Package::manifest(a) }
    fn scripts(a: &bardo::Package) -> impl Iterator<Item = (&str, &[u8])> { bardo::Package::scripts(a) }
    fn sha256(a: &bardo::Package) -> String { bardo::Package::sha256(a) }
    fn to_bytes(a: &bardo::Package) -> Vec<u8> { bardo::Package::to_bytes(a) }
    fn _traits(it: bardo::Package) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone { it }
};
const _: () = {
    fn new() -> Result<bardo::Runtime, bardo::Error> { bardo::Runtime::new() }
    fn builder() -> bardo::RuntimeBuilder { bardo::Runtime::builder() }
    fn compile(a: &bardo::Runtime, b: &bardo::Package) -> Result<bardo::Gamemode, bardo::Error> { bardo::Runtime::compile(a, b) }
    fn compile_as_child() -> std::io::Result<()> { bardo::Runtime::compile_as_child() }
    fn _traits(it: bardo::Runtime) -> impl Send + Sync + Clone { it }
};
const _: () = {
    fn cache_dir(a: bardo::RuntimeBuilder, b: impl Into<std::path::PathBuf>) -> bardo::RuntimeBuilder { bardo::RuntimeBuilder::cache_dir(a, b) }
    fn compile_in_child(a: bardo::RuntimeBuilder, b: impl Into<std::path::PathBuf>, c: impl IntoIterator<Item = impl Into<std::ffi::os_str::OsString>>, d: std::time::Duration) -> bardo::RuntimeBuilder { bardo::RuntimeBuilder::compile_in_child(a, b, c, d) }
    fn build(a: bardo::RuntimeBuilder) -> Result<bardo::Runtime, bardo::Error> { bardo::RuntimeBuilder::build(a) }
    fn _traits(it: bardo::RuntimeBuilder) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Default { it }
};
const _: &str = bardo::WIT_VERSION;
const _: () = {
    fn _fields(it: &bardo::AuditReport) { let bardo::AuditReport { world, at, balanced, items, locks, audit, .. } = it; let _: &bardo::Text = world; let _: &u64 = at; let _: &bool = balanced; let _: &std::collections::BTreeMap<bardo::Text, bardo::Account> = items; let _: &Vec<bardo::LockInfo> = locks; let _: &Vec<bardo::Event> = audit; }
    fn _traits(it: bardo::AuditReport) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Serialize { it }
};
const _: () = {
    fn new(a: Option<&[u8]>) -> Result<bardo::SimulatedDisk, bardo::Error> { bardo::SimulatedDisk::new(a) }
    fn fail(a: &bardo::SimulatedDisk, b: &str) { bardo::SimulatedDisk::fail(a, b) }
    fn fail_after_writing(a: &bardo::SimulatedDisk, b: &str) { bardo::SimulatedDisk::fail_after_writing(a, b) }
    fn heal(a: &bardo::SimulatedDisk) { bardo::SimulatedDisk::heal(a) }
    fn snapshot(a: &bardo::SimulatedDisk) -> Result<Vec<u8>, bardo::Error> { bardo::SimulatedDisk::snapshot(a) }
    fn _traits(it: bardo::SimulatedDisk) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone { it }
};
const _: () = { fn audit(a: impl AsRef<std::path::Path>) -> Result<bardo::AuditReport, bardo::Error> { bardo::audit(a) } };
const _: () = { fn backup(a: impl AsRef<std::path::Path>, b: impl AsRef<std::path::Path>) -> Result<(), bardo::Error> { bardo::backup(a, b) } };
const _: () = {
    fn _variants(it: &bardo::Cause) { match it {
        bardo::Cause::Start => {}
        bardo::Cause::Command { now, command, .. } => { let _: &u64 = now; let _: &bardo::Command = command; }
        bardo::Cause::Advance { now, .. } => { let _: &u64 = now; }
        bardo::Cause::Rejection => {}
        bardo::Cause::Offer { gamemode, .. } => { let _: &bardo::Gamemode = gamemode; }
        bardo::Cause::WriteFailure { error, .. } => { let _: &String = error; }
        bardo::Cause::Recovery => {}
        _ => {}
    } }
    fn _traits(it: bardo::Cause) -> impl Send + Sync + Clone { it }
};
const _: () = {
    struct It;
    impl bardo::Observer for It {
        fn opening(self: &mut Self, _: &bardo::Opening<'_>) -> Result<(), bardo::Error> { unreachable!() }
        fn step(self: &mut Self, _: bardo::Cause, _: &bardo::Step) { unreachable!() }
        fn undone(self: &mut Self, _: bardo::Cause, _: &bardo::Step) { unreachable!() }
    }
};
const _: () = {
    fn _fields<'a>(it: &bardo::Opening<'a>) { let bardo::Opening { id, config, gamemodes, keeps_events, is_loaded, .. } = it; let _: &&'a str = id; let _: &&'a bardo::config::Config = config; let _: &&'a [bardo::Gamemode] = gamemodes; let _: &bool = keeps_events; let _: &bool = is_loaded; }
    fn snapshot(a: &bardo::Opening<'_>) -> Result<Vec<u8>, bardo::Error> { <bardo::Opening<'_>>::snapshot(a) }
    fn _traits<'a>(it: bardo::Opening<'a>) -> impl Send + Sync { it }
};
const _: () = {
    fn builder(a: bardo::config::Config) -> bardo::WorldBuilder { bardo::World::builder(a) }
    fn submit(a: &mut bardo::World, b: u64, c: impl Into<bardo::Command>) { bardo::World::submit(a, b, c) }
    fn reject(a: &mut bardo::World, b: bardo::BadCommand) { bardo::World::reject(a, b) }
    fn advance(a: &mut bardo::World, b: u64) -> Result<(), bardo::Refusal> { bardo::World::advance(a, b) }
    fn poll(a: &mut bardo::World) -> Option<bardo::Step> { bardo::World::poll(a) }
    fn next_deadline(a: &bardo::World) -> Option<u64> { bardo::World::next_deadline(a) }
    fn execute(a: &mut bardo::World, b: u64, c: impl Into<bardo::Command>) -> bardo::Step { bardo::World::execute(a, b, c) }
    fn flush(a: &mut bardo::World) { bardo::World::flush(a) }
    fn now(a: &bardo::World) -> u64 { bardo::World::now(a) }
    fn config(a: &bardo::World) -> &bardo::config::Config { bardo::World::config(a) }
    fn is_busy(a: &bardo::World) -> bool { bardo::World::is_busy(a) }
    fn is_failing(a: &bardo::World) -> bool { bardo::World::is_failing(a) }
    fn peek(a: &bardo::World, b: impl Into<bardo::Op>) -> Result<bardo::Answer, bardo::Refusal> { bardo::World::peek(a, b) }
    fn offer(a: &mut bardo::World, b: &bardo::Gamemode) -> Result<(), bardo::Error> { bardo::World::offer(a, b) }
    fn snapshot(a: &mut bardo::World) -> Result<Vec<u8>, bardo::Error> { bardo::World::snapshot(a) }
    fn close(a: bardo::World) -> Vec<bardo::Step> { bardo::World::close(a) }
    fn _traits(it: bardo::World) -> impl Send { it }
};
const _: () = {
    fn gamemode(a: bardo::WorldBuilder, b: &bardo::Gamemode) -> bardo::WorldBuilder { bardo::WorldBuilder::gamemode(a, b) }
    fn database(a: bardo::WorldBuilder, b: impl Into<std::path::PathBuf>) -> bardo::WorldBuilder { bardo::WorldBuilder::database(a, b) }
    fn simulated_disk(a: bardo::WorldBuilder, b: &bardo::SimulatedDisk) -> bardo::WorldBuilder { bardo::WorldBuilder::simulated_disk(a, b) }
    fn snapshot(a: bardo::WorldBuilder, b: impl Into<Vec<u8>>) -> bardo::WorldBuilder { bardo::WorldBuilder::snapshot(a, b) }
    fn id(a: bardo::WorldBuilder, b: impl Into<String>) -> bardo::WorldBuilder { bardo::WorldBuilder::id(a, b) }
    fn keep_events(a: bardo::WorldBuilder) -> bardo::WorldBuilder { bardo::WorldBuilder::keep_events(a) }
    fn on_stored(a: bardo::WorldBuilder, b: impl Fn() + Send + 'static) -> bardo::WorldBuilder { bardo::WorldBuilder::on_stored(a, b) }
    fn observer(a: bardo::WorldBuilder, b: impl bardo::Observer + 'static) -> bardo::WorldBuilder { bardo::WorldBuilder::observer(a, b) }
    fn open(a: bardo::WorldBuilder) -> Result<bardo::World, bardo::Error> { bardo::WorldBuilder::open(a) }
    fn _traits(it: bardo::WorldBuilder) -> impl Send { it }
};
const _: u64 = bardo_lab::bots::TICK_MS;
const _: () = {
    fn new(a: usize, b: &bardo::config::Config, c: &[bardo::Gamemode]) -> bardo_lab::bots::Bots { bardo_lab::bots::Bots::new(a, b, c) }
    fn commands(a: &mut bardo_lab::bots::Bots, b: u64) -> Vec<bardo::Command> { bardo_lab::bots::Bots::commands(a, b) }
    fn observe(a: &mut bardo_lab::bots::Bots, b: &bardo::Step) { bardo_lab::bots::Bots::observe(a, b) }
    fn _traits(it: bardo_lab::bots::Bots) -> impl Send + Sync + UnwindSafe + RefUnwindSafe { it }
};
const _: () = {
    fn read(a: &std::path::Path) -> Result<bardo_lab::fuzz::Corpus, bardo::FileError> { bardo_lab::fuzz::Corpus::read(a) }
    fn write(a: &bardo_lab::fuzz::Corpus, b: &std::path::Path) -> Result<(), bardo::FileError> { bardo_lab::fuzz::Corpus::write(a, b) }
    fn _traits(it: bardo_lab::fuzz::Corpus) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Default { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::fuzz::Finding) { let bardo_lab::fuzz::Finding { id, kind, message, backtrace, run, commands, setup, .. } = it; let _: &String = id; let _: &bardo_lab::fuzz::Kind = kind; let _: &String = message; let _: &String = backtrace; let _: &u64 = run; let _: &Vec<String> = commands; let _: &String = setup; }
    fn scenario(a: &bardo_lab::fuzz::Finding, b: &str) -> String { bardo_lab::fuzz::Finding::scenario(a, b) }
    fn _traits(it: bardo_lab::fuzz::Finding) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Serialize { it }
};
const _: () = {
    fn _variants(it: &bardo_lab::fuzz::Kind) { match it {
        bardo_lab::fuzz::Kind::Fault => {}
        bardo_lab::fuzz::Kind::InvalidPoint => {}
        bardo_lab::fuzz::Kind::InvalidDelay => {}
        bardo_lab::fuzz::Kind::HeldToCap => {}
        bardo_lab::fuzz::Kind::MemoryGrowth => {}
        bardo_lab::fuzz::Kind::StorageGrowth => {}
        bardo_lab::fuzz::Kind::TimerGrowth => {}
        bardo_lab::fuzz::Kind::Nondeterminism => {}
        bardo_lab::fuzz::Kind::HostBug => {}
        _ => {}
    } }
    fn _traits(it: bardo_lab::fuzz::Kind) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Serialize + Display { it }
};
const _: () = {
    fn fuzz(a: bardo_lab::fuzz::Target, b: &bardo_lab::fuzz::Options, c: &bardo_lab::fuzz::Corpus, d: impl FnMut(bardo_lab::fuzz::News<'_>)) -> Result<bardo_lab::fuzz::Report, bardo::Error> { bardo_lab::fuzz::Target::fuzz(a, b, c, d) }
    fn new(a: &bardo::Runtime, b: bardo_lab::Setup) -> bardo_lab::fuzz::Target { bardo_lab::fuzz::Target::new(a, b) }
    fn add_world(a: &mut bardo_lab::fuzz::Target, b: bardo_lab::Setup) { bardo_lab::fuzz::Target::add_world(a, b) }
    fn add_scenario(a: &mut bardo_lab::fuzz::Target, b: &bardo_lab::scenario::Scenario, c: Option<bardo_lab::Setup>) { bardo_lab::fuzz::Target::add_scenario(a, b, c) }
    fn add_source(a: &mut bardo_lab::fuzz::Target, b: &str) { bardo_lab::fuzz::Target::add_source(a, b) }
    fn _traits(it: bardo_lab::fuzz::Target) -> impl Send + Sync { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::fuzz::Options) { let bardo_lab::fuzz::Options { seed, runs, duration, max_findings, threads, feedback, .. } = it; let _: &u64 = seed; let _: &Option<u64> = runs; let _: &Option<std::time::Duration> = duration; let _: &usize = max_findings; let _: &std::num::NonZeroUsize = threads; let _: &bool = feedback; }
    fn _traits(it: bardo_lab::fuzz::Options) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Default { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::fuzz::Progress) { let bardo_lab::fuzz::Progress { runs, commands, corpus, features, findings, .. } = it; let _: &u64 = runs; let _: &u64 = commands; let _: &usize = corpus; let _: &usize = features; let _: &usize = findings; }
    fn _traits(it: bardo_lab::fuzz::Progress) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Default + Serialize { it }
};
const _: () = {
    fn _variants<'a>(it: &bardo_lab::fuzz::News<'a>) { match it {
        bardo_lab::fuzz::News::Progress { 0: _0 } => { let _: &&'a bardo_lab::fuzz::Progress = _0; }
        bardo_lab::fuzz::News::Finding { 0: _0 } => { let _: &&'a bardo_lab::fuzz::Finding = _0; }
        _ => {}
    } }
    fn _traits<'a>(it: bardo_lab::fuzz::News<'a>) -> impl Send + Sync + UnwindSafe + RefUnwindSafe { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::fuzz::Warning) { let bardo_lab::fuzz::Warning { name, resource, peak, limit, .. } = it; let _: &String = name; let _: &&'static str = resource; let _: &u64 = peak; let _: &u64 = limit; }
    fn _traits(it: bardo_lab::fuzz::Warning) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::fuzz::Report) { let bardo_lab::fuzz::Report { progress, findings, warnings, corpus, .. } = it; let _: &bardo_lab::fuzz::Progress = progress; let _: &Vec<bardo_lab::fuzz::Finding> = findings; let _: &Vec<bardo_lab::fuzz::Warning> = warnings; let _: &bardo_lab::fuzz::Corpus = corpus; }
    fn _traits(it: bardo_lab::fuzz::Report) -> impl Send + Sync + UnwindSafe + RefUnwindSafe { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Replacement) { let bardo_lab::recording::Replacement { name, recorded_sha256, sha256, .. } = it; let _: &String = name; let _: &Option<String> = recorded_sha256; let _: &String = sha256; }
    fn _traits(it: bardo_lab::recording::Replacement) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Serialize { it }
};
const _: () = {
    fn _fields<T>(it: &bardo_lab::recording::Change<T>) { let bardo_lab::recording::Change { line, at, player, recorded, replayed, .. } = it; let _: &usize = line; let _: &u64 = at; let _: &String = player; let _: &T = recorded; let _: &T = replayed; }
    const _: () = { fn has<T: Clone>(it: bardo_lab::recording::Change<T>) -> impl Clone { it } };
    const _: () = { fn has<T: Debug>(it: bardo_lab::recording::Change<T>) -> impl Debug { it } };
    const _: () = { fn has<T>(it: bardo_lab::recording::Change<T>) -> impl Serialize where T: Serialize { it } };
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Changes) { let bardo_lab::recording::Changes { deaths, deaths_missed, respawns, losses, events, .. } = it; let _: &usize = deaths; let _: &usize = deaths_missed; let _: &Vec<bardo_lab::recording::Change<Option<bardo_lab::recording::Respawn>>> = respawns; let _: &Vec<bardo_lab::recording::Change<bardo_lab::recording::Loss>> = losses; let _: &std::collections::BTreeMap<String, bardo_lab::recording::Counts> = events; }
    fn _traits(it: bardo_lab::recording::Changes) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Default + Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Counts) { let bardo_lab::recording::Counts { recorded, replayed, .. } = it; let _: &u64 = recorded; let _: &u64 = replayed; }
    fn _traits(it: bardo_lab::recording::Counts) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Loss) { let bardo_lab::recording::Loss { left, stacks, back_with, .. } = it; let _: &Option<bardo::GraveKind> = left; let _: &u64 = stacks; let _: &Option<Vec<bardo::Stack>> = back_with; }
    fn _traits(it: bardo_lab::recording::Loss) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Default + PartialEq + Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Respawn) { let bardo_lab::recording::Respawn { waited_ms, point, .. } = it; let _: &u64 = waited_ms; let _: &bardo::Spawn = point; }
    fn _traits(it: bardo_lab::recording::Respawn) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Serialize { it }
};
const _: () = {
    fn create(a: &std::path::Path, b: impl FnOnce(bardo::FileError) + Send + 'static) -> Result<bardo_lab::recording::Recorder, bardo::FileError> { bardo_lab::recording::Recorder::create(a, b) }
    fn resume(a: &std::path::Path, b: impl FnOnce(bardo::FileError) + Send + 'static) -> Result<bardo_lab::recording::Recorder, bardo::FileError> { bardo_lab::recording::Recorder::resume(a, b) }
    fn observer(a: &bardo_lab::recording::Recorder) -> impl bardo::Observer { bardo_lab::recording::Recorder::observer(a) }
    fn _traits(it: bardo_lab::recording::Recorder) -> impl Send + Sync + Clone { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Difference) { let bardo_lab::recording::Difference { line, at, command, recorded, replayed, .. } = it; let _: &usize = line; let _: &u64 = at; let _: &Option<serde_json::Value> = command; let _: &Option<serde_json::Value> = recorded; let _: &Option<serde_json::Value> = replayed; }
    fn _traits(it: bardo_lab::recording::Difference) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Serialize { it }
};
const _: () = {
    fn open(a: &std::path::Path) -> Result<bardo_lab::recording::Recording, bardo::FileError> { bardo_lab::recording::Recording::open(a) }
    fn lines(a: &bardo_lab::recording::Recording) -> usize { bardo_lab::recording::Recording::lines(a) }
    fn replay(a: &bardo_lab::recording::Recording, b: &bardo::Runtime, c: &[bardo::Gamemode], d: impl FnMut(usize)) -> Result<bardo_lab::recording::Replay, bardo::FileError> { bardo_lab::recording::Recording::replay(a, b, c, d) }
    fn _traits(it: bardo_lab::recording::Recording) -> impl Send + Sync + UnwindSafe + RefUnwindSafe { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::recording::Replay) { let bardo_lab::recording::Replay { recorded_by, commands, at, restarts, faults, failed_writes, cut_off_at, replacements, first_difference, changes, .. } = it; let _: &String = recorded_by; let _: &u64 = commands; let _: &u64 = at; let _: &u64 = restarts; let _: &u64 = faults; let _: &u64 = failed_writes; let _: &Vec<usize> = cut_off_at; let _: &Vec<bardo_lab::recording::Replacement> = replacements; let _: &Option<bardo_lab::recording::Difference> = first_difference; let _: &Option<bardo_lab::recording::Changes> = changes; }
    fn _traits(it: bardo_lab::recording::Replay) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Default + Serialize { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::scenario::Failure) { let bardo_lab::scenario::Failure { file, line, source, expected, happened, log, .. } = it; let _: &String = file; let _: &usize = line; let _: &String = source; let _: &String = expected; let _: &Vec<String> = happened; let _: &Vec<String> = log; }
    fn _traits(it: bardo_lab::scenario::Failure) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug + Serialize + Display { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::scenario::Outcome) { let bardo_lab::scenario::Outcome { failure, host, .. } = it; let _: &Option<bardo_lab::scenario::Failure> = failure; let _: &bardo_lab::Host = host; }
    fn _traits(it: bardo_lab::scenario::Outcome) -> impl Send { it }
};
const _: () = {
    fn read(a: &std::path::Path) -> Result<bardo_lab::scenario::Scenario, bardo::FileError> { bardo_lab::scenario::Scenario::read(a) }
    fn parse(a: &str, b: &str) -> Result<bardo_lab::scenario::Scenario, bardo::FileError> { bardo_lab::scenario::Scenario::parse(a, b) }
    fn run(a: &bardo_lab::scenario::Scenario, b: bardo_lab::Setup, c: impl FnMut(&bardo::Step)) -> Result<bardo_lab::scenario::Outcome, bardo::Error> { bardo_lab::scenario::Scenario::run(a, b, c) }
    fn config(a: &bardo_lab::scenario::Scenario, b: serde_json::Value, c: &[bardo::Gamemode]) -> Result<bardo::config::Config, bardo::FileError> { bardo_lab::scenario::Scenario::config(a, b, c) }
    fn commands(a: &bardo_lab::scenario::Scenario) -> impl Iterator<Item = &bardo::Command> { bardo_lab::scenario::Scenario::commands(a) }
    fn _traits(it: bardo_lab::scenario::Scenario) -> impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Debug { it }
};
const _: () = {
    fn open(a: bardo_lab::Setup) -> Result<bardo_lab::Host, bardo::Error> { bardo_lab::Host::open(a) }
    fn world(a: &bardo_lab::Host) -> &bardo::World { bardo_lab::Host::world(a) }
    fn execute(a: &mut bardo_lab::Host, b: bardo::Command) -> bardo::Step { bardo_lab::Host::execute(a, b) }
    fn reject(a: &mut bardo_lab::Host, b: bardo::BadCommand) -> bardo::Step { bardo_lab::Host::reject(a, b) }
    fn drain(a: &mut bardo_lab::Host) -> bardo::Step { bardo_lab::Host::drain(a) }
    fn restart(a: bardo_lab::Host) -> Result<bardo_lab::Host, bardo::Error> { bardo_lab::Host::restart(a) }
    fn mods(a: &bardo_lab::Host) -> Vec<bardo::ModInfo> { bardo_lab::Host::mods(a) }
    fn mods_across_restarts(a: &bardo_lab::Host) -> Vec<bardo::ModInfo> { bardo_lab::Host::mods_across_restarts(a) }
    fn is_balanced(a: &bardo_lab::Host) -> bool { bardo_lab::Host::is_balanced(a) }
    fn _traits(it: bardo_lab::Host) -> impl Send { it }
};
const _: () = {
    fn _fields(it: &bardo_lab::Setup) { let bardo_lab::Setup { config, gamemodes, database, recorder, .. } = it; let _: &bardo::config::Config = config; let _: &Vec<bardo::Gamemode> = gamemodes; let _: &Option<std::path::PathBuf> = database; let _: &Option<bardo_lab::recording::Recorder> = recorder; }
    fn new(a: bardo::config::Config, b: Vec<bardo::Gamemode>) -> bardo_lab::Setup { bardo_lab::Setup::new(a, b) }
    fn grant_needs(a: &mut bardo_lab::Setup) { bardo_lab::Setup::grant_needs(a) }
    fn builder(a: &bardo_lab::Setup) -> bardo::WorldBuilder { bardo_lab::Setup::builder(a) }
    fn _traits(it: bardo_lab::Setup) -> impl Send + Sync + Clone { it }
};
const _: fn(bardo::FileError) -> (String, Option<usize>, String) = |it| (it.file, it.line, it.message);
use bardo::config::FileError as _;
use bardo::Config as _;
use bardo::FileError as _;
use bardo::Permission as _;
use bardo::Preset as _;
use bardo::command::Command as _;
use bardo::command::Op as _;
use bardo::serde_json as _;
