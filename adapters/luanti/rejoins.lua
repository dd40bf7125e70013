-- Luanti saves a leaver when it removes their object, up to a second after they left. Until then
-- 5.6 refuses their name, but 5.10 loads them again from an older save, and aborts.

local require = ...
local log = require("log")

---@type table<string, ObjectRef>
local leavers = setmetatable({}, { __mode = "v" })

core.register_on_leaveplayer(log.guarded(function(player)
  leavers[player:get_player_name()] = player
end))

core.register_on_prejoinplayer(log.guarded(function(name)
  for _, object in pairs(core.object_refs) do
    if object == leavers[name] then
      return "Your last visit is still being saved. Join again in a moment."
    end
  end
end))

return {}
