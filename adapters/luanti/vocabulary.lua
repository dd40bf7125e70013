-- What players are shown: the standard emits, and the wait for a respawn.

local require = ...
local clock = require("clock")
local hud = require("hud")
local link = require("link")
local log = require("log")
local sessions = require("sessions")
local text = require("text")

---@class Line
---@field id string
---@field text string
---@field ends_at number? In world time.

---@class Screen
---@field lines Line[]
---@field scoreboard string
---@field announcement string?
---@field announced_until number?

local vocabulary = {}

local CHAT_BYTES, LINE_BYTES, CELL_BYTES = 2000, 200, 64
local MOST_LINES, MOST_ROWS = 16, 20
local ANNOUNCE_MS = 4000
local BLOCKED = {
  hold = "Waiting for the gamemode",
  duel = "Waiting for the duel to end",
  eliminated = "You are out of this round",
}

---What has been shown to all, for those who come later.
---@type Screen
local shared = { lines = {}, scoreboard = "" }
local is_time_to_draw = clock.every(0.2)

---@param session Session
---@return Screen
local function screen_of(session)
  session.screen = session.screen or table.copy(shared)
  return session.screen
end

---@param value any
---@return boolean
local function is_text(value)
  return type(value) == "string" or type(value) == "number"
end

---@param lines Line[]
local function drop_ended(lines)
  for index = #lines, 1, -1 do
    if (lines[index].ends_at or math.huge) <= link.world_time() then
      table.remove(lines, index)
    end
  end
end

---Each reads an emit's data. It returns what to do to a screen, or nothing if the data is wrong.
---@type table<string, fun(data: table): fun(screen: Screen, session: Session?)?>
local readers = {}

readers["bardo:chat"] = function(data)
  if not is_text(data.text) then
    return nil
  end
  return function(_, session)
    if session then
      core.chat_send_player(session.name, text.plain(data.text, CHAT_BYTES))
    end
  end
end

readers["bardo:announce"] = function(data)
  local ms = data.duration_ms or ANNOUNCE_MS
  if not is_text(data.text) or type(ms) ~= "number" then
    return nil
  end
  return function(screen, session)
    if session then
      screen.announcement = text.plain(data.text, LINE_BYTES)
      screen.announced_until = clock.now() + ms / 1000
    end
  end
end

readers["bardo:hud"] = function(data)
  if
    not (is_text(data.id) and is_text(data.text or "") and type(data.ends_at or 0) == "number")
  then
    return nil
  end
  local id, words = tostring(data.id), text.plain(data.text or "", LINE_BYTES)
  return function(screen)
    local lines, place = screen.lines, 1
    drop_ended(lines)
    while lines[place] and lines[place].id ~= id do
      place = place + 1
    end
    if not (data.text or data.ends_at) then
      if lines[place] then
        table.remove(lines, place)
      end
    elseif place > MOST_LINES then
      log.say("warning", "a screen holds %d HUD lines; clear one before adding more", MOST_LINES)
    else
      lines[place] = { id = id, text = words, ends_at = data.ends_at }
    end
  end
end

readers["bardo:scoreboard"] = function(data)
  local rows, lines = data.rows or {}, {}
  if type(rows) ~= "table" or not is_text(data.title or "") then
    return nil
  end
  lines[1] = rows[1] and data.title and text.plain(data.title, CELL_BYTES) or nil
  for index, row in ipairs(rows) do
    if not (type(row) == "table" and is_text(row.name) and is_text(row.score)) then
      return nil
    elseif index > MOST_ROWS then
      lines[#lines + 1] = ("and %d more"):format(#rows - MOST_ROWS)
      break
    end
    lines[#lines + 1] = text.plain(row.name, CELL_BYTES)
      .. "  "
      .. text.plain(row.score, CELL_BYTES)
  end
  local whole = table.concat(lines, "\n")
  return function(screen)
    screen.scoreboard = whole
  end
end

---@param event table
---@param is_live boolean
local function show(event, is_live)
  local reader = event.event == "emitted" and readers[event.name]
  if not reader then
    return
  end
  local change = reader(type(event.data) == "table" and event.data or {})
  if not change then
    log.say("warning", "the data of `%s`'s %s has the wrong shape", event.mod, event.name)
  elseif event.audience == "all" then
    sessions.each(function(session)
      change(screen_of(session), is_live and session or nil)
    end)
    change(shared)
  elseif event.audience == "player" and is_live and sessions.by_name[event.to] then
    change(screen_of(sessions.by_name[event.to]), sessions.by_name[event.to])
  end
end

---@param death Death?
---@return string
local function wait_of(death)
  if not (death and (death.ends or death.blocked)) then
    return ""
  end
  local left = (death.ends or 0) - clock.now()
  return BLOCKED[death.blocked] or (left > 0 and "Respawn in " .. text.countdown(left) or "")
end

---@param session Session
local function draw(session)
  local screen, lines = screen_of(session), {}
  drop_ended(screen.lines)
  for index, line in ipairs(screen.lines) do
    local left = line.ends_at and text.countdown((line.ends_at - link.world_time()) / 1000)
    lines[index] = left and (line.text .. " " .. left):trim() or line.text
  end
  local is_announcing = clock.now() < (screen.announced_until or 0)
  hud.show(session, "lines", table.concat(lines, "\n"))
  hud.show(session, "scoreboard", screen.scoreboard)
  hud.show(session, "announcement", is_announcing and screen.announcement or "")
  hud.show(session, "wait", wait_of(session.death))
end

function vocabulary.step()
  if is_time_to_draw() then
    sessions.each(draw)
  end
end

link.on("emitted", function(event)
  show(event, true)
end)

link.on("history", function(event)
  show(event, false)
end)

return vocabulary
