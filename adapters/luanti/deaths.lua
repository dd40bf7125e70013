-- From a death to the respawn that Bardo grants, or that the adapter grants in its absence.

local require = ...
local body = require("body")
local cause = require("cause")
local clock = require("clock")
local ground = require("ground")
local inventory = require("inventory")
local link = require("link")
local log = require("log")
local orders = require("orders")
local record = require("record")
local sessions = require("sessions")
local settings = require("settings")
local wait = require("wait")

---@class Death
---@field since number
---@field report table? The `death` command, until it is sent.
---@field sent Waiting? That command, from then on.
---@field life integer? The life that the report named.
---@field is_wanted boolean? The player has pressed the button.
---@field ends number? When the wait is over, if that is known.
---@field blocked string? `hold`, `duel` or `eliminated`.
---@field asked_with string? The wish in the last `respawn`, as JSON.
---@field in_step_at number When the adapter last could have spoken to Bardo of this player.
---@field next_question number When to ask Bardo how the wait stands.

local deaths = {}

-- Without Bardo, how long a player who presses nothing stays dead.
local OWN_WAIT_SECONDS = 3

---@param session Session
---@return Death
local function begin(session)
  session.death = { since = clock.now(), in_step_at = clock.steady(), next_question = 0 }
  return session.death
end

---A player who left while dead comes back dead.
---@param session Session
function deaths.notice_arrival(session)
  if session.player:get_hp() == 0 then
    begin(session)
  end
end

---Ends a death that Bardo will not take.
---@param session Session
function deaths.forgive(session)
  if session.death then
    body.revive(session)
  end
end

---Makes the game agree with Bardo on whether a player lives.
---@param session Session
---@param known { life: integer, state: string }
function deaths.reconcile(session, known)
  local death = session.death
  session.life = known.life
  if session.record.is_ahead then
    return
  elseif known.state ~= "dead" then
    local is_unheard = death and (death.report or (death.sent and not death.sent.is_done))
    if not is_unheard then
      deaths.forgive(session)
    end
  elseif death then
    death.report = nil
  else
    -- A gamemode has killed them, or the game has crashed back to before a death, which stands.
    begin(session).is_wanted = true
    body.kill(session)
  end
end

---@param session Session
---@return boolean
local function is_in_step(session)
  return session.stage == "ready" and not session.record.is_ahead
end

---Sends the report of a death, if there is one to send.
---@param session Session
function deaths.report(session)
  local death = session.death
  local report = death and death.report
  if not (death and report and is_in_step(session)) then
    return
  end
  death.report, death.life = nil, session.life
  report.life, report.order = session.life, session.record.order
  inventory.describe(session.player, report, link.hello.limits)
  death.sent = link.send_once(report, function(reply)
    if not reply.ok then
      link.log_refusal(session.name .. "'s death, so it costs nothing", reply)
    end
    for _, stack in ipairs(reply.left_out or {}) do
      local item = tostring(stack.item)
      log.say("warning", "%s keeps their %s: %s", session.name, item, tostring(stack.reason))
    end
  end)
end

---Respawns a player without Bardo. It may have heard of the death all the same.
---@param session Session
---@param death Death
---@param why string
local function pardon(session, death, why)
  log.say("warning", "%s respawns without Bardo, which is unreachable: %s", session.name, why)
  if death.sent and death.life then
    death.sent.is_done = true
    orders.pardon(session, death.life)
  end
  session.record.is_ahead = true
  record.write(session.player, session.record)
  body.revive(session)
end

---Starts a life in Bardo for a player who has started one without it.
---@param session Session
local function catch_up(session)
  session.is_catching_up = true
  local command = { op = "spawn", player = session.name, position = sessions.position(session) }
  link.send_once(command, function(reply)
    if not reply.ok then
      link.log_refusal(session.name .. "'s spawn", reply)
    end
    if sessions.is_present(session) then
      session.is_catching_up, session.record.is_ahead = nil, nil
      session.life = reply.life or session.life
      record.write(session.player, session.record)
    end
  end)
end

---@param session Session
local function step(session)
  local death = session.death
  if session.record.is_ahead and session.stage == "ready" and not session.is_catching_up then
    catch_up(session)
  end
  if not death then
    return
  end
  local now, silence, why = clock.now(), link.silence()
  if is_in_step(session) then
    death.in_step_at = clock.steady()
  end
  silence = math.max(silence, clock.steady() - death.in_step_at)
  if silence > settings.patience and (death.is_wanted or now - death.since > OWN_WAIT_SECONDS) then
    pardon(session, death, why)
  elseif is_in_step(session) then
    deaths.report(session)
    if now >= death.next_question then
      wait.question(session, death, deaths.reconcile)
    end
  end
end

function deaths.step()
  sessions.each(step)
end

core.register_on_dieplayer(log.guarded(function(player, reason)
  local session = sessions.of(player)
  if session and not session.death then
    local report = log.try(cause.of, reason or {}) or {}
    report.op, report.player, report.position = "death", session.name, sessions.position(session)
    begin(session).report = report
  end
end))

link.on("died", function(event)
  local session = sessions.by_name[event.player]
  if not (session and session.stage == "ready" and event.life == session.life) then
    return
  end
  local was_alive = not session.death
  deaths.reconcile(session, { life = event.life, state = "dead" })
  if was_alive and session.death then
    -- Someone whom Luanti will not let die has no button to press.
    session.death.is_wanted = session.player:get_hp() > 0
  end
end)

link.on("respawn-ready", function(event)
  local session = sessions.by_name[event.player or event.to]
  if session and session.death then
    session.death.next_question = 0
  end
end)

link.on("spawned", function(event)
  local session = sessions.by_name[event.player]
  if not (session and session.was_announced) or event.life <= (session.life or 0) then
    return
  end
  session.life = event.life
  if link.hello.confirm_ms > 0 and event.cause ~= "join" then
    link.send_once({ op = "confirm", player = session.name, life = event.life }, function() end)
  end
  local is_staying = event.cause == "join" and (event.placed or not session.is_new)
  if is_staying or session.record.is_ahead then
    return
  end
  body.revive(session)
  if not (type(event.data) == "table" and event.data.luanti == "default") then
    ground.place(session, event.position, event.heading)
  end
  session.told_position = nil
end)

return deaths
