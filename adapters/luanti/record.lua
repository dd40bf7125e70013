-- What the adapter keeps about a player. It is in their metadata, which Luanti writes in one
-- transaction with their inventory.

local require = ...
local json = require("json")

---@class Short
---@field order integer
---@field json string As `saved` takes it.

---@class Record
---@field format integer
---@field order integer The last one applied.
---@field world string? The Bardo world that gave that number.
---@field shorts Short[]
---@field pardons string[] The latest deaths that ended without Bardo, as WORLD/LIFE.
---@field is_ahead boolean? They have respawned, and Bardo has yet to hear of it.

local record = {}

local FIELD, FORMAT = "bardo:record", 1

---@param player ObjectRef
---@return Record
function record.read(player)
  local text = player:get_meta():get(FIELD)
  if not text then
    return { format = FORMAT, order = 0, shorts = {}, pardons = {} }
  end
  local found = json.decode(text)
  local why = "%s's `%s` is damaged or from a newer adapter, so they play without Bardo"
  assert(found and found.format == FORMAT, why:format(player:get_player_name(), FIELD))
  return found
end

---@param player ObjectRef
---@param kept Record
function record.write(player, kept)
  player:get_meta():set_string(FIELD, json.encode(kept))
end

return record
