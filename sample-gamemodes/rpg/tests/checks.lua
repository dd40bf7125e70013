-- The rules of the RPG: who earns a skull and for how long, and what a death costs in time and items.

---Until when an attack provokes, by the two lives.
local provokes_until = {}
---For each player with a skull for a kill: that `life`, and when it `fades_at`.
local skulls = {}

local function has_provoked(attacker, target, at)
  return at < (provokes_until[attacker.life .. ">" .. target.life] or 0)
end

---Striking back provokes nobody.
local function note_attack(step)
  local data, attacker = step.command.data, step.players[step.command.player]
  local key = type(data) == "table" and type(data.target) == "string" and data.target
  local life = attacker and key and bardo.players.find(key)
  local target = life and { life = life.number }
  if target and not has_provoked(target, attacker, step.at) then
    provokes_until[attacker.life .. ">" .. target.life] = step.at + step.settings.provocation_ms
  end
end

local function check_kill(death, step, victim, killer)
  local is_fair = victim.duel or victim.skulled or has_provoked(victim, killer, death.at)
  local left_ms = bardo.timers.remaining_ms("skull:" .. bardo.players.find(death.killer).player)
  if not is_fair then
    assert(killer.skulled and left_ms == step.settings.skull_ms, "an unprovoked kill left no skull")
    skulls[death.killer] = { life = killer.life, fades_at = death.at + step.settings.skull_ms }
  end
  return is_fair
end

---@return boolean is_fair, boolean is_free
local function check_death(death, step)
  local settings, victim = step.settings, step.players[death.player]
  local x, y, z = table.unpack(death.position)
  local is_wild = bardo.items.zone_at({ x = x, y = y, z = z }) == "wilderness"
  local wait_ms = is_wild and settings.wilderness_respawn_ms or settings.respawn_ms
  assert(victim.wait_ms == wait_ms, "the wait is not that of the zone")
  local killer = death.killer ~= death.player and step.players[death.killer]
  local way = (x - settings.town[1]) ^ 2 + (z - settings.town[3]) ^ 2
  local is_in_town = death.interior == 0 and way <= settings.town_radius ^ 2
  return not killer or check_kill(death, step, victim, killer), is_in_town and not victim.skulled
end

function check(step)
  local is_fair, is_free = true, false
  for _, event in ipairs(step.events) do
    if event.event == "died" then
      is_fair, is_free = check_death(event, step)
    elseif event.event == "skull-changed" and event.skulled then
      assert(not is_fair, "a fair kill left a skull")
    elseif event.event == "grave" or (event.event == "item-order" and event.cause == "death") then
      assert(not is_free, "a death in town cost items")
    elseif event.event == "spawned" and event.cause == "respawn" then
      for axis, coordinate in ipairs(step.settings.town) do
        assert(event.position[axis] == coordinate, "a player woke outside the town")
      end
    end
  end

  if step.command.op == "event" and step.command.name == "attack" and step.reply.ok then
    note_attack(step)
  elseif step.command.op == "set" and step.command.skulled ~= nil then
    skulls[step.command.player] = nil
  end
  for key, player in pairs(step.players) do
    if skulls[key] and skulls[key].life == player.life then
      assert(player.skulled == (step.at < skulls[key].fades_at), "a skull lasts the wrong time")
    end
  end
end
