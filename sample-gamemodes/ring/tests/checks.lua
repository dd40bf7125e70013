-- The rules of the ring: the dead come back on its edge, across from where they fell, facing its middle.

---Where each dead player fell.
local fell_at = {}

local function check_return(spawn, fall, radius)
  local x, z, heading = spawn.position[1], spawn.position[3], math.rad(spawn.heading)
  -- Points are rounded to whole units, and headings to whole degrees.
  local slack = 1 + radius / 100
  local gap_x, gap_z = x + radius * math.sin(heading), z + radius * math.cos(heading)
  assert(
    math.sqrt(gap_x ^ 2 + gap_z ^ 2) <= slack,
    "a player is not on the edge, facing the middle"
  )
  local far = math.sqrt(fall[1] ^ 2 + fall[3] ^ 2)
  local along = far > 0.001 and (x * fall[1] + z * fall[3]) / far or -radius
  assert(along <= slack - radius, "a player is not across from where they fell")
end

function check(step)
  for _, event in ipairs(step.events) do
    if event.event == "died" then
      fell_at[event.player] = event.position
      local wait_ms = step.players[event.player].wait_ms
      assert(wait_ms == step.settings.respawn_ms, "the wait is not the one in the settings")
    elseif event.event == "spawned" and event.cause == "respawn" then
      check_return(event, fell_at[event.player], step.settings.radius)
    end
  end
end
