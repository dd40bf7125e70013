-- Luanti's stacks as Bardo's, and back. A stack's `data` is {wear, meta, meta_base64}, each only
-- if there is any.

local require = ...
local json = require("json")
local log = require("log")
local text = require("text")

---@class Stack Bardo's.
---@field item string
---@field quantity integer
---@field slot string?
---@field data any
---@field data_json string?

local items = {}

-- Holds a gamemode's `data` of any other shape, so that it comes back to Bardo unchanged.
local FOREIGN = "bardo:data"
-- Luanti would read an item of such a name back from its save as one in a format of 2011.
local RESERVED = " MaterialItem MaterialItem2 MaterialItem3 NodeItem CraftItem MBOItem ToolItem"
  .. " node craft tool "

---@param stack ItemStack
---@return string? data_json
function items.data_of(stack)
  local fields, wear = stack:get_meta():to_table().fields, stack:get_wear()
  local first = next(fields)
  if first == FOREIGN and not next(fields, first) and wear == 0 then
    local is_sound = text.is_utf8(fields[first]) and not fields[first]:find("%c")
    if is_sound and json.decode("[" .. fields[first] .. "]") then
      return fields[first]
    end
  end
  local data = { wear = wear > 0 and wear or nil }
  for key, value in pairs(fields) do
    if text.is_utf8(key) and text.is_utf8(value) then
      data.meta = data.meta or {}
      data.meta[key] = value
    else
      data.meta_base64 = data.meta_base64 or {}
      data.meta_base64[core.encode_base64(key)] = core.encode_base64(value)
    end
  end
  return next(data) and json.encode(data) or nil
end

---@param data any
---@return table<string, string>? fields Nil unless `data` has the shape that `data_of` gives.
local function fields_in(data)
  if type(data) ~= "table" then
    return nil
  end
  local fields = {}
  for name, part in pairs(data) do
    if (name == "meta" or name == "meta_base64") and type(part) == "table" then
      local decode = name == "meta" and tostring or core.decode_base64
      for key, value in pairs(part) do
        if not (type(key) == "string" and type(value) == "string") then
          return nil
        elseif not (decode(key) and decode(value)) then
          return nil
        end
        fields[decode(key)] = decode(value)
      end
    elseif not (name == "wear" and type(part) == "number" and part == math.floor(part) % 65536) then
      return nil
    end
  end
  return fields
end

---One unit of a stack.
---@param stack Stack
---@return ItemStack? unit Nil if Luanti cannot hold it.
function items.unit_of(stack)
  local unit = ItemStack({ name = stack.item, count = 1 })
  if not unit:is_known() then
    local name = text.plain(stack.item, 256)
    log.say("warning", "this game has no item `%s`; give the gamemode a name that it has", name)
  end
  if unit:is_empty() or RESERVED:find(" " .. unit:get_name() .. " ", 1, true) then
    return nil
  end
  local fields = fields_in(stack.data)
  unit:set_wear(fields and stack.data.wear or 0)
  unit:get_meta():from_table({ fields = fields or { [FOREIGN] = stack.data_json } })
  return unit
end

---Whether two stacks differ in nothing but their count.
---@param a ItemStack
---@param b ItemStack
---@return boolean
function items.are_alike(a, b)
  return a:get_name() == b:get_name()
    and a:get_wear() == b:get_wear()
    and a:get_meta():equals(b:get_meta())
end

return items
