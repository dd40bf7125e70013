-- Puts a player at a gamemode's point. A gamemode cannot see the map, so its point may be in rock,
-- under water or in the air.

local require = ...
local log = require("log")
local sessions = require("sessions")
local settings = require("settings")

local ground = {}

local FURTHEST_UP, FURTHEST_DOWN = 200, 100

---@param x number
---@param y number
---@param z number
---@return boolean? is_open Nil where the map is not loaded.
local function is_open(x, y, z)
  local node = core.get_node_or_nil(vector.new(x, y, z))
  if not node or node.name == "ignore" then
    return nil
  end
  local kind = core.registered_nodes[node.name]
  return kind ~= nil and not kind.walkable and (kind.liquidtype or "none") == "none"
end

---The nearest place to stand that is straight above a blocked point, or below an open one.
---@param point Vector
---@return Vector? place Nil if the loaded map has none.
local function footing(point)
  local x, start, z = point.x, math.floor(point.y + 0.51), point.z
  local is_free = is_open(x, start, z) and is_open(x, start + 1, z)
  for y = start, start + (is_free and -FURTHEST_DOWN or FURTHEST_UP), is_free and -1 or 1 do
    local below, feet, head = is_open(x, y - 1, z), is_open(x, y, z), is_open(x, y + 1, z)
    if below == nil or feet == nil or head == nil then
      return nil
    elseif feet and head and not below then
      return vector.new(x, y == start and point.y or y - 0.5, z)
    end
  end
end

---@param session Session
---@param position number[]
---@param heading number In degrees, from +z towards +x. Luanti turns the other way.
function ground.place(session, position, heading)
  local point = vector.new(position[1], position[2], position[3])
  local found = not settings.snap_to_ground and point or footing(point)
  session.player:set_pos(found or point)
  session.player:set_look_horizontal(math.rad(-heading % 360))
  if found then
    return
  end
  local life = session.life
  local function place_again()
    if not sessions.is_present(session) or session.life ~= life or session.death then
      return
    end
    local now, place = session.player:get_pos(), footing(point)
    if not place then
      log.say("warning", "there is no ground near the spawn point %s", core.pos_to_string(point))
    elseif math.abs(now.x - point.x) + math.abs(now.z - point.z) < 8 then
      session.player:set_pos(place)
    end
  end
  local low, high = point:offset(0, -FURTHEST_DOWN - 2, 0), point:offset(0, FURTHEST_UP + 2, 0)
  core.emerge_area(low, high, function(_, _, remaining)
    if remaining == 0 then
      log.try(place_again)
    end
  end)
end

return ground
