-- What a player wears under 3d_armor. That mod keeps it in a detached inventory, and a copy in the
-- player's metadata, which Luanti saves together with the rest of their items.

local worn = {}

local mod = core.get_modpath("3d_armor") and rawget(_G, "armor")

---@param player ObjectRef
---@return InvRef? inventory Nil without 3d_armor, or until it has dressed the player.
function worn.inventory(player)
  local name = player:get_player_name()
  if mod and rawget(mod.def, name) then
    return core.get_inventory({ type = "detached", name = name .. "_armor" })
  end
end

---3d_armor allows one piece for each part of the body.
---@param unit ItemStack
---@param others ItemStack[]
---@return boolean
function worn.may_join(unit, others)
  local part = mod:get_element(unit:get_name())
  for _, other in ipairs(others) do
    if not other:is_empty() and mod:get_element(other:get_name()) == part then
      return false
    end
  end
  return part ~= nil
end

---@param player ObjectRef
function worn.save(player)
  mod:save_armor_inventory(player)
end

---Lets a changed slot take effect.
---@param player ObjectRef
---@param index integer
---@param before ItemStack
---@param after ItemStack
function worn.announce(player, index, before, after)
  if not before:is_empty() then
    mod:run_callbacks("on_unequip", player, index, before)
  end
  if not after:is_empty() then
    mod:run_callbacks("on_equip", player, index, after)
  end
  mod:set_player_armor(player)
end

return worn
