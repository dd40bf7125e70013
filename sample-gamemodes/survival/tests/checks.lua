-- The rules of survival: the wait grows with recent deaths, and a player hears of what they lose.

---For each player id, when each death that still counts will stop counting. They fade in turn.
local fading = {}

local function check_wait(death, step)
  local settings, id = step.settings, assert(bardo.players.find(death.player)).player
  local counted = fading[id] or {}
  while counted[1] and counted[1] <= death.at do
    table.remove(counted, 1)
  end
  local wait_ms = settings.wait_ms + #counted * settings.extra_wait_ms
  local due_ms, given_ms =
    math.min(wait_ms, settings.max_wait_ms), step.players[death.player].wait_ms
  assert(given_ms == due_ms, ("the wait is %s ms, and not %s"):format(given_ms, due_ms))
  -- At the longest wait, a death adds nothing more.
  if wait_ms < settings.max_wait_ms then
    table.insert(counted, (counted[#counted] or death.at) + settings.fade_ms)
  end
  fading[id] = counted
end

function check(step)
  local victim, has_grave, is_told = nil, false, false
  for _, event in ipairs(step.events) do
    if event.event == "died" then
      check_wait(event, step)
      victim = event.player
    elseif event.event == "grave" and event.owner == victim then
      has_grave = true
    elseif event.name == "bardo:chat" and victim and event.to == victim then
      is_told = true
    end
  end
  -- A game that keeps the inventories says only later what a death took.
  if step.config.inventories == "bardo" then
    assert(is_told or not has_grave, "a player was not told where their items lie")
    assert(has_grave or not is_told, "a player was sent to a grave that is not there")
  end
end
