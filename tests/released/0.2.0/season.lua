--! api = "1.1"
--! permissions = ["item-loss", "give-items", "take-items", "move-items", "kill", "eliminate", "publish"]
--! subscribes = ["pong"]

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
  bardo.emit("deaths", { count("deaths:" .. victim:info().key), #victim:attackers() }, victim)
  if weapon == "curse" then
    error("a cursed death")
  elseif weapon == "quicksand" then
    while true do
    end
  elseif weapon == "net" then
    bardo.timers.set("free:" .. victim.player, 7000, victim)
    victim:hold_respawn()
  elseif weapon == "void" then
    victim:eliminate()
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

function death_settled(victim, grave)
  bardo.emit("settled", { grave = grave }, victim)
end

function choose_spawn(_, wish)
  return wish == "camp" and { x = 7, y = 0, z = 7 } or nil
end

function timer(name, life)
  if life then
    life:release_respawn()
    return
  end
  for _, player in ipairs(bardo.players.all()) do
    player:give({ item = "coins", quantity = 5 })
  end
  bardo.release_all()
  bardo.show.announce("Payday " .. count("paydays"))
  bardo.timers.set(name, 45000)
end

function game_event(name, player, data)
  count("events")
  local coins = { { item = "coins", quantity = 2 } }
  if name == "fail" then
    error("on purpose")
  elseif name == "toll" then
    player:take(coins[1])
  elseif name == "smite" then
    player:kill({ weapon = "lightning" })
  elseif name == "pay" then
    bardo.items.transfer({ from = player, to = bardo.players.find(data.to) or player, stacks = coins })
  elseif name == "airdrop" then
    bardo.items.drop_pile(coins, { position = { x = 3, y = 0, z = 3 }, lifetime_ms = 40000, looters = "everyone" })
  elseif name == "spy" then
    player:set_secret_team("spies")
    bardo.emit_to_team("spies", "welcome")
  elseif name == "rally" then
    for _ = 1, data do
      bardo.publish("ping", player)
    end
  end
end

function message()
  count("pongs")
end

function team_changed(_, _, team)
  count("team:" .. (team or "none"))
end

function grave_looted(grave, looter, taken)
  bardo.emit("looted", { grave = grave.id, stacks = #taken }, looter)
end

function grave_expired(grave)
  print(grave.id, grave.pile, count("expiries"))
end

function pile_expired()
  count("expiries")
end

function order_short(_, stacks)
  count("short:" .. stacks[1].item)
end
