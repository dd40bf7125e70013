-- The players who are connected.

local require = ...
local log = require("log")

---@class Session
---@field name string
---@field player ObjectRef
---@field record Record
---@field arrived number When they connected.
---@field is_new boolean This is their first visit, and Bardo may still choose where they start.
---@field stage "absent"|"joining"|"ready" How far Bardo knows of them.
---@field was_announced boolean? A `join` has been sent.
---@field next_join number When one may be sent.
---@field life integer? Their present one in Bardo.
---@field death Death?
---@field asking Waiting? An `orders` that is unanswered.
---@field is_catching_up boolean? The `spawn` that follows a pardon is unanswered.
---@field is_at_grave boolean? A command about a grave is unanswered.
---@field wish string? What they typed after /wish.
---@field next_report number?
---@field report_phase number?
---@field told_position Vector?
---@field told_items string?
---@field screen Screen? What gamemodes show them.
---@field panels table<Panel, { id: integer, text: string }>?

local sessions = {
  ---@type table<string, Session>
  by_name = {},
}

---Runs `action` for everyone. An error about one player does not reach the others.
---@param action fun(session: Session)
function sessions.each(action)
  for _, session in pairs(sessions.by_name) do
    log.try(action, session)
  end
end

---@param session Session
---@return boolean
function sessions.is_present(session)
  return sessions.by_name[session.name] == session
end

---@param object ObjectRef?
---@return Session?
function sessions.of(object)
  return object and object:is_player() and sessions.by_name[object:get_player_name()] or nil
end

---@param session Session
---@return number[] position As Bardo takes it.
function sessions.position(session)
  local at = session.player:get_pos()
  return { at.x, at.y, at.z }
end

return sessions
