-- The rules of lifesteal. This counts everyone's hearts itself, and holds the gamemode to that.

---By key: the hearts, when a player who is out comes back, the latest hit taken, and who is in a duel.
local hearts, out_until, fights, in_duel = {}, {}, {}, {}
local settings

local function hearts_of(key)
  return hearts[key] or settings.start_hearts
end

local function bring_back(key)
  hearts[key], out_until[key] = settings.comeback_hearts, nil
end

local function pass_time(now)
  for key, at in pairs(out_until) do
    if at <= now then
      bring_back(key)
    end
  end
end

local function note_hit(key, attacker, at)
  local life = attacker and attacker ~= key and bardo.players.find(attacker)
  if life then
    fights[key] = { by = life.player, at = at }
  end
end

local function fight_of(key, now)
  return fights[key] and now - fights[key].at < settings.combat_ms and fights[key] or nil
end

local function note_death(death, command)
  if command.attackers then
    fights[death.player] = nil
    note_hit(death.player, death.assists[1], death.at)
  end
  local fight = fight_of(death.player, death.at)
  assert(not death.by_mod or (fight and command.op == "leave"), "a player was killed for nothing")
  local foe = fight and bardo.players.get(fight.by)
  local thief = death.killer ~= death.player and death.killer or foe and foe.key
  if thief then
    hearts[death.player] = hearts_of(death.player) - 1
    if hearts_of(thief) > 0 then
      hearts[thief] = math.min(hearts_of(thief) + 1, settings.max_hearts)
    end
    out_until[death.player] = hearts[death.player] == 0 and death.at + settings.out_ms or nil
  end
  fights[death.player] = nil
end

local function note_revive(step)
  local command, is_done = step.command, step.reply and step.reply.ok
  local data = type(command.data) == "table" and command.data or {}
  if is_done and command.op == "event" and command.name == "command" and data.name == "revive" then
    local friend = type(data.args) == "table" and data.args[1]
    local left = hearts_of(command.player) - settings.comeback_hearts
    if command.player and out_until[friend] and left >= 1 then
      hearts[command.player] = left
      bring_back(friend)
    end
  end
end

local function note_spawn(spawn, step)
  -- A player who waits to spawn does so in the step that revives them.
  if spawn.at == step.at then
    note_revive(step)
  end
  if out_until[spawn.player] then
    local is_long = settings.out_ms > step.config.respawn.max_elimination_ms
    local is_pardon = spawn.cause == "forced" or spawn.placed
    assert(is_pardon or is_long, "a player with no hearts came back early")
    bring_back(spawn.player)
  end
  fights[spawn.player] = nil
end

local function note_command(command, at)
  if command.op == "hit" then
    note_hit(command.player, command.attacker, at)
  elseif command.op == "leave" then
    local has_fled = fight_of(command.player, at) and not in_duel[command.player]
    assert(not has_fled, "a player left a fight and lived")
    fights[command.player] = nil
  end
end

local function read_storage(at)
  for _, name in ipairs(assert(bardo.storage.keys("hearts:"))) do
    local key = name:sub(#"hearts:" + 1)
    local left_ms = bardo.timers.remaining_ms("out:" .. key)
    hearts[key], out_until[key] = bardo.storage.get(name), left_ms and at + left_ms
  end
end

function check(step)
  settings = step.settings
  local op = step.command.op
  if op == "start" then
    read_storage(step.at)
  elseif op == "restart" or op == "leave-all" then
    fights = {}
  end
  for _, event in ipairs(step.events) do
    pass_time(event.at)
    if event.event == "died" then
      note_death(event, step.command)
    elseif event.event == "spawned" then
      note_spawn(event, step)
    end
  end
  pass_time(step.at)
  note_revive(step)
  if step.reply and step.reply.ok then
    note_command(step.command, step.at)
  end
  for key, player in pairs(step.players) do
    in_duel[key], hearts[key] = player.duel, hearts_of(key)
  end
  for key, count in pairs(hearts) do
    local stored = bardo.storage.get("hearts:" .. key) or settings.start_hearts
    assert(stored == count, ("a player has %d hearts, and not %d"):format(stored, count))
  end
end
