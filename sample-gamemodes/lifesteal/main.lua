-- Lifesteal, with a penalty for combat logging. The rules, with the default settings:
--
-- 1. Everyone starts with 10 hearts. They belong to the game's key, so they last between visits.
-- 2. A kill costs the victim one heart. The killer gains it, unless they have 20 or are out. A death
--    with no killer, or by one's own hand, costs none.
-- 3. For 15 s after a player hurts you, you are in a fight. If you die in it and the game names no
--    other killer, the kill is your latest attacker's.
-- 4. Leaving in a fight is a death.
-- 5. Whoever loses their last heart is out for 30 minutes, which leaving does not shorten. They
--    come back with 3 hearts, as they do if the game spawns them sooner.
-- 6. `/revive NAME` brings back a player who is out, with 3 of your hearts. You must keep one.
--
-- The game gets the emit `hearts`, to set a player's health by.

local hearts = require("hearts")

local FLED = "combat logging"

---@class LifestealSettings
---@field start_hearts integer
---@field max_hearts integer
---@field comeback_hearts integer
---@field combat_ms integer
---@field out_ms integer
local settings

---@param given LifestealSettings
function start(given)
  local most = math.max(given.start_hearts, given.comeback_hearts)
  assert(most <= given.max_hearts, "raise the setting `max_hearts` to " .. most)
  settings, hearts.at_first = given, given.start_hearts
end

---@param life Life
---@return Life? attacker Nil unless the life is in a fight.
local function foe_of(life)
  local latest = (life:attackers() or {})[1]
  return latest and bardo.now_ms() - latest.last_at_ms < settings.combat_ms and latest.life or nil
end

---@param key string
local function bring_back(key)
  hearts.set(key, settings.comeback_hearts)
  bardo.timers.cancel("out:" .. key)
  local life = bardo.players.find(key)
  local player = life and life:info()
  if player and (player.state == "dead" or player.state == "waiting") then
    player.life:release_respawn()
  end
  if player and player.online then
    bardo.show.hud("out", nil, player.life)
  end
end

---Keeps a player with no hearts from spawning, for as long as their timer runs.
---@param player Player
local function keep_out(player)
  local left_ms = bardo.timers.remaining_ms("out:" .. player.key)
  if not (left_ms and player.life:eliminate()) then
    bring_back(player.key)
  elseif player.online then
    bardo.show.countdown("out", "No hearts left. Back in", left_ms, player.life)
  end
end

---@param thief Player
---@param victim Player
local function steal(thief, victim)
  local left, had = hearts.of(victim.key) - 1, hearts.of(thief.key)
  if left < 0 or not hearts.set(victim.key, left) then
    return
  end
  if had > 0 and had < settings.max_hearts then
    hearts.set(thief.key, had + 1)
  end
  bardo.show.chat(("%s took a heart from %s."):format(thief.name, victim.name))
  if left == 0 then
    bardo.timers.set("out:" .. victim.key, settings.out_ms, victim.key)
    bardo.show.announce(victim.name .. " is out of hearts")
    keep_out(victim)
  end
end

---@param victim Life
---@param killer Life?
---@param weapon string
function player_death(victim, killer, weapon)
  local player = assert(victim:info())
  if weapon == FLED then
    bardo.show.chat(player.name .. " left in a fight, and died.")
  end
  local culprit = killer and killer.player ~= victim.player and killer or foe_of(victim)
  local thief = culprit and culprit:info()
  if thief then
    steal(thief, player)
  end
end

---@param life Life
function player_leave(life)
  local player, foe = life:info(), foe_of(life)
  if foe and player and player.state ~= "dead" then
    life:kill({ killer = foe, weapon = FLED })
  end
end

---@param life Life
function player_join(life)
  local player = assert(life:info())
  if hearts.of(player.key) == 0 then
    keep_out(player)
  end
  hearts.show(player.key)
end

---@param life Life
function player_spawn(life)
  local player = life:info()
  -- An event can be heard late, when the life that it tells of is over.
  if player and player.life == life and player.state ~= "dead" and hearts.of(player.key) == 0 then
    bring_back(player.key)
  end
end

---@param key string
function timer(_, key)
  bring_back(key)
end

---@param giver Player
---@param key any
---@return string answer
local function revive(giver, key)
  local left = hearts.of(giver.key) - settings.comeback_hearts
  if type(key) ~= "string" or hearts.of(key) > 0 then
    return "Type /revive and the name of a player who is out."
  elseif left < 1 or not hearts.set(giver.key, left) then
    return ("You need %d hearts for that."):format(settings.comeback_hearts + 1)
  end
  bring_back(key)
  return ("You brought %s back."):format(key)
end

---@param name string
---@param life Life?
---@param data any
function game_event(name, life, data)
  if name == "command" and life and type(data) == "table" and data.name == "revive" then
    local key = type(data.args) == "table" and data.args[1]
    bardo.show.chat(revive(assert(life:info()), key), life)
  end
end
