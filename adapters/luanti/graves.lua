-- Bardo's graves and piles: shown to players who are near, and looted with a click.

local require = ...
local clock = require("clock")
local headstone = require("headstone")
local link = require("link")
local sessions = require("sessions")
local text = require("text")

---@class Grave As in the `grave` event.
---@field grave string
---@field kind string
---@field owner string
---@field position number[]
---@field interior integer
---@field count integer
---@field pending boolean?
---@field at Vector
---@field object ObjectRef?

local graves = {}

-- Graves are filed by cubes of this side, so that only those near a player cost anything.
local CELL = 32
local REFUSALS = {
  ["not-saved"] = "This grave is still being dug. Try again in a few seconds.",
  ["out-of-reach"] = "You are too far from this grave.",
  ["unknown-grave"] = "This grave is gone.",
  ["player-dead"] = "The dead cannot do that.",
  denied = "This is not yours to take.",
}

---@type table<string, Grave>, table<integer, table<string, Grave>>
local by_id, by_cell = {}, {}
local is_time_to_draw = clock.every(0.5)

---@param position Vector
---@return integer
local function cell_of(position)
  return core.hash_node_position(vector.floor(vector.divide(position, CELL)))
end

---@param id string
---@return ObjectRef? object Its headstone, which is now the caller's.
local function unfile(id)
  local grave = by_id[id]
  if not grave then
    return nil
  end
  local cell = cell_of(grave.at)
  by_id[id], by_cell[cell][id] = nil, nil
  by_cell[cell] = next(by_cell[cell]) and by_cell[cell] or nil
  return grave.object
end

---@param id string
local function remove(id)
  local object = unfile(id)
  if object then
    object:remove()
  end
end

---@param grave Grave
local function file(grave)
  local object = unfile(grave.grave)
  grave.at = vector.new(grave.position[1], grave.position[2], grave.position[3])
  local cell = cell_of(grave.at)
  by_cell[cell] = by_cell[cell] or {}
  by_id[grave.grave], by_cell[cell][grave.grave] = grave, grave
  grave.object = object and object:get_pos() and headstone.draw(grave, object) or nil
end

---@param after any
local function read_page(after)
  link.send({ op = "graves", after = after }, function(reply)
    if not reply.ok then
      return link.log_refusal("the list of graves", reply)
    end
    for _, grave in ipairs(reply.graves) do
      file(grave)
    end
    if reply.next then
      read_page(reply.next)
    end
  end)
end

---Luanti drops a headstone when nobody is near it.
---@param position Vector
local function draw_around(position)
  for index = 0, 26 do
    local x, y, z = index % 3 - 1, math.floor(index / 3) % 3 - 1, math.floor(index / 9) - 1
    for _, grave in pairs(by_cell[cell_of(position:offset(x * CELL, y * CELL, z * CELL))] or {}) do
      local is_shown = grave.object and grave.object:get_pos()
      if not is_shown and core.compare_block_status(grave.at, "active") then
        grave.object = headstone.draw(grave)
      end
    end
  end
end

function graves.step()
  if not (next(by_id) and is_time_to_draw()) then
    return
  end
  local is_drawn = {}
  sessions.each(function(session)
    local position = session.player:get_pos()
    local cell = cell_of(position)
    if not is_drawn[cell] then
      is_drawn[cell] = true
      draw_around(position)
    end
  end)
end

function headstone.on_use(id, player)
  local session, grave = sessions.of(player), by_id[id]
  if not (session and grave) or session.is_at_grave then
    return
  elseif session.stage ~= "ready" or not link.is_prompt() then
    return core.chat_send_player(session.name, "Graves are closed just now. Nothing is lost.")
  end
  local op = "loot"
  if player:get_player_control().sneak then
    op = grave.owner == session.name and "repair" or "bless"
  end
  local command = { op = op, player = session.name, grave = id }
  command.position, command.interior = sessions.position(session), grave.interior
  session.is_at_grave = true
  link.send_once(command, function(reply)
    session.is_at_grave = nil
    if not reply.ok then
      local why = REFUSALS[reply.error] or ("You cannot %s this: %s"):format(op, reply.message)
      core.chat_send_player(session.name, text.plain(why, 500))
    elseif op ~= "loot" then
      core.chat_send_player(session.name, ("You %s the grave. It will last longer."):format(op))
    end
  end)
end

link.on("grave", file)

link.on("grave-removed", function(event)
  remove(event.grave)
end)

link.on("linked", function(is_afresh)
  if is_afresh then
    for id in pairs(by_id) do
      remove(id)
    end
    read_page(nil)
  end
end)

return graves
