-- The score and the round, under one storage key.

local round = {}

---@class Round
---@field number integer
---@field scores table<string, integer>
---@field winner? string

---@param number integer
---@param names string[]
---@return Round
local function fresh(number, names)
  local scores = {}
  for _, team in ipairs(names) do
    scores[team] = 0
  end
  return { number = number, scores = scores }
end

---@param names string[]
---@return Round
local function current(names)
  return bardo.storage.get("round") or fresh(1, names)
end

---@param names string[]
---@param to? Life
function round.show(names, to)
  local state, rows = current(names), {}
  for index, team in ipairs(names) do
    rows[index] = { name = team, score = state.scores[team] or 0 }
  end
  bardo.show.scoreboard("Round " .. state.number, rows, to)
end

---@param names string[]
function round.begin(names)
  local state = fresh(current(names).number + 1, names)
  bardo.storage.set("round", state)
  bardo.emit("round-start", { round = state.number })
  bardo.show.hud("round", nil)
  bardo.show.announce("Round " .. state.number)
  round.show(names)
end

---Gives a team a point, unless the round is over or the team is not in it.
---@param team string
---@param settings Settings
---@return boolean won
function round.score(team, settings)
  local state = current(settings.teams)
  if state.winner or not state.scores[team] then
    return false
  end
  state.scores[team] = state.scores[team] + 1
  bardo.emit("score", state.scores)
  if state.scores[team] >= settings.score_limit then
    state.winner = team
    bardo.emit("round-over", { round = state.number, winner = team, scores = state.scores })
    bardo.show.announce(team .. " wins the round")
    bardo.show.countdown("round", "Next round in", settings.intermission_ms)
  end
  bardo.storage.set("round", state)
  round.show(settings.teams)
  return state.winner ~= nil
end

return round
