--! api = "1.1"
--! permissions = ["publish"]
--! subscribes = ["ping"]

-- Slow, so that some of a long rally must wait for a later step.
function message(_, _, player)
  for _ = 1, 20000 do
  end
  bardo.publish("pong", player)
end
