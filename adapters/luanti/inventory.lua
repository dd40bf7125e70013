-- Everything that a player carries and wears, as one row of slots.

local require = ...
local armor = require("armor")
local items = require("items")
local json = require("json")
local log = require("log")
local settings = require("settings")

---@class Slot
---@field name string As Bardo knows it, such as `main:4`.
---@field owner InvRef
---@field list string
---@field index integer
---@field stack ItemStack A copy.
---@field before ItemStack? What it held, once `stack` has been changed.
---@field is_worn boolean

local inventory = {}

-- For the rest of a command, beside its stacks.
local SPARE_BYTES = 8192

---@param player ObjectRef
---@param visit fun(stacks: ItemStack[], owner: InvRef, list: string, is_worn: boolean)
local function each_list(player, visit)
  local pack, worn = player:get_inventory(), armor.inventory(player)
  for _, list in ipairs(pack and settings.lists or {}) do
    visit(pack:get_list(list) or {}, pack, list, false)
  end
  if worn then
    visit(worn:get_list("armor") or {}, worn, "armor", true)
  end
end

---@param player ObjectRef
---@return Slot[]
function inventory.slots(player)
  local slots = {}
  each_list(player, function(stacks, owner, list, is_worn)
    for index, stack in ipairs(stacks) do
      slots[#slots + 1] = {
        name = list .. ":" .. index,
        owner = owner,
        list = list,
        index = index,
        stack = stack,
        is_worn = is_worn,
      }
    end
  end)
  return slots
end

---Text that changes whenever a player's items do, and is cheaper to make than a report.
---@param player ObjectRef
---@return string
function inventory.fingerprint(player)
  local parts = {}
  each_list(player, function(stacks)
    for _, stack in ipairs(stacks) do
      parts[#parts + 1] = stack:to_string()
    end
  end)
  return table.concat(parts, "\n")
end

---Puts a player's items in a report. Those that Bardo would have no room for stay out of it, the
---largest first, and so stay with the player.
---@param player ObjectRef
---@param report table
---@param limits table From `hello`.
function inventory.describe(player, report, limits)
  local found, bytes = {}, 0
  for _, slot in ipairs(inventory.slots(player)) do
    if not slot.stack:is_empty() then
      local text = json.encode({
        item = slot.stack:get_name(),
        quantity = slot.stack:get_count(),
        slot = slot.name,
        data = json.raw(items.data_of(slot.stack)),
      })
      found[#found + 1] = { slot = slot, text = text, bytes = #text + #slot.name + 4 }
      bytes = bytes + found[#found].bytes
    end
  end
  while found[1] and (bytes > limits.line_bytes - SPARE_BYTES or #found > limits.reported_stacks) do
    local largest = 1
    for index, entry in ipairs(found) do
      largest = entry.bytes >= found[largest].bytes and index or largest
    end
    local entry = table.remove(found, largest)
    bytes = bytes - entry.bytes
    local format = "%s carries more than one report can hold, so no death costs them the %s in %s"
    log.say("warning", format, report.player, entry.slot.stack:get_name(), entry.slot.name)
  end
  report.inventory, report.equipment = {}, {}
  for _, entry in ipairs(found) do
    if entry.slot.is_worn then
      report.equipment[entry.slot.name] = json.raw(entry.text)
    else
      table.insert(report.inventory, json.raw(entry.text))
    end
  end
end

---@alias Move fun(slot: Slot, unit: ItemStack, most: integer, slots: Slot[]): integer

---@param slot Slot
---@param unit ItemStack
---@param count integer
local function fill(slot, unit, count)
  slot.before, slot.stack = slot.before or slot.stack, ItemStack(count > 0 and unit or nil)
  if count > 0 then
    slot.stack:set_count(count)
  end
end

---@type Move
local function take(slot, unit, most)
  if not items.are_alike(slot.stack, unit) then
    return 0
  end
  local taken = math.min(most, slot.stack:get_count())
  fill(slot, unit, slot.stack:get_count() - taken)
  return taken
end

---@type Move
local function put(slot, unit, most, slots)
  if not (slot.stack:is_empty() or items.are_alike(slot.stack, unit)) then
    return 0
  end
  if slot.is_worn then
    local others = {}
    for _, other in ipairs(slots) do
      others[#others + 1] = other.is_worn and other.stack or nil
    end
    most = armor.may_join(unit, others) and 1 or 0
  end
  local added = math.min(most, unit:get_stack_max() - slot.stack:get_count())
  if added > 0 then
    fill(slot, unit, slot.stack:get_count() + added)
  end
  return math.max(added, 0)
end

---@alias Choice fun(slot: Slot, stack: Stack): boolean

---@type Choice
local function its_own(slot, stack)
  return slot.name == stack.slot
end

---@type Choice
local function any()
  return true
end

---@type Choice
local function in_pack(slot)
  return slot.list == settings.lists[1]
end

---@type Choice
local function begun(slot, stack)
  return in_pack(slot, stack) and not slot.stack:is_empty()
end

---Works an order out on copies, so that an error leaves the player's items untouched. Every stack
---gets its own slot before any other is looked for.
---@param slots Slot[]
---@param stacks Stack[]
---@param is_adding boolean
---@return integer[] left How much of each stack could not be moved.
function inventory.plan(slots, stacks, is_adding)
  local move, units, left = is_adding and put or take, {}, {}
  for index, stack in ipairs(stacks) do
    units[index], left[index] = items.unit_of(stack), stack.quantity
  end
  for _, suits in ipairs(is_adding and { its_own, begun, in_pack } or { its_own, any }) do
    for index, stack in ipairs(stacks) do
      for _, slot in ipairs(slots) do
        if units[index] and left[index] > 0 and suits(slot, stack) then
          left[index] = left[index] - move(slot, units[index], left[index], slots)
        end
      end
    end
  end
  return left
end

---Makes a plan real.
---@param player ObjectRef
---@param slots Slot[]
function inventory.commit(player, slots)
  for _, slot in ipairs(slots) do
    if slot.before then
      slot.owner:set_stack(slot.list, slot.index, slot.stack)
      if slot.is_worn then
        log.try(armor.save, player)
        log.try(armor.announce, player, slot.index, slot.before, slot.stack)
      end
    end
  end
end

return inventory
