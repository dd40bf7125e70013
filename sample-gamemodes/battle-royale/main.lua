-- Battle royale. The rules, with the default settings:
--
-- 1. Once 2 players are online, a round starts after 10 s. Up to 100 of them are its entrants, and
--    start on a ring. 8 piles of supplies lie inside it, for anyone.
-- 2. After 20 s the circle closes, in 2 minutes, on a random point. An entrant who stays outside it
--    for 8 s dies of the storm. The storm never kills the last entrant.
-- 3. An entrant has one life, and leaving ends it. All that they carried becomes a pile for anyone.
-- 4. A death by the storm or by leaving is the kill of whoever hurt the victim in the last 10 s.
-- 5. Whoever is dead or first joins during a round waits until it is over.
-- 6. The last entrant wins. Between rounds, deaths follow the host's own rules.
-- 7. If only the storm has killed, everyone is taken to be away. The next round then waits until
--    someone joins or types `/play`.
--
-- The game gets the emit `circle`, to draw it by.

local circle = require("circle")
local round = require("round")

local SWEEP_MS = 1000
local CREDIT_MS = 10000

---@class RoyaleSettings
---@field min_players integer
---@field countdown_ms integer
---@field centre number[]
---@field radius number
---@field calm_ms integer
---@field closing_ms integer
---@field storm_ms integer
---@field piles integer
---@field supplies string[]
local settings

local function count_down_if_ready()
  if round.load() or bardo.timers.remaining_ms("begin") then
    return
  elseif #assert(bardo.players.all()) >= settings.min_players then
    bardo.timers.set("begin", settings.countdown_ms)
    bardo.show.countdown("round", "The round starts in", settings.countdown_ms)
  end
end

---@param given RoyaleSettings
function start(given)
  assert(#given.centre == 3, "the setting `centre` must be [x, y, z]")
  assert(#given.supplies > 0 or given.piles == 0, "the setting `supplies` needs an item")
  settings = given
  count_down_if_ready()
end

---Stores the round, or ends it if it is decided.
---@param current Round
local function carry_on(current)
  if #current.entrants > 1 then
    round.save(current)
    return
  end
  round.finish(current)
  bardo.timers.cancel("sweep")
  bardo.release_all()
  if current.is_played then
    count_down_if_ready()
  else
    bardo.show.chat("Type /play for another round.")
  end
end

---@param life Life
---@param weapon string
---@return boolean is_killed False in a duel, and when the game takes everyone offline.
local function kill(life, weapon)
  local latest = (life:attackers() or {})[1]
  local is_recent = latest and bardo.now_ms() - latest.last_at_ms < CREDIT_MS
  return life:kill({ killer = is_recent and latest.life or nil, weapon = weapon }) == true
end

---@param entrant Entrant
---@param player Player
---@param current Round
---@return boolean is_overdue
local function weather(entrant, player, current)
  local now, is_inside = bardo.now_ms(), circle.holds(current.circle, player.position)
  if is_inside and entrant.dies_at then
    entrant.dies_at = nil
    bardo.show.hud("storm", nil, player.life)
  elseif not (is_inside or entrant.dies_at) then
    entrant.dies_at = now + settings.storm_ms
    bardo.show.countdown("storm", "Get inside the circle:", settings.storm_ms, player.life)
  end
  return entrant.dies_at ~= nil and now >= entrant.dies_at
end

---@param current Round
local function sweep(current)
  local standing = #current.entrants
  for index = standing, 1, -1 do
    local entrant = current.entrants[index]
    local player = bardo.players.get(entrant.player)
    -- A death or a leaving goes unheard while this mod is not loaded.
    if not (player and player.online and player.state ~= "dead") then
      table.remove(current.entrants, index)
      standing = standing - 1
    elseif weather(entrant, player, current) and standing > 1 then
      standing = standing - 1
      if not kill(player.life, "storm") then
        table.remove(current.entrants, index)
      end
    end
  end
  bardo.timers.set("sweep", SWEEP_MS)
  carry_on(current)
end

---@param name string
function timer(name)
  local current = round.load()
  if name == "sweep" and current then
    sweep(current)
  elseif name == "begin" and not current then
    if round.begin(settings) then
      bardo.timers.set("sweep", SWEEP_MS)
    else
      count_down_if_ready()
    end
  end
end

---@param victim Life
---@param weapon string
function player_death(victim, _, weapon)
  local current = round.load()
  if not current then
    return
  end
  victim:eliminate()
  local place = #current.entrants
  if round.remove(current, victim) then
    current.is_played = current.is_played or weapon ~= "storm"
    local lifetime_ms = settings.calm_ms + settings.closing_ms
    victim:set_item_loss({
      keep = 0,
      rest = "pile",
      looters = "everyone",
      lifetime_ms = lifetime_ms,
    })
    bardo.show.chat(("%s is out, in place %d."):format(assert(victim:info()).name, place))
    bardo.show.hud("storm", nil, victim)
    carry_on(current)
  end
end

---@param life Life
function player_leave(life)
  local current = round.load()
  if current and round.place_of(current, life) and not kill(life, "leaving") then
    round.remove(current, life)
    carry_on(current)
  end
end

---@param life Life
function player_join(life)
  local current, state = round.load(), assert(life:info()).state
  if not current then
    count_down_if_ready()
    return
  end
  bardo.emit("circle", current.circle, life)
  round.show(current, life)
  if (state == "waiting" or state == "dead") and life:eliminate() then
    bardo.show.chat("A round is under way. You are in the next.", life)
  end
end

---@param name string
---@param data any
function game_event(name, _, data)
  if name == "command" and type(data) == "table" and data.name == "play" then
    count_down_if_ready()
  end
end

---@param looter Life
---@param taken Stack[]
function pile_looted(_, looter, taken)
  local names = {}
  for index, stack in ipairs(taken) do
    names[index] = stack.item
  end
  bardo.show.chat("You found: " .. table.concat(names, ", "), looter)
end
