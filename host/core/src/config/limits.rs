use serde::{Deserialize, Serialize};

/// The `[limits]` table: caps on what the game can make grow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Players, online or kept.
    pub players: u32,
    /// Stacks in an inventory.
    pub inventory_slots: u32,
    /// Equipment slots that one player has filled.
    pub equipment_slots: u32,
    /// Distinct item ids in the ledger.
    pub item_ids: u32,
    /// Bytes of `data` on a stack or a spawn point.
    pub data_bytes: u32,
    /// Bytes of `data` on a game event, an emit or a timer, and of a storage value.
    pub value_bytes: u32,
    /// Retry keys that have not expired.
    pub retry_keys: u32,
    /// How long a retry key is remembered.
    pub retry_key_ms: u32,
    /// Events kept for `hello` with `since`.
    pub events: u32,
    /// Rows kept in the audit table.
    pub audit_rows: u32,
    /// Steps that may wait for the disk before commands get `busy`.
    pub queued_steps: u32,
    /// Item orders of one player that the game has not yet saved.
    pub unsettled_orders: u32,
    /// Deaths of one player that the history keeps. With 0, there is no history.
    pub deaths_per_player: u32,
    /// Deaths of all players together that the history keeps.
    pub deaths: u32,
    /// On a real clock: how long a mod may go on in one step before the rest of its work waits.
    pub step_ms: u32,
}

impl Limits {
    /// The most stacks that are read from one list of a report. Slots are a rule for giving and
    /// looting, and a game's bags may hold far more.
    pub fn reported_stacks(&self) -> u32 {
        self.inventory_slots.max(self.equipment_slots).saturating_mul(4).max(256)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            players: 1_000_000,
            inventory_slots: 28,
            equipment_slots: 32,
            item_ids: 65_536,
            data_bytes: 32 << 10,
            value_bytes: 64 << 10,
            retry_keys: 1_000_000,
            retry_key_ms: 600_000,
            events: 100_000,
            audit_rows: 100_000,
            queued_steps: 4096,
            unsettled_orders: 256,
            deaths_per_player: 20,
            deaths: 100_000,
            step_ms: 8,
        }
    }
}

/// The `[mod_limits]` table, and a mod's own `limits`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ModLimits {
    /// Fuel for one call: roughly, wasm instructions. The budget for a step scales with it.
    pub fuel: u64,
    /// The wall-clock backstop for one call.
    pub timeout_ms: u32,
    /// All memories, tables and heaps together.
    pub memory_bytes: u64,
    /// Storage keys.
    pub storage_keys: u32,
    /// Storage and timer data together.
    pub storage_bytes: u64,
    /// Timers that are set.
    pub timers: u32,
    /// Log lines from one call.
    pub log_lines: u32,
    /// Emits from one call.
    pub emits: u32,
    /// Faults of one handler in a row that disable the mod.
    pub faults_in_a_row: u32,
    /// How long a fault counts, and the longest that a disabled mod waits. With 0, for ever.
    pub fade_ms: u32,
    /// The first wait before a disabled mod is tried again. With 0, it waits for a reload.
    pub retry_ms: u32,
    /// Bytes of logs and emits in a second, as they are written.
    pub output_bytes: u64,
    /// Piles that it has made, and that are still there.
    pub piles: u32,
}

impl Default for ModLimits {
    fn default() -> Self {
        Self {
            fuel: 20_000_000,
            timeout_ms: 1000,
            memory_bytes: 64 << 20,
            storage_keys: 100_000,
            storage_bytes: 16 << 20,
            timers: 10_000,
            log_lines: 100,
            emits: 1000,
            faults_in_a_row: 5,
            fade_ms: 600_000,
            retry_ms: 30_000,
            output_bytes: 1 << 20,
            piles: 1000,
        }
    }
}
