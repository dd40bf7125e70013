---@meta bardo
-- Bardo's API, described for the Lua language server. The engine provides it; this file never runs.
--
-- A call that the host turns down returns `nil` and a `Refusal`, and changes nothing. An argument
-- of the wrong type is an error.

---@alias Refusal
---| "player-not-dead" | "player-dead" | "already-decided" | "stale-life" | "unknown-player"
---| "invalid-point" | "invalid-delay" | "invalid-item" | "invalid-data" | "in-duel"
---| "inventory-full" | "not-enough-items" | "denied" | "over-limit" | string

---A position. y is up.
---@class Vec3
---@field x number
---@field y number
---@field z number

---Where and how a life starts.
---@class Spawn: Vec3
---@field heading number Degrees: 0 along +z, 90 along +x.
---@field interior integer The game's interior or dimension; 0 is outdoors.
---@field data? any Rides the grant to the game: spawn protection, a vehicle, health.

---@class SpawnPoint: Spawn
---@field team? string The team that it is for, or nil for everyone.

---A point to spawn at: `x`, `y` and `z`, or a `position` that has them.
---@class SpawnOptions
---@field x? number
---@field y? number
---@field z? number
---@field position? Vec3
---@field heading? number
---@field interior? integer
---@field data? any

---@class RespawnOptions: SpawnOptions
---@field delay_ms? number Counts from the death.

---@class Death
---@field position Vec3
---@field interior integer
---@field at_ms integer When the death committed.

---@class Player
---@field life Life The current one.
---@field key string The game's own name for the player.
---@field name string The sanitised display name.
---@field team? string
---@field state "waiting"|"alive"|"dead"|"respawning"
---@field online boolean
---@field position Vec3 The last that the game reported.
---@field interior integer

---@class Stack
---@field item string
---@field quantity integer
---@field data? any

---@class CarriedStack: Stack
---@field slot? string The equipment slot, or nil for the inventory.

---@class Loss
---@field keep "everything"|integer|integer[] All, the top n units, or indexes into `carried()`.
---@field rest? "grave"|"pile"|"destroy" A grave if left out.
---@field position? Vec3 Where the grave or pile lies, if not where the victim died.
---@field lifetime_ms? number
---@field looters? "usual"|"everyone"|(Life|integer)[]

---@class Grave
---@field id string
---@field pile boolean
---@field owner Life The life whose end left it.
---@field position Vec3
---@field interior integer

---@class bardo.ScoreRow
---@field name string
---@field score number

---The `data` of the game event `command`: what a player typed, such as `/graves a b`.
---@class bardo.Command
---@field name string In lower case, without the slash.
---@field args? string[] The words after the name.
---@field text? string All that follows the name.

---One life of one player. It keeps its methods in storage and in a timer's data. Compare lives with
---`==`; as a table key use `life.player` or `life.number`.
---@class Life
---@field player integer An id that is never reused.
---@field number integer Counts up from 1 across the world; 0 before the first spawn.
local Life = {}

---Decides this ended life's respawn, once, whichever mod asks. Ends this mod's hold.
---@param options? RespawnOptions What is left out comes from the host's defaults.
---@return true?, Refusal?
function Life:set_respawn(options) end

---Blocks the respawn until this mod releases or decides it, at most for the maximum delay.
---@return true?, Refusal?
function Life:hold_respawn() end

---Ends this mod's hold on a dead or waiting player.
---@return true?, Refusal?
function Life:release_respawn() end

---Starts the player's next life at once, over any decision and hold but not a duel.
---@param point? SpawnOptions|Spawn
---@return true?, Refusal?
function Life:spawn_now(point) end

---This life's player as they are now, which may be in a later life.
---@return Player?, Refusal?
function Life:info() end

---The sanitised text for what ended this life.
---@return string?, Refusal?
function Life:killed_by() end

---@return boolean?, Refusal?
function Life:in_duel() end

---@param team? string
---@return true?, Refusal?
function Life:set_team(team) end

---The inventory, then the equipment. In `player_death` the victim still has it all.
---@return CarriedStack[]?, Refusal?
function Life:carried() end

---@return boolean?, Refusal?
function Life:is_skulled() end

---Skulls the player until their next respawn, or clears the skull. Needs `item-loss`.
---@param skulled boolean
---@return true?, Refusal?
function Life:set_skulled(skulled) end

---Replaces the zone's rule for this death, in its `player_death` handler. Needs `item-loss`.
---@param loss Loss
---@return true?, Refusal?
function Life:set_item_loss(loss) end

---Adds to the inventory, all of it or nothing. Needs `give-items`.
---@param stack Stack
---@return true?, Refusal?
function Life:give(stack) end

---Removes from a living player's inventory, all of it or nothing. Needs `take-items`.
---@param stack Stack
---@return true?, Refusal?
function Life:take(stack) end

