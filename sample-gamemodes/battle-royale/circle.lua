-- The circle's place and size follow from the time, so nothing is stored as it closes.

---@class Circle
---@field from Vec3 Its centre at first.
---@field to Vec3 The point that it closes on.
---@field radius number At first.
---@field closes_at integer When it starts to close.
---@field closed_at integer

local circle = {}

---@param centre Vec3
---@param distance number
---@param turn number A share of a full turn.
---@return Vec3
function circle.point(centre, distance, turn)
  local angle = 2 * math.pi * turn
  local x, z = centre.x + distance * math.sin(angle), centre.z + distance * math.cos(angle)
  return { x = x, y = centre.y, z = z }
end

---@param centre Vec3
---@param radius number
---@return Vec3
function circle.random_point(centre, radius)
  return circle.point(centre, radius * math.sqrt(bardo.random()), bardo.random())
end

---@param settings RoyaleSettings
---@return Circle
function circle.new(settings)
  local from = { x = settings.centre[1], y = settings.centre[2], z = settings.centre[3] }
  local closes_at = bardo.now_ms() + settings.calm_ms
  return {
    from = from,
    to = circle.random_point(from, settings.radius / 2),
    radius = settings.radius,
    closes_at = closes_at,
    closed_at = closes_at + settings.closing_ms,
  }
end

---@param it Circle
---@param position Vec3
---@return boolean
function circle.holds(it, position)
  local done = math.max(0, bardo.now_ms() - it.closes_at) / (it.closed_at - it.closes_at)
  local x = position.x - (it.from.x + (it.to.x - it.from.x) * done)
  local z = position.z - (it.from.z + (it.to.z - it.from.z) * done)
  return math.sqrt(x * x + z * z) < it.radius * (1 - done)
end

return circle
