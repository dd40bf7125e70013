--! api = "1.1"
--! subscribes = ["ping"]
-- Answers the conformance gamemode, and moves the player to another team.

function message(_, _, player, data)
  bardo.publish("pong", player, data)
  if player then
    player:set_team("blue")
  end
end
