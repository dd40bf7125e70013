-- The rules of the bounty. This keeps its own books: what is paid out is just what kills put in.

---By player key.
local bounties, earnings = {}, {}

local function note_death(death, step)
  local killer = step.players[death.killer]
  local is_kill = killer and killer.online and death.killer ~= death.player
  local owed, deserving = is_kill and bounties[death.player] or 0, {}
  for _, key in ipairs({ death.killer, table.unpack(death.assists) }) do
    deserving[key] = key ~= death.player
  end
  for _, event in ipairs(step.events) do
    if event.name == "paid" then
      assert(deserving[event.to], "someone who had no part in a kill was paid")
      owed, earnings[event.to] = owed - event.data, (earnings[event.to] or 0) + event.data
    end
  end
  assert(owed == 0, "the shares do not add up to the bounty")
  if is_kill then
    bounties[death.player] = nil
    bounties[death.killer] = (bounties[death.killer] or 0) + step.settings.per_kill
  end
end

function check(step)
  for _, event in ipairs(step.events) do
    if event.event == "died" then
      note_death(event, step)
    end
  end
  if step.command.op == "leave" then
    bounties[step.command.player], earnings[step.command.player] = nil, nil
  elseif step.command.op == "leave-all" then
    bounties, earnings = {}, {}
  end
  for key in pairs(step.players) do
    local stored = bardo.storage.get("hunter:" .. assert(bardo.players.find(key)).player) or {}
    assert((stored.bounty or 0) == (bounties[key] or 0), "a bounty is not what its kills add up to")
    assert((stored.earned or 0) == (earnings[key] or 0), "earnings are not what was paid")
  end
end
