-- The rules of bed defence. This counts the hits on each bed itself, and follows the resources.

local hits, is_over, ends_at = {}, false, nil
---When each dead player may come back, by key.
local due_at = {}
---By id, whether a grave or pile began as what a player had no room for, and not by a death.
local is_overflow = {}

local function is_listed(name, list)
  for _, other in ipairs(list) do
    if other == name then
      return true
    end
  end
  return false
end

local function has_bed(team, settings)
  return (hits[team] or 0) < settings.bed_health
end

local function is_alive(player)
  return player.online and (player.state == "alive" or player.state == "respawning")
end

local function note_bed_hit(step, striker)
  local data = step.command.data
  local bed = type(data) == "table" and math.type(data.bed) == "integer" and data.bed
  local team = bed and step.settings.teams[bed + 1]
  if team and striker and is_alive(striker) and striker.team ~= team then
    hits[team] = (hits[team] or 0) + 1
  end
end

local function check_death(death, step)
  local settings, victim = step.settings, step.players[death.player]
  local is_out = not is_over and not has_bed(victim.team, settings)
  due_at[death.player] = is_out and math.huge or death.at + settings.respawn_ms
  if step.config.inventories == "bardo" and victim.state == "dead" then
    for _, stack in ipairs(victim.kept) do
      assert(not is_listed(stack.item, settings.resources), "a victim kept a resource")
    end
  end
end

local function check_piles(step)
  for _, pile in ipairs(assert(bardo.items.graves())) do
    for _, stack in ipairs(pile.pile and not is_overflow[pile.id] and pile.contents or {}) do
      assert(is_listed(stack.item, step.settings.resources), "a death cost more than resources")
    end
  end
end

local function teams_left(settings)
  local left, count = {}, 0
  for _, life in ipairs(assert(bardo.players.all())) do
    local player = assert(life:info())
    left[player.team or ""] = left[player.team or ""] or is_alive(player)
  end
  for _, team in ipairs(settings.teams) do
    count = count + ((left[team] or has_bed(team, settings)) and 1 or 0)
  end
  return count
end

local function note_event(event, step)
  local settings = step.settings
  if event.event == "died" then
    check_death(event, step)
    check_piles(step)
  elseif event.event == "grave" and is_overflow[event.grave] == nil then
    is_overflow[event.grave] = step.command.op == "give" or step.command.op == "saved"
  elseif event.event == "spawned" and event.cause == "respawn" then
    assert(event.at >= (due_at[event.player] or 0), "a player came back too soon")
  elseif event.name == "round-start" then
    assert(is_over and event.at == ends_at, "a round began out of turn")
    hits, is_over, ends_at = {}, false, event.at + settings.round_ms
  elseif event.name == "bardo:announce" and not event.data.text:find(" broke the .* bed$") then
    assert(not is_over, "a round ended twice")
    is_over, ends_at, due_at = true, event.at + settings.intermission_ms, {}
  end
end

function check(step)
  local settings, command = step.settings, step.command
  ends_at = ends_at or step.at + settings.round_ms
  for _, event in ipairs(step.events) do
    note_event(event, step)
  end
  if #step.events == 0 and (command.op == "move" or command.op == "hit") then
    return
  end
  if command.op == "event" and command.name == "bed-hit" and step.reply.ok and not is_over then
    note_bed_hit(step, step.players[command.player])
  end

  assert(step.at < ends_at, "the round or the intermission has overrun")
  if not is_over then
    local stored = (bardo.storage.get("round") or { hits = {} }).hits
    for _, team in ipairs(settings.teams) do
      local count = math.min(hits[team] or 0, settings.bed_health)
      assert((stored[team] or 0) == count, "a bed's damage is not its enemies' hits")
    end
    assert(teams_left(settings) > 1, "the round goes on, though it is decided")
  end
end
