-- A round, from its start to its winner. It is stored under `round` while it lasts.

local circle = require("circle")

local MAX_ENTRANTS = 100
local RING = 0.8

---@class Entrant
---@field player integer
---@field dies_at? integer Set while they are outside the circle.

---@class Round
---@field entrants Entrant[] Those who are still in.
---@field circle Circle
---@field is_played? boolean Something other than the storm has killed.
---@field shown? integer How many entrants the HUD says that there are.

local round = {}

---@return Round?
function round.load()
  return (bardo.storage.get("round"))
end

---@param current Round
---@param to Life?
function round.show(current, to)
  bardo.show.hud("standing", #current.entrants .. " players left", to)
end

---@param current Round
function round.save(current)
  if current.shown ~= #current.entrants then
    current.shown = #current.entrants
    round.show(current)
  end
  assert(bardo.storage.set("round", current))
end

---@param current Round
---@param life Life
---@return integer?
function round.place_of(current, life)
  for index, entrant in ipairs(current.entrants) do
    if entrant.player == life.player then
      return index
    end
  end
end

---@param current Round
---@param life Life
---@return boolean was_in
function round.remove(current, life)
  local index = round.place_of(current, life)
  return index ~= nil and table.remove(current.entrants, index) ~= nil
end

---@return Life[]
local function draw_lots()
  local all, drawn = assert(bardo.players.all()), {}
  while #all > 0 and #drawn < MAX_ENTRANTS do
    local life = table.remove(all, math.random(#all))
    if not life:in_duel() then
      table.insert(drawn, life)
    end
  end
  return drawn
end

---@param ground Circle
---@param settings RoyaleSettings
local function scatter_supplies(ground, settings)
  for _ = 1, settings.piles do
    local stack = { item = settings.supplies[math.random(#settings.supplies)], quantity = 1 }
    bardo.items.drop_pile({ stack }, {
      position = circle.random_point(ground.from, ground.radius * RING),
      lifetime_ms = ground.closed_at - bardo.now_ms(),
    })
  end
end

---@param settings RoyaleSettings
---@return boolean has_begun False if there are too few players.
function round.begin(settings)
  local lives = draw_lots()
  if #lives < settings.min_players then
    return false
  end
  local current = { entrants = {}, circle = circle.new(settings) }
  for index, life in ipairs(lives) do
    local turn = index / #lives
    local position = circle.point(current.circle.from, settings.radius * RING, turn)
    life:spawn_now({ position = position, heading = 360 * turn + 180 })
    current.entrants[index] = { player = life.player }
  end
  -- Whoever was not drawn may be dead. The living refuse this.
  for _, life in ipairs(assert(bardo.players.all())) do
    life:eliminate()
  end
  scatter_supplies(current.circle, settings)
  round.save(current)
  bardo.emit("circle", current.circle)
  bardo.show.countdown("round", "The circle starts to close in", settings.calm_ms)
  return true
end

---@param current Round
function round.finish(current)
  local winner = current.entrants[1] and bardo.players.get(current.entrants[1].player)
  bardo.storage.remove("round")
  bardo.show.announce(winner and winner.name .. " wins" or "Nobody wins")
  bardo.emit("circle", nil)
  for _, id in ipairs({ "round", "standing", "storm" }) do
    bardo.show.hud(id, nil)
  end
end

return round
