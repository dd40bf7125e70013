-- A player's health. Luanti cannot refuse its respawn button, so while a death lasts, healing is
-- cancelled and no other mod hears of a respawn.

local require = ...
local log = require("log")
local sessions = require("sessions")

local body = {}

-- Whether the change of health that is under way is the adapter's own.
local is_ours = false

---@param action function
---@param ... any
local function as_ours(action, ...)
  is_ours = true
  log.try(action, ...)
  is_ours = false
end

---Ends a death. Beds, `spawn` and the engine place the player as they always do.
---@param session Session
function body.revive(session)
  session.death = nil
  if session.player:get_hp() == 0 then
    as_ours(session.player.respawn, session.player)
    core.close_formspec(session.name, "")
  end
end

---@param session Session
function body.kill(session)
  as_ours(session.player.set_hp, session.player, 0)
end

---@param player ObjectRef
---@return Death?
local function lasting_death(player)
  local session = sessions.of(player)
  return session and player:get_hp() == 0 and session.death or nil
end

---@param player ObjectRef
---@param change integer
---@return integer change, boolean is_final
local function modify_health(player, change)
  if log.try(lasting_death, player) then
    return 0, true
  end
  return change, is_ours and change < 0
end

core.register_on_mods_loaded(log.guarded(function()
  -- The modifier that is registered last runs first.
  core.register_on_player_hpchange(modify_health, true)

  local callbacks = core.registered_on_respawnplayers
  for index, callback in ipairs(callbacks) do
    callbacks[index] = function(player)
      return not log.try(lasting_death, player) and callback(player)
    end
    core.callback_origins[callbacks[index]] = core.callback_origins[callback]
  end
  core.register_on_respawnplayer(log.guarded(function(player)
    local death = lasting_death(player)
    if death then
      death.is_wanted, death.next_question = true, 0
    end
    return death ~= nil
  end))
end))

-- Or the dead could hide their items in a chest before the order comes.
core.register_allow_player_inventory_action(log.guarded(function(player)
  return lasting_death(player) and 0 or nil
end))

return body
