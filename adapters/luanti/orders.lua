-- Item orders: each is applied once and in turn, and noted in the player's record.

local require = ...
local inventory = require("inventory")
local json = require("json")
local link = require("link")
local log = require("log")
local record = require("record")
local saves = require("saves")
local sessions = require("sessions")

local orders = {}

local MOST_PARDONS = 16

---@param world string
---@param life integer
---@return string
local function name_of_death(world, life)
  return ("%s/%.0f"):format(world, life)
end

---Makes a death cost nothing, unless its order has been applied already.
---@param session Session
---@param life integer
function orders.pardon(session, life)
  local pardons = session.record.pardons
  pardons[#pardons + 1] = name_of_death(link.hello.world, life)
  if #pardons > MOST_PARDONS then
    table.remove(pardons, 1)
  end
end

---@param session Session
---@param order table
local function apply(session, order)
  local kept, stacks = session.record, order.add or order.remove
  local is_pardoned = order.cause == "death"
    and table.indexof(kept.pardons, name_of_death(order.world, order.life)) > 0
  local slots, short = inventory.slots(session.player), {}
  -- An order that cannot be worked out is wholly short too, so that it holds up no other.
  local left = not is_pardoned and log.try(inventory.plan, slots, stacks, order.add ~= nil)
  for index, stack in ipairs(stacks) do
    local quantity = left and left[index] or stack.quantity
    if quantity > 0 then
      short[#short + 1] =
        { item = stack.item, quantity = quantity, data = json.raw(stack.data_json) }
    end
  end
  if short[1] then
    local text = json.encode({ order = order.order, stacks = short })
    table.insert(kept.shorts, { order = order.order, json = text })
  end
  kept.order, kept.world = order.order, order.world
  record.write(session.player, kept)
  inventory.commit(session.player, left and slots or {})
  saves.expect(session.name, kept)
  if short[1] and order.add then
    core.chat_send_player(session.name, "You cannot carry it all. The rest goes to a grave.")
  end
end

---@param session Session
---@param settled integer
local function forget_shorts(session, settled)
  local shorts = session.record.shorts
  while shorts[1] and shorts[1].order <= settled do
    table.remove(shorts, 1)
  end
  record.write(session.player, session.record)
end

---Asks for the orders that the player has yet to get. The reply completes a join.
---@param session Session
function orders.ask(session)
  local kept = session.record
  local command = { op = "orders", player = session.name, after = kept.order, world = kept.world }
  if session.asking then
    session.asking.is_done = true
  end
  session.asking = link.send(command, function(reply)
    session.asking = nil
    if not sessions.is_present(session) then
      return
    elseif not reply.ok then
      link.log_refusal(session.name .. "'s orders", reply)
    else
      if reply.mismatch then
        local format = "%s's save and Bardo's differ; one of them was restored or replaced"
        log.say("warning", format, session.name)
        saves.forget(session.name)
      end
      kept.order, kept.world = reply.from, reply.world
      forget_shorts(session, reply.mismatch and math.huge or reply.settled)
      if reply.settled < kept.order then
        saves.expect(session.name, kept)
      end
      for _, order in ipairs(reply.orders) do
        if order.order == kept.order + 1 then
          apply(session, order)
        end
      end
    end
    if session.stage == "joining" then
      session.stage = "ready"
    end
  end)
end

link.on("item-order", function(order)
  local session = sessions.by_name[order.player]
  if not session or session.stage == "absent" or session.asking then
    return
  end
  local kept = session.record
  local is_same_world = order.world == (kept.world or order.world)
  if is_same_world and order.order == kept.order + 1 then
    apply(session, order)
  elseif not is_same_world or order.order > kept.order then
    orders.ask(session)
  end
end)

function saves.on_told(player, reply)
  local session = sessions.by_name[player]
  if not session or session.stage == "absent" or session.asking then
    return
  elseif reply.mismatch then
    orders.ask(session)
  else
    forget_shorts(session, reply.settled)
  end
end

return orders
