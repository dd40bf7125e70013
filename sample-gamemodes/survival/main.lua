-- Survival. The host's config (bardo.toml) lets the dead keep three items and buries the rest. This
-- adds a wait that grows with repeated deaths, and tells players where their graves are.

local graves = require("graves")
local wait = require("wait")

---@class SurvivalSettings
---@field wait_ms integer
---@field extra_wait_ms integer
---@field max_wait_ms integer
---@field fade_ms integer
---@field spawn number[]
local settings

---@type Vec3?
local spawn

---@param given SurvivalSettings
function start(given)
  assert(#given.spawn == 0 or #given.spawn == 3, "the setting `spawn` must be [x, y, z] or []")
  assert(given.wait_ms <= given.max_wait_ms, "the setting `wait_ms` must not exceed `max_wait_ms`")
  settings = given
  spawn = given.spawn[1] and { x = given.spawn[1], y = given.spawn[2], z = given.spawn[3] }
  if bardo.storage.version() < 2 then
    graves.forget_records()
  end
end

---@param victim Life
function player_death(victim)
  local delay_ms = wait.after_death(victim, settings)
  if victim:set_respawn({ delay_ms = delay_ms, position = spawn }) then
    bardo.show.countdown("respawn", "You can respawn in", delay_ms, victim)
  end
end

---@param life Life
---@param cause string
function player_spawn(life, _, cause)
  if cause == "forced" then
    bardo.show.hud("respawn", nil, life)
  end
end

---@param name string
---@param player Life?
---@param data any
function game_event(name, player, data)
  if name == "command" and player and type(data) == "table" and data.name == "graves" then
    graves.list(player)
  end
end

death_settled = graves.note_loss
grave_looted = graves.note_loot
grave_expired = graves.note_expiry
