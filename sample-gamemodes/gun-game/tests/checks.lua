-- The rules of gun game. This works out each level itself, and compares the weapons handed out.

---By key: the level, and the weapon that the game was last told to hand out.
local levels, held = {}, {}
---When the round was won, until the next begins.
local won_at
local died_at = {}

local function note_death(death, settings)
  died_at[death.player] = death.at
  if won_at or not death.killer then
    return
  end
  local is_suicide = death.killer == death.player
  if is_suicide or death.weapon == settings.shaming_weapon then
    levels[death.player] = math.max(1, (levels[death.player] or 1) - 1)
  end
  if not is_suicide and (levels[death.killer] or 1) == #settings.weapons then
    won_at = death.at
  elseif not is_suicide then
    levels[death.killer] = (levels[death.killer] or 1) + 1
  end
end

local function note_weapon(emit, settings)
  if emit.to then
    held[emit.to] = emit.data
    return
  end
  assert(won_at and emit.at == won_at + settings.intermission_ms, "a round began out of turn")
  levels, won_at = {}, nil
  for key in pairs(held) do
    held[key] = emit.data
  end
end

function check(step)
  local settings, command = step.settings, step.command
  for _, event in ipairs(step.events) do
    if event.event == "died" then
      note_death(event, settings)
    elseif event.event == "spawned" and event.cause == "respawn" then
      local due_at = (died_at[event.player] or -math.huge) + settings.respawn_ms
      assert(event.at >= due_at, "a player came back early")
    elseif event.name == "weapon" and event.mod == step.mod then
      note_weapon(event, settings)
    end
  end
  if command.op == "leave-all" then
    levels, held = {}, {}
  elseif command.op == "leave" then
    levels[command.player], held[command.player] = nil, nil
  end

  assert(not won_at or step.at < won_at + settings.intermission_ms, "the next round is late")
  for key, player in pairs(step.players) do
    if player.online and player.state ~= "waiting" then
      assert(held[key] == settings.weapons[levels[key] or 1], "a player has the wrong weapon")
    end
  end
end
