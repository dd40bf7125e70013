-- Tells Bardo who has hurt whom, for gamemodes that count assists or punish leaving a fight.

local require = ...
local cause = require("cause")
local link = require("link")
local log = require("log")
local sessions = require("sessions")

---A hit that has crossed a death or a leaving no longer matters.
local function ignore() end

-- This comes after armor and every other modifier, and before the death that the hit may cause.
core.register_on_player_hpchange(log.guarded(function(player, change, reason)
  local victim, attacker = sessions.of(player), sessions.of(reason and reason.object)
  if change >= 0 or not (victim and attacker) or victim == attacker or victim.death then
    return
  end
  if victim.stage == "ready" and link.is_prompt() then
    link.send({
      op = "hit",
      player = victim.name,
      life = victim.life,
      attacker = attacker.name,
      damage = math.min(-change, player:get_hp()),
      weapon = cause.of(reason).weapon,
    }, ignore)
  end
end))

return {}
