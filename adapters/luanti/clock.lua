-- Real time, in seconds.

local clock = {}

---@return number
function clock.now()
  return core.get_us_time() / 1e6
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
