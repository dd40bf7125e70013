-- The rules of battle royale. This follows who is still in from the events alone.

---@type Circle? Set while there is a round.
local circle
---The keys of the entrants who are still in.
local standing = {}
---When each entrant who is outside the circle may die of the storm.
local warned_until = {}
---Whether the next round must come by itself.
local is_wanted = false
---The sweep for the storm comes once a second.
local LATE_MS = 2000

local function count(set)
  local total = 0
  for _ in pairs(set) do
    total = total + 1
  end
  return total
end

local function is_outside(death)
  assert(circle, "the storm killed between rounds")
  local done = math.max(0, death.at - circle.closes_at) / (circle.closed_at - circle.closes_at)
  local x = death.position[1] - circle.from.x * (1 - done) - circle.to.x * done
  local z = death.position[3] - circle.from.z * (1 - done) - circle.to.z * done
  return math.sqrt(x * x + z * z) >= circle.radius * (1 - done) - 1e-6
end

local function note_death(death, step)
  if death.by_mod == step.mod then
    assert(standing[death.player], "a player who is not in the round was killed")
  end
  if death.by_mod == step.mod and death.weapon == "storm" then
    assert(is_outside(death), "the storm killed a player inside the circle")
    assert(death.at >= (warned_until[death.player] or math.huge), "the storm killed too soon")
    assert(count(standing) > 1, "the storm killed the last entrant")
  end
  local victim = step.players[death.player]
  if standing[death.player] and victim and victim.state == "dead" and death.at == step.at then
    local is_seen = step.config.inventories == "bardo" and step.command.op ~= "give"
    assert(not is_seen or #victim.kept == 0, "an entrant kept an item")
  end
  is_wanted = is_wanted or (standing[death.player] and death.weapon ~= "storm")
  standing[death.player] = nil
end

local function note_emit(emit, step, drawn)
  if emit.name == "circle" and emit.data and not emit.to then
    assert(not circle, "a round began in the middle of another")
    assert(count(drawn) >= step.settings.min_players, "a round began with too few players")
    circle, standing, warned_until, is_wanted = emit.data, drawn, {}, false
  elseif emit.name == "bardo:hud" and emit.data.id == "storm" and emit.to then
    warned_until[emit.to] = emit.data.text and emit.at + step.settings.storm_ms
  elseif emit.name == "bardo:announce" then
    circle, standing = nil, {}
  end
end

function check(step)
  local op, drawn = step.command.op, {}
  for _, event in ipairs(step.events) do
    if event.event == "died" then
      note_death(event, step)
    elseif event.event == "spawned" and event.cause == "forced" and not circle then
      drawn[event.player] = true
    elseif event.event == "spawned" and event.cause ~= "forced" and not event.placed then
      assert(not circle, "a player came into a round that was under way")
    elseif event.event == "emitted" and event.mod == step.mod then
      note_emit(event, step, drawn)
      drawn = event.name == "circle" and {} or drawn
    end
  end
  if #step.events == 0 and (op == "move" or op == "hit") then
    return
  end

  for key in pairs(standing) do
    local life = bardo.players.find(key)
    standing[key] = life and assert(life:info()).online or nil
  end
  if circle then
    assert(count(standing) > 1, "the round goes on, though it is decided")
    local latest = circle.closed_at + step.settings.storm_ms + LATE_MS
    assert(step.at <= latest or step.behind, "the round has outlasted the circle")
  else
    local is_ready = #assert(bardo.players.all()) >= step.settings.min_players
    is_wanted = is_ready and is_wanted
    assert(not is_wanted or bardo.timers.remaining_ms("begin"), "no round will start")
  end
  for _, player in pairs(step.players) do
    assert(circle or player.blocked ~= "eliminated", "a player is out, and there is no round")
  end
end
