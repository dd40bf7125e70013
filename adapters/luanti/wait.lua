-- A dead player's wait: how long it is, and when to ask for the respawn and with what wish.

local require = ...
local clock = require("clock")
local json = require("json")
local link = require("link")
local log = require("log")
local sessions = require("sessions")
local text = require("text")

local wait = {}

local QUESTION_SECONDS = 2
-- Under the timer trigger a request ends the default wait, so a wish is sent only this near its end.
local LAST_SECONDS = 0.6
local MOST_WISH_BYTES = 200

---@param session Session
---@return string? wish As JSON.
local function wish_of(session)
  local beds = core.get_modpath("beds") and rawget(_G, "beds")
  local bed = beds and beds.spawn and beds.spawn[session.name]
  local wish = { text = session.wish, bed = bed and { bed.x, bed.y, bed.z } or nil }
  return next(wish) and json.encode(wish) or nil
end

---@param session Session
---@param death Death
---@param seconds number What is left of the wait.
---@return number seconds Until it is worth looking again.
local function ask_if_due(session, death, seconds)
  local wish, is_over = wish_of(session), seconds == 0 and not death.blocked
  local is_wanted = death.is_wanted
  if link.hello.trigger == "timer" then
    if wish and not death.blocked and seconds > LAST_SECONDS then
      return seconds - LAST_SECONDS
    end
    is_wanted = is_over or wish ~= nil
  end
  if is_wanted and (is_over or death.asked_with ~= (wish or "null")) then
    death.asked_with = wish or "null"
    link.send_once({ op = "respawn", player = session.name, data = json.raw(wish) })
  end
  return (death.blocked and 0 or seconds) + QUESTION_SECONDS
end

---Learns how the wait stands, and acts on it.
---@param session Session
---@param death Death
---@param on_alive fun(session: Session, known: table) For when Bardo has them as not dead.
function wait.question(session, death, on_alive)
  death.next_question = math.huge
  link.send({ op = "player", player = session.name }, function(reply)
    if session.death ~= death or not sessions.is_present(session) then
      return
    end
    local now, seconds, pause = clock.now(), (reply.wait_ms or 0) / 1000, QUESTION_SECONDS
    death.ends, death.blocked = not reply.blocked and now + seconds or nil, reply.blocked
    if not (reply.ok and reply.online) then
      session.stage = "absent"
    elseif reply.state ~= "dead" then
      on_alive(session, reply)
    else
      pause = log.try(ask_if_due, session, death, seconds) or pause
    end
    death.next_question = math.min(death.next_question, now + pause)
  end)
end

core.register_chatcommand("wish", {
  params = "[<place>]",
  description = "Tell the gamemode where you would like to respawn",
  func = log.guarded(function(name, words)
    local session = sessions.by_name[name]
    if not session then
      return false, "Only a player can wish."
    end
    words = text.plain(words, MOST_WISH_BYTES):trim()
    session.wish = words ~= "" and words or nil
    if session.death then
      session.death.next_question = 0
    end
    return true, session.wish and "The gamemode will hear your wish." or "You have no wish."
  end),
})

return wait
