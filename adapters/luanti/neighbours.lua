-- Mods that would take a dead player's items before Bardo has decided. Only their callbacks for a
-- death are removed: old bones can still be emptied, and no setting of the user's is changed.

local require = ...
local log = require("log")

local TAKERS = { bones = true, ["3d_armor"] = true }

core.register_on_mods_loaded(log.guarded(function()
  local callbacks = core.registered_on_dieplayers
  for index = #callbacks, 1, -1 do
    local origin = core.callback_origins[callbacks[index]]
    if origin and TAKERS[origin.mod] then
      table.remove(callbacks, index)
      log.say("action", "Bardo decides what a death costs, in place of `%s`", origin.mod)
    end
  end
end))

return {}
