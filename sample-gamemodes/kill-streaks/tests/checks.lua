-- The rules of kill streaks. This counts each streak itself, and knows what must be announced.

---Kills of enemies in the present life, by player key.
local streaks = {}
local record = 0

local function are_enemies(a, b)
  return a.player ~= b.player and (not a.team or a.team ~= b.team)
end

---Adds what must be announced for this death to `due`.
local function note_death(death, step, due)
  local milestones, ended = step.settings.milestones, streaks[death.player] or 0
  if milestones[1] and ended >= milestones[1].kills then
    table.insert(due, ("streak-ended %d %s"):format(ended, ended > record))
    record = math.max(record, ended)
  end
  streaks[death.player] = nil
  local killer, victim = step.players[death.killer], step.players[death.player]
  if killer and victim and killer.state ~= "dead" and are_enemies(killer, victim) then
    streaks[death.killer] = (streaks[death.killer] or 0) + 1
    for _, milestone in ipairs(milestones) do
      if milestone.kills == streaks[death.killer] then
        table.insert(due, ("streak %d %s"):format(milestone.kills, milestone.reward))
      end
    end
  end
end

function check(step)
  local due, announced = {}, {}
  if step.command.op == "start" then
    record = bardo.storage.get("record") or 0
  end
  for _, event in ipairs(step.events) do
    if event.event == "died" then
      note_death(event, step, due)
    elseif event.event == "spawned" and event.cause == "forced" then
      streaks[event.player] = nil
    elseif event.name == "streak" then
      table.insert(announced, ("streak %d %s"):format(event.data.kills, event.data.reward))
    elseif event.name == "streak-ended" then
      table.insert(announced, ("streak-ended %d %s"):format(event.data.kills, event.data.record))
    end
  end
  if step.command.op == "leave" then
    streaks[step.command.player] = nil
  elseif step.command.op == "leave-all" then
    streaks = {}
  end

  local said, meant = table.concat(announced, ", "), table.concat(due, ", ")
  assert(said == meant, ("it announced [%s], and not [%s]"):format(said, meant))
  for key in pairs(step.players) do
    local stored = bardo.storage.get("streak:" .. assert(bardo.players.find(key)).player)
    assert((stored or 0) == (streaks[key] or 0), "a streak is not the kills of this life")
  end
end
