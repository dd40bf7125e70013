-- Team deathmatch. The dead are held until their wave, so that their spawn point is picked from
-- where the enemy is then. The round is in storage and the waves are timers, so a fault or a
-- restart loses nothing.

local bases = require("bases")
local round = require("round")
local teams = require("teams")

-- Spawning no more than this in one call bounds its fuel on a full server.
local SPAWNS_PER_CALL = 50

---@class Settings
---@field teams string[]
---@field score_limit integer
---@field wave_ms integer
---@field min_wait_ms integer
---@field protection_ms integer
---@field intermission_ms integer
---@field base_distance number
local settings

---@param given Settings
function start(given)
  assert(#given.teams >= 2, "the setting `teams` needs two names or more")
  assert(given.wave_ms > 0, "the setting `wave_ms` must be above 0")
  settings = given
  bases.lay_out(settings.teams, settings.base_distance)
end

---Where a player starts their next life. One without a team gets the smallest.
---@param player Player
---@param sizes? table<string, integer>
---@return RespawnOptions
local function spawn_for(player, sizes)
  local point = bases.safest(teams.assign(player, settings.teams, sizes))
  return {
    position = point,
    heading = point.heading,
    interior = point.interior,
    data = { protection_ms = settings.protection_ms },
  }
end

---Sends everyone to their base, a batch at a time.
---@param after integer The last player id that has been sent.
local function regroup(after)
  local sizes, sent = teams.sizes(), 0
  for _, life in ipairs(assert(bardo.players.all())) do
    if sent == SPAWNS_PER_CALL then
      bardo.timers.set("regroup", 0, after)
      return
    elseif life.player > after then
      -- Someone in a duel stays where they are, and keeps their wave.
      if life:spawn_now(spawn_for(assert(life:info()), sizes)) then
        bardo.timers.cancel("wave:" .. life.player)
        bardo.show.hud("wave", nil, life)
      end
      after, sent = life.player, sent + 1
    end
  end
end

local function next_round()
  bardo.timers.cancel("next-round")
  bardo.timers.cancel("regroup")
  round.begin(settings.teams)
  regroup(-1)
end

---@param victim Life
---@param killer Life
local function score_kill(victim, killer)
  local team = assert(killer:info()).team
  if team and team ~= assert(victim:info()).team and round.score(team, settings) then
    bardo.timers.set("next-round", settings.intermission_ms)
  end
end

---@param life Life
function player_join(life)
  round.show(settings.teams, life)
  return spawn_for(assert(life:info()))
end

---@param victim Life
---@param killer Life?
function player_death(victim, killer)
  if killer then
    score_kill(victim, killer)
  end
  local earliest_ms = bardo.now_ms() + settings.min_wait_ms
  local wait_ms = settings.min_wait_ms + -earliest_ms % settings.wave_ms
  -- Without a timer nothing would end the hold.
  if bardo.timers.set("wave:" .. victim.player, wait_ms, victim) then
    victim:hold_respawn()
  else
    victim:set_respawn({ delay_ms = wait_ms })
  end
  bardo.emit("wave", { in_ms = wait_ms }, victim)
  bardo.show.countdown("wave", "Next wave in", wait_ms, victim)
end

---@param victim Life
local function join_wave(victim)
  local player = victim:info()
  if not player or player.life ~= victim then
    return
  end
  local respawn = spawn_for(player)
  respawn.delay_ms = 0
  if not victim:set_respawn(respawn) then
    victim:release_respawn()
  end
end

---@param name string
---@param data any
function timer(name, data)
  if name == "next-round" then
    next_round()
  elseif name == "regroup" then
    regroup(data)
  else
    join_wave(data)
  end
end

---@param name string
function game_event(name)
  if name == "reset" then
    next_round()
  end
end
