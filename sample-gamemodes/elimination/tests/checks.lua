-- The rules of elimination. This compares the stored round with what it was before each step.

local NO_ROUND = { number = 0, running = false, entrants = 0, lives = {} }
local before = NO_ROUND
---The names of those who were in the round, by id, and the ids of those who were online, by key.
local names, ids = {}, {}

---The name of the one player with the most lives.
local function leader(lives)
  local most, name = 0, nil
  for id, left in pairs(lives) do
    if left >= most then
      most, name = left, left > most and names[id] or nil
    end
  end
  return name
end

local function check_death(death, step, lives)
  local id, victim = ids[death.player], step.players[death.player]
  local left = (lives[id] or 1) - 1
  lives[id] = left > 0 and left or nil
  if left > 0 then
    assert(victim.wait_ms == step.settings.respawn_ms, "a player with lives left waits too long")
    assert(#victim.held_by == 0, "a player with lives left is held")
  else
    assert(#victim.held_by > 0, "a player who is out may come back")
  end
end

---Follows the round that was running, for as long as this step stays within it.
local function check_events(step, round)
  local lives, command = before.lives, step.command
  local ends_at = before.started_ms + step.settings.round_ms
  if command.op == "leave" and ids[command.player] and step.at < ends_at then
    lives[ids[command.player]] = nil
  end
  for _, event in ipairs(step.events) do
    if event.event == "died" then
      check_death(event, step, lives)
    elseif event.name == "round-over" then
      assert(event.data.winner == leader(lives), "the winner has not the most lives")
      return
    elseif event.name == "round-start" then
      return
    end
  end
  for id, left in pairs(lives) do
    assert(round.lives[id] == left, "lives changed by other than one for each death")
  end
  for id in pairs(round.lives) do
    local is_early = step.at <= round.started_ms + step.settings.late_join_ms
    local is_new = command.op == "join" and id ~= ids[command.player]
    assert(lives[id] or (is_early and is_new), "a player entered a round that was under way")
  end
end

function check(step)
  if #step.events == 0 and (step.command.op == "move" or step.command.op == "hit") then
    return
  end
  local round, left_ms = bardo.storage.get("round") or NO_ROUND, bardo.timers.remaining_ms("round")
  if before.running and step.command.op ~= "leave-all" then
    check_events(step, round)
  end

  -- A round whose timer is late follows no clock.
  if step.behind then
    before = NO_ROUND
    return
  end
  before, names, ids = round, {}, {}
  for _, life in ipairs(assert(bardo.players.all())) do
    local player = assert(life:info())
    names[tostring(life.player)], ids[player.key] = player.name, tostring(life.player)
  end
  local still_in = 0
  for id, left in pairs(round.lives) do
    assert(left >= 1 and left <= step.settings.lives, "lives are out of range")
    assert(names[id], "a player who has left is still in the round")
    still_in = still_in + 1
  end
  assert(left_ms or not next(ids), "players wait, and nothing will start or end a round")
  if round.running then
    assert(still_in > (round.entrants > 1 and 1 or 0), "the round goes on, though it is decided")
    local ends_at = round.started_ms + step.settings.round_ms
    assert(step.at + left_ms == ends_at, "the clock is wrong")
  end
end
