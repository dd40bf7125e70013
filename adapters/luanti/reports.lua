-- Keeps Bardo's idea of where players are and what they carry fresh, for gamemodes to read.

local require = ...
local clock = require("clock")
local inventory = require("inventory")
local link = require("link")
local sessions = require("sessions")

local reports = {}

local SECONDS = 1
local LEAST_DISTANCE = 0.5

---A stale report is no news, and the next one mends it.
local function ignore() end

---Tells what has changed about a living player.
---@param session Session
function reports.refresh(session)
  if session.stage ~= "ready" or session.death or session.asking or not link.is_prompt() then
    return
  end
  local position, told = session.player:get_pos(), session.told_position
  if not told or vector.distance(position, told) > LEAST_DISTANCE then
    session.told_position = position
    link.send({ op = "move", player = session.name, position = sessions.position(session) }, ignore)
  end
  local items = inventory.fingerprint(session.player)
  if items ~= session.told_items then
    session.told_items = items
    local report = { op = "carrying", player = session.name, order = session.record.order }
    inventory.describe(session.player, report, link.hello.limits)
    link.send(report, ignore)
  end
end

---Each player has a moment of their own in each second, which spreads the work over the server's
---steps. Counting from the last report would not: a slow step would put many in one step for good.
---@param session Session
local function step(session)
  local now = clock.now()
  if session.stage == "ready" and now >= (session.next_report or 0) then
    session.report_phase = session.report_phase or math.random() * SECONDS
    session.next_report = now + SECONDS - (now + session.report_phase) % SECONDS
    reports.refresh(session)
  end
end

function reports.step()
  sessions.each(step)
end

return reports
