-- How a grave looks. It is an entity that is never saved, so it cannot disagree with the map.

local require = ...
local log = require("log")
local text = require("text")

local headstone = {
  ---@type fun(grave: string, player: ObjectRef)
  on_use = function() end,
}

local NAME = "bardo:grave"
local COLOURS = { ["."] = "#9a9a94", [":"] = "#85857f", ["#"] = "#3c3c3a" }
local FACE = "::::::::" .. ":..##..:" .. ":######:" .. ":..##..:"
FACE = FACE .. ":..##..:" .. ":..##..:" .. ":......:" .. "::::::::"
local SIDE = "::.:.::." .. ":.::::.:"

---The mod is all text, so its pictures are drawn here.
---@param width integer
---@param drawing string
---@return string
local function texture(width, drawing)
  local pixels = {}
  for mark in drawing:gmatch(".") do
    pixels[#pixels + 1] = COLOURS[mark]
  end
  return "[png:" .. core.encode_base64(core.encode_png(width, #pixels / width, pixels))
end

local face, side = texture(8, FACE), texture(4, SIDE)
local SHAPES = {
  grave = { size = vector.new(0.8, 1, 0.25), textures = { side, side, side, side, face, face } },
  pile = { size = vector.new(0.8, 0.3, 0.8), textures = { face, side, side, side, side, side } },
}

local use = log.guarded(function(entity, player)
  if entity.grave then
    headstone.on_use(entity.grave, player)
  end
end)

core.register_entity(NAME, {
  initial_properties = { visual = "cube", physical = false, static_save = false, glow = 4 },
  on_rightclick = use,
  on_punch = function(entity, player)
    use(entity, player)
    return true
  end,
  on_blast = function()
    return false, false, {}
  end,
})

---Makes `object` show a grave, or makes a new one if it is gone.
---@param grave Grave
---@param object ObjectRef?
---@return ObjectRef?
function headstone.draw(grave, object)
  local shape = SHAPES[grave.kind] or SHAPES.grave
  local centre = grave.at:offset(0, shape.size.y / 2, 0)
  object = object and object:get_pos() and object or core.add_entity(centre, NAME)
  if not object then
    return nil
  end
  -- A gamemode's own pile has no owner.
  local whose = grave.owner == "" and "A" or text.plain(grave.owner, 64) .. "'s"
  local title = whose .. " " .. text.plain(grave.kind, 16)
  local stacks = ("%d stack%s"):format(grave.count, grave.count == 1 and "" or "s")
  local half = shape.size.y / 2
  object:get_luaentity().grave = grave.grave
  object:set_pos(centre)
  object:set_armor_groups({ immortal = 1 })
  object:set_properties({
    visual_size = shape.size,
    textures = shape.textures,
    selectionbox = { -0.4, -half, -0.4, 0.4, half, 0.4 },
    nametag = title,
    infotext = title .. "\n" .. (grave.pending and "Being dug" or stacks .. ": click to loot"),
  })
  return object
end

return headstone
