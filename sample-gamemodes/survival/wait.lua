-- The wait after a death. Each death adds `fade_ms` to a timer of the player's, so what is left of
-- that timer tells how many deaths still count, and nothing needs cleaning up.

local wait = {}

---Counts a death, and returns how long it costs.
---@param victim Life
---@param settings SurvivalSettings
---@return integer
function wait.after_death(victim, settings)
  local name = "deaths:" .. victim.player
  local left_ms = bardo.timers.remaining_ms(name) or 0
  local earlier = math.ceil(left_ms / settings.fade_ms)
  local wait_ms = settings.wait_ms + earlier * settings.extra_wait_ms
  -- At the longest wait a death adds nothing more, so that a bad evening is soon forgiven.
  if wait_ms < settings.max_wait_ms and settings.extra_wait_ms > 0 then
    bardo.timers.set(name, left_ms + settings.fade_ms)
  end
  return math.min(wait_ms, settings.max_wait_ms)
end

return wait
