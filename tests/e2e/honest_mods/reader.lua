-- Reads each kind of input through the SDK, and prints how many entries it has.

---@param stacks { data: any }[]
---@return integer
local function entries(stacks)
  local total = 0
  for _, stack in ipairs(stacks) do
    total = total + #stack.data
  end
  return total
end

function game_event(name, player, data)
  if name == "data" then
    print(#data)
  elseif name == "recall" then
    print(#bardo.storage.get("kept"))
  elseif name == "carried" and player then
    print(entries(assert(player:carried())))
  else
    print(#assert(bardo.players.all()))
  end
end

function timer(_, data)
  print(#data)
end

function grave_looted(_, _, taken)
  print(entries(taken))
end
