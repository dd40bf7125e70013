--! api = "1.1"
-- A gamemode that keeps a countdown and a scoreboard on every screen, and tells all of each death.

---@type table<string, integer>
local kills = {}

---@param victim Life
---@param killer Life?
function player_death(victim, killer)
  if killer then
    kills[killer.player] = (kills[killer.player] or 0) + 1
  end
  local rows = {}
  for name, score in pairs(kills) do
    rows[#rows + 1] = { name = name, score = score }
  end
  bardo.show.scoreboard("Kills", rows)
  bardo.show.chat(victim.player .. " has died")
end

function player_join()
  bardo.show.countdown("round", "Ends in", 3600000)
end
