local function count(key)
  local total = (bardo.storage.get(key) or 0) + 1
  bardo.storage.set(key, total)
  return total
end

function start()
  if not bardo.timers.remaining_ms("payday") then
    bardo.timers.set("payday", 45000)
  end
end

function player_death(victim, killer, weapon)
  bardo.emit("deaths", count("deaths:" .. victim:info().key), victim)
  if weapon == "curse" then
    error("a cursed death")
  elseif weapon == "quicksand" then
    while true do
    end
  elseif weapon == "net" then
    bardo.timers.set("free:" .. victim.player, 7000, victim)
    victim:hold_respawn()
  elseif weapon == "lava" then
    victim:set_item_loss({ keep = 1, rest = "destroy" })
  elseif weapon == "bow" then
    victim:set_item_loss({ keep = 0, rest = "pile", looters = "everyone", lifetime_ms = 30000 })
    local x = math.floor(bardo.random() * 50)
    victim:set_respawn({ delay_ms = 6000, x = x, y = 1, z = 2, heading = 45, data = { hp = 5 } })
  end
  if killer and killer ~= victim then
    killer:set_skulled(true)
  end
end

function timer(name, life)
  if life then
    life:release_respawn()
    return
  end
  for _, player in ipairs(bardo.players.all()) do
    player:give({ item = "coins", quantity = 5 })
  end
  bardo.emit(name, count("paydays"))
  bardo.timers.set(name, 45000)
end

function game_event(name, player, data)
  count("events")
  if name == "fail" then
    error("on purpose")
  elseif name == "spin" then
    while true do
    end
  elseif name == "toll" then
    player:take({ item = "coins", quantity = 2 })
  elseif name == "defect" then
    player:set_team(data.team)
  end
  bardo.emit(name, data, "server")
end

function grave_looted(grave, looter, taken)
  bardo.emit("looted", { grave = grave.id, stacks = #taken }, looter)
end

function grave_expired(grave)
  print(grave.id, grave.pile, count("expiries"))
end
