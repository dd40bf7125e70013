-- The server's log, and the net under every callback: an uncaught error would stop the server.

local log = {}

local REPEAT_SECONDS = 60
local MOST_REMEMBERED = 1000

---@type table<string, integer>
local last_said, remembered = {}, 0

---Says a line, but not the same one twice in a minute.
---@param level "action"|"warning"|"error"
---@param format string
---@param ... any
function log.say(level, format, ...)
  local line, now = format:format(...), os.time()
  if level ~= "action" and last_said[line] and now - last_said[line] < REPEAT_SECONDS then
    return
  end
  if remembered >= MOST_REMEMBERED then
    last_said, remembered = {}, 0
  end
  last_said[line], remembered = now, remembered + 1
  core.log(level, "[bardo] " .. line)
end

---@param ok boolean
---@param ... any
---@return any ...
local function results(ok, ...)
  if ok then
    return ...
  end
  log.say("error", "the adapter failed, and goes on: %s", tostring((...)))
end

---Calls `action`. If it fails, logs why and returns nothing.
---@param action function
---@param ... any
---@return any ...
function log.try(action, ...)
  return results(pcall(action, ...))
end

---@generic F: function
---@param action F
---@return F
function log.guarded(action)
  return function(...)
    return log.try(action, ...)
  end
end

return log
