-- A /command that no Luanti mod has goes to the gamemodes, as the game event `command`.

local require = ...
local link = require("link")
local log = require("log")
local reports = require("reports")
local sessions = require("sessions")
local text = require("text")

---@param name string The player's.
---@param command string
---@param rest string
---@return boolean is_taken
local function pass_on(name, command, rest)
  local session = sessions.by_name[name]
  if core.registered_chatcommands[command] or not session then
    return false
  end
  local shown = "/" .. text.plain(command, 64)
  if session.stage ~= "ready" or not link.is_prompt() then
    core.chat_send_player(name, "The gamemode cannot be reached for " .. shown .. " just now.")
    return true
  end
  local data = { name = command:lower(), args = {}, text = rest:trim() }
  for word in rest:gmatch("%S+") do
    table.insert(data.args, word)
  end
  reports.refresh(session)
  local event = { op = "event", name = "command", player = name, data = data }
  link.send_once(event, function(reply, events)
    if not reply.ok then
      link.log_refusal(name .. "'s " .. shown, reply)
    end
    if events == 0 then
      core.chat_send_player(name, "Nothing answered " .. shown .. ".")
    end
  end)
  return true
end

-- Last, so that other mods get the first look.
core.register_on_mods_loaded(function()
  core.register_on_chatcommand(log.guarded(pass_on))
end)

return {}
