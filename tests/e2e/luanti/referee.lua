-- A gamemode that waits for the players' word, so that no test depends on speed.

---@type Life?
local held

---@param victim Life
---@param killer Life?
function player_death(victim, killer, weapon)
  if weapon == "fall" then
    victim:set_respawn({ delay_ms = 600000 })
  elseif killer then
    held = victim
    victim:hold_respawn()
  else
    victim:set_respawn({ delay_ms = 0 })
  end
end

---@param player Life
function game_event(_, player, data)
  if data.name == "release" and held then
    held:set_respawn({ delay_ms = 0, x = 12, y = -9, z = -7, heading = 90 })
  elseif data.name == "show" then
    bardo.show.chat("\27(c@#f00)args\n" .. table.concat(data.args, "+"), player)
    bardo.emit("bardo:announce", { text = "Round 2", duration_ms = 600000 })
    bardo.show.hud("mine", string.rep("é", 20000), player)
    bardo.show.countdown("round", "Ends in", 600000)
    bardo.show.scoreboard("Kills", { { name = "bob", score = 1 }, { name = "ada", score = 0 } })
    bardo.emit("bardo:scoreboard", { rows = { 7 } })
  elseif data.name == "hide" then
    bardo.show.hud("mine", nil, player)
    bardo.show.scoreboard("Kills", {})
  end
end
