-- Joining and leaving.

local require = ...
local clock = require("clock")
local deaths = require("deaths")
local link = require("link")
local log = require("log")
local orders = require("orders")
local record = require("record")
local reports = require("reports")
local sessions = require("sessions")
local settings = require("settings")

local players = {}

local REJOIN_SECONDS = 10

---@param session Session
local function join(session)
  local is_placed = not session.is_new or clock.now() - session.arrived > settings.patience
  local command = { op = "join", player = session.name, name = session.name }
  if is_placed then
    command.placed, command.position = true, sessions.position(session)
  end
  session.stage, session.was_announced, session.is_new = "joining", true, not is_placed
  link.send_once(command, function(reply)
    if not sessions.is_present(session) then
      return
    elseif reply.ok then
      session.is_new = session.is_new and reply.state == "waiting"
      deaths.reconcile(session, reply)
    else
      link.log_refusal(session.name .. "'s join", reply)
      session.stage, session.next_join = "absent", clock.now() + REJOIN_SECONDS
      deaths.forgive(session)
    end
  end)
  orders.ask(session)
end

---@param session Session
local function step(session)
  if session.stage == "absent" and clock.now() >= session.next_join then
    join(session)
  end
end

function players.step()
  if link.is_up then
    sessions.each(step)
  end
end

link.on("linked", function(is_afresh)
  sessions.each(function(session)
    session.stage, session.told_items, session.told_position = "absent", nil, nil
    -- Another world has other lives.
    session.life = not is_afresh and session.life or nil
  end)
end)

core.register_on_joinplayer(log.guarded(function(player, last_login)
  ---@type Session
  local session = {
    name = player:get_player_name(),
    player = player,
    record = record.read(player),
    arrived = clock.now(),
    is_new = last_login == nil,
    stage = "absent",
    next_join = 0,
  }
  sessions.by_name[session.name] = session
  deaths.notice_arrival(session)
end))

core.register_on_leaveplayer(log.guarded(function(player)
  local session = sessions.of(player)
  if not session then
    return
  end
  sessions.by_name[session.name] = nil
  -- Leaving at once is no way out of a death.
  log.try(deaths.report, session)
  -- A gamemode may kill the leaver, where they stand and with what they carry.
  log.try(reports.refresh, session)
  if session.was_announced then
    link.send_once({ op = "leave", player = session.name })
  end
end))
-- First, while 3d_armor still knows what they wear.
table.insert(core.registered_on_leaveplayers, 1, table.remove(core.registered_on_leaveplayers))

return players
