-- Real time, in seconds.

local clock = {}

---@return number
function clock.now()
  return core.get_us_time() / 1e6
end

local LONGEST_STEP = 0.5
local steady = 0

---@param seconds number How long the server's last step took.
function clock.step(seconds)
  steady = steady + math.min(seconds, LONGEST_STEP)
end

---Time without this server's own stalls, which must not pass for Bardo's.
---@return number
function clock.steady()
  return steady
end

---@param seconds number
---@return fun(): boolean is_due True once in every `seconds`.
function clock.every(seconds)
  local due = 0
  return function()
    local now = clock.now()
    if now < due then
      return false
    end
    due = now + seconds
    return true
  end
end

return clock
