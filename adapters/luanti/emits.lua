-- Lets other Luanti mods carry out a gamemode's own emits, such as one that sets a player's health.

local require = ...
local link = require("link")
local log = require("log")

local emits = {}

---@alias OnEmit fun(data: any, player: ObjectRef?, mod: string)

---@type table<string, OnEmit[]>
local listeners = {}

---@param name string
---@param listener OnEmit Runs for each online player whom the emit is for. If it is for nobody, once.
function emits.register(name, listener)
  local usage = "call bardo.register_on_emit(name, function(data, player, mod) … end)"
  assert(type(name) == "string" and type(listener) == "function", usage)
  listeners[name] = listeners[name] or {}
  table.insert(listeners[name], listener)
end

---@param event table
---@param player ObjectRef?
local function raise(event, player)
  for _, listener in ipairs(listeners[event.name]) do
    local ok, why = pcall(listener, event.data, player, event.mod)
    if not ok then
      log.say("error", "a mod's listener to the emit `%s` failed: %s", event.name, tostring(why))
    end
  end
end

link.on("emitted", function(event)
  if not listeners[event.name] then
    return
  elseif event.audience == "all" then
    for _, player in ipairs(core.get_connected_players()) do
      raise(event, player)
    end
  elseif event.audience ~= "player" then
    raise(event, nil)
  elseif core.get_player_by_name(event.to) then
    raise(event, core.get_player_by_name(event.to))
  end
end)

return emits
