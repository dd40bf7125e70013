-- The dead wait a second, and come back on the tower. The killer hears of it.
function player_death(victim, killer)
  victim:set_respawn({ delay_ms = 1000, x = 5, y = 20, z = -5 })
  if killer then
    bardo.emit("frag", { victim = victim.player }, killer)
  end
end
