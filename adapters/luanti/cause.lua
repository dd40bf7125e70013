-- Who and what killed a player.

local require = ...
local text = require("text")

local cause = {}

local MOST_BYTES = 200

---@param object ObjectRef
---@return string
local function wielded(object)
  local name = object:get_wielded_item():get_name()
  return name == "" and "hand" or name
end

---The fields of a `death` that tell its cause.
---@param reason table Luanti's.
---@return { killer: string?, killed_by: string?, weapon: string? }
function cause.of(reason)
  local object = reason.object
  if object and object:is_player() then
    return { killer = object:get_player_name(), weapon = text.plain(wielded(object), MOST_BYTES) }
  end
  local entity = object and object:get_luaentity()
  local name = text.plain(entity and entity.name or reason.node or reason.type, MOST_BYTES)
  if name == "set_hp" then
    return {}
  end
  return { killed_by = name, weapon = name }
end

return cause
