--! api = "1.1"
--! needs = ["kill", "hits", "wishes", "transfers"]
-- A gamemode that uses everything which a game has to carry out for it.

---@param victim Life
---@param weapon string
function player_death(victim, _, weapon)
  for _, attacker in ipairs(assert(victim:attackers())) do
    local name = assert(attacker.life:info()).name
    bardo.show.chat(("%s did %.0f with %s"):format(name, attacker.damage, attacker.weapon))
  end
  if weapon == "verdict" then
    victim:eliminate()
  end
end

function choose_spawn(_, wish)
  if wish and wish.text == "by my bed" then
    return { x = wish.bed[1] + 1, y = 0, z = wish.bed[3], heading = 0, interior = 0 }
  end
end

---@param player Life
function game_event(_, player, data)
  local other = bardo.players.find(data.args[1] or "")
  local diamonds = { { item = "default:diamond", quantity = tonumber(data.args[2]) or 1 } }
  if data.name == "smite" and other then
    assert(other:kill({ killer = player, weapon = "verdict" }))
  elseif data.name == "round" then
    bardo.release_all()
  elseif data.name == "pay" and other then
    local from, to = { player = player }, { player = other }
    assert(bardo.items.transfer({ from = from, to = to, stacks = diamonds }))
  elseif data.name == "supply" then
    assert(bardo.items.drop_pile(diamonds, { position = { x = 2, y = 0, z = 2 } }))
  end
end
