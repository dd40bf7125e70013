local respawn_ms

function start(settings)
  respawn_ms = settings.respawn_ms
end

---@param victim Life
---@param killer Life?
function player_death(victim, killer)
  victim:set_respawn({ delay_ms = respawn_ms, x = 0, y = 10, z = 0 })
  if killer and killer ~= victim then
    local kills = (bardo.storage.get("kills:" .. killer.player) or 0) + 1
    bardo.storage.set("kills:" .. killer.player, kills)
    bardo.emit("kills", kills, killer)
  end
end

---@param player Life
function player_leave(player)
  bardo.storage.remove("kills:" .. player.player)
end
