--! api = "1.1"
-- Uses the calls of API 1.1, and emits a word for each that works. One death in 20 is a fault.

---@param word string
---@param worked any
local function note(word, worked)
  if worked then
    bardo.emit(word)
  end
end

function player_death(victim)
  if bardo.random() < 0.25 then
    note("held", victim:hold_respawn())
  elseif bardo.random() < 0.5 then
    victim:set_respawn({ delay_ms = 500 })
  end
  bardo.storage.set("last:" .. victim.player, bardo.now_ms())
  bardo.timers.set("forget:" .. victim.player, 2000, victim)
  bardo.publish("death", victim)
  if bardo.random() < 0.05 then
    error("a planned fault")
  end
end

function timer(_, victim)
  bardo.storage.remove("last:" .. victim.player)
  victim:release_respawn()
end

function game_event(_, player)
  local pile = { position = { x = 0, y = 0, z = 0 }, lifetime_ms = 5000 }
  local stacks = { { item = "ore", quantity = 1 } }
  local move = { from = { player = player }, to = { pile = pile }, stacks = stacks }
  note("transferred", bardo.items.transfer(move))
  player:set_team(bardo.random() < 0.5 and "red" or "blue")
  note("killed", player:kill({}))
end

function choose_spawn()
  note("chosen", true)
  return { x = 1, y = 2, z = 3 }
end