bardo = { players = {}, items = {}, storage = {}, timers = {}, show = {}, json = {} }

---World time.
---@return integer
function bardo.now_ms() end

---A number in [0, 1) from this mod's own stream of the world's seed.
---@return number
function bardo.random() end

---The host's spawn points, in the order of its config.
---@return SpawnPoint[]
function bardo.spawn_points() end

---Writes a line for the operator. `print` does so at the level `info`.
---@param level "debug"|"info"|"warn"|"error"
---@param message any
function bardo.log(level, message) end

---Sends the game an `emitted` event.
---@param name string
---@param data? any
---@param to? "all"|"server"|Life|integer Everyone if left out.
---@return true?, Refusal?
function bardo.emit(name, data, to) end

---A line in the chat. Like all of `bardo.show`, it is an `emit` that any game can show.
---@param text string
---@param to? "all"|"server"|Life|integer Everyone if left out.
---@return true?, Refusal?
function bardo.show.chat(text, to) end

---Large text, for a few seconds.
---@param text string
---@param to? "all"|"server"|Life|integer Everyone if left out.
---@return true?, Refusal?
function bardo.show.announce(text, to) end

---A line that stays on the screen until the same `id` replaces it.
---@param id string
---@param text? string Nil clears the line.
---@param to? "all"|"server"|Life|integer Everyone if left out.
---@return true?, Refusal?
function bardo.show.hud(id, text, to) end

---A `hud` line with the time left after its text. It clears itself after the delay.
---@param id string
---@param text? string
---@param delay_ms number
---@param to? "all"|"server"|Life|integer Everyone if left out.
---@return true?, Refusal?
function bardo.show.countdown(id, text, delay_ms, to) end

---Replaces the scoreboard with these rows, in this order. No rows hides it.
---@param title? string
---@param rows bardo.ScoreRow[]
---@param to? "all"|"server"|Life|integer Everyone if left out.
---@return true?, Refusal?
function bardo.show.scoreboard(title, rows, to) end

---The current life of every online player, by ascending player id.
---@return Life[]?, Refusal?
function bardo.players.all() end

---@param player integer|Life
---@return Player?, Refusal?
function bardo.players.get(player) end

---The current life of the player with the game's key.
---@param key string
---@return Life?, Refusal?
function bardo.players.find(key) end

---An item's unit value in the host's config; 0 if it is not listed.
---@param item string
---@return integer
function bardo.items.value(item) end

---@param position Vec3
---@return "none"|"safe"|"wilderness"
function bardo.items.zone_at(position) end

---@param key string
---@return any, Refusal?
function bardo.storage.get(key) end

---Stores a value as JSON; nil removes the key.
---@param key string
---@param value any
---@return true?, Refusal?
function bardo.storage.set(key, value) end

---@param key string
---@return true?, Refusal?
function bardo.storage.remove(key) end

---Up to 1,000 keys in byte order. For the next page pass the last key as `after`.
---@param prefix? string
---@param after? string
---@return string[]?, Refusal?
function bardo.storage.keys(prefix, after) end

---Raises `timer(name, data)` after the delay, replacing any timer of that name.
---@param name string
---@param delay_ms number
---@param data? any
---@return true?, Refusal?
function bardo.timers.set(name, delay_ms, data) end

---@param name string
---@return true?, Refusal?
function bardo.timers.cancel(name) end

---@param name string
---@return integer?, Refusal?
function bardo.timers.remaining_ms(name) end

---A table needs keys 1 to n, or string keys only.
---@param value any
---@return string
function bardo.json.encode(value) end

---@param text string
---@return any
function bardo.json.decode(text) end

---A new table that is `[]` in JSON while it is empty, where `{}` would be `{}`.
---@return any[]
function bardo.json.list() end

---Stands for a null in a list. Elsewhere a null is nil.
---@type lightuserdata
bardo.json.null = nil

-- The handlers: define the ones that you need as global functions.

---Runs first on every fresh instance: at load, and after a fault, a reload or a restart.
---@type fun(settings: table<string, any>)
start = nil

---Runs once for each life that ends. `killer == victim` for a suicide.
---@type fun(victim: Life, killer: Life?, weapon: string, body_part: string, death: Death)
player_death = nil

---Return nothing, "hold" or a point. For a `returning` player the answer is ignored.
---@type fun(player: Life, returning: boolean): "usual"|"hold"|SpawnOptions|Spawn|nil
player_join = nil

---@type fun(player: Life)
player_leave = nil

---@type fun(player: Life, point: Spawn, cause: "join"|"respawn"|"forced")
player_spawn = nil

---@type fun(name: string, data: any)
timer = nil

---The game sent an `event` command. Its `data` can be anything.
---@type fun(name: string, player: Life?, data: any)
game_event = nil

---@type fun(grave: Grave, looter: Life, taken: Stack[])
grave_looted = nil

---@type fun(grave: Grave)
grave_expired = nil
