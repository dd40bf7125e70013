-- Uses every import and export, and reports what it sees. The other languages do the same.

local POINT = { x = 1.5, y = 2, z = -3, heading = 450, interior = 7, data = { shield = true } }

local function note(name, ...)
  local values = {}
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    values[index] = value == nil and bardo.json.null or value
  end
  bardo.emit(name, values, "server")
end

local function code(ok, refusal)
  return ok and "ok" or refusal
end

function start(settings)
  note("start", settings.greeting, bardo.now_ms())
  for _, level in ipairs({ "debug", "info", "warn", "error" }) do
    bardo.log(level, level)
  end
end

function player_join(life, returning)
  local player = life:info()
  note("join", life, returning, player.key, player.name, player.team, player.state, player.online)
  return ({ held = "hold", placed = POINT })[player.key]
end

function player_leave(life)
  local player = bardo.players.get(life.player) or {}
  note("leave", player.life, player.online, player.position, player.interior)
end

function player_spawn(life, point, cause)
  local position = { x = point.x, y = point.y, z = point.z }
  note("spawn", life, position, point.heading, point.interior, point.data, cause)
end

local function loss_for(weapon, killer)
  if weapon == "top" then
    local position = { x = 4, y = 0, z = 4 }
    return { keep = 1, rest = "pile", position = position, lifetime_ms = 5000, looters = { killer } }
  elseif weapon == "stacks" then
    return { keep = { 1 }, looters = "everyone" }
  end
  return weapon == "destroy" and { keep = 0, rest = "destroy" } or { keep = "everything" }
end

function player_death(victim, killer, weapon, body_part, death)
  note("death", victim, killer, weapon, body_part, death.position, death.interior, death.at_ms)
  if weapon == "void" then
    return note("eliminate", code(victim:eliminate()))
  end
  local zone = bardo.items.zone_at(death.position)
  note("victim", victim:killed_by(), victim:in_duel(), victim:is_skulled(), zone)
  for _, held in ipairs(victim:carried()) do
    note("carried", held.item, held.quantity, held.data, held.slot, bardo.items.value(held.item))
  end
  local loss = loss_for(weapon, killer)
  note("loss", code(victim:set_item_loss(loss)), code(victim:set_item_loss(loss)))
  note("hold", code(victim:hold_respawn()), code(bardo.timers.set("wake", 1000, victim)))
end

function timer(name, victim)
  note("timer", name, code(victim:release_respawn()))
  note("decide", code(victim:set_respawn({ x = 0 / 0, y = 8, z = 7 })))
  note("decide", code(victim:set_respawn({ delay_ms = 4000000 })))
  note("decide", code(victim:set_respawn({ delay_ms = 2000, x = 9, y = 8, z = 7 })))
  note("decide", code(victim:set_respawn()))
end

local events = {}

function events.storage(life)
  for _, key in ipairs({ "k:a", "k:b", "k:c", "other" }) do
    bardo.storage.set(key, life)
  end
  note("remove", code(bardo.storage.remove("k:b")), bardo.storage.get("k:b"))
  note("keys", bardo.storage.keys("k:"), bardo.storage.keys("k:", "k:c"))
  note("stored", bardo.storage.get("k:a"):info().key)
  bardo.timers.set("never", 500)
  note("remaining", bardo.timers.remaining_ms("never"), code(bardo.timers.cancel("never")))
  note("remaining", bardo.timers.remaining_ms("never"))
end

function events.items(life)
  note("give", code(life:give({ item = "gem", quantity = 5, data = { cut = 2 } })))
  note("take", code(life:take({ item = "gem", quantity = 2, data = { cut = 2 } })))
  note("take", code(life:take({ item = "gem", quantity = 1 })))
  note("give", code(life:give({ item = "gem", quantity = 0 })))
  note("mark", code(life:set_skulled(true)), code(life:set_team("red")), code(life:set_team(nil)))
end

function events.revive(life)
  note("revive", code(life:spawn_now(POINT)), code(life:spawn_now()))
end

function events.world()
  note(
    "players",
    bardo.players.all(),
    bardo.players.find("ann"),
    code(bardo.players.find("nobody"))
  )
  note("chance", bardo.random())
  for _, point in ipairs(bardo.spawn_points()) do
    note("point", point.x, point.heading, point.team)
  end
end

function events.echo(life, data)
  note("echo", code(bardo.emit("echo", data, life or "all")))
end

function events.show(life)
  local show = bardo.show
  note("show", code(show.chat('a "é"\n', life)), code(show.announce("Go")))
  note("show", code(show.hud("a", "Lap 1")), code(show.hud("a", nil, life)))
  note("show", code(show.countdown("b", "Back in", 1500, life)))
  local rows = { { name = 'A"', score = 3 }, { name = "B", score = -0.1 } }
  note("show", code(show.scoreboard("Kills", rows)), code(show.scoreboard(nil, {}, life)))
end

function events.command(_, data)
  if type(data) == "table" and type(data.name) == "string" then
    local args = data.args or {}
    note("command", data.name, data.text or "", args[1], args[2])
  end
end

function events.talk(life)
  local team = code(life:set_secret_team("spy"))
  local whisper = code(bardo.emit_to_team("spy", "whisper", { n = 1 }))
  local full = code(bardo.publish("ping", life, { n = "é" }))
  note("talk", team, whisper, full, code(bardo.publish("ping")), bardo.storage.version())
end

function events.move(life)
  local items, hand = bardo.items, { player = life, slot = "hand" }
  local function move(from, to, quantity)
    local stacks = { { item = "gem", quantity = quantity, data = { cut = 2 } } }
    return items.transfer({ from = from, to = to, stacks = stacks })
  end
  local held = code(move({ player = life }, hand, 1))
  local near = { position = { x = 1, y = 0, z = 1 }, lifetime_ms = 5000, looters = "everyone" }
  local pile = move(hand, { pile = near }, 1)
  local greedy, lost = code(move({ grave = pile }, life, 2)), code(move(life, { grave = "x" }, 1))
  local far =
    { position = { x = 2, y = 0, z = 2 }, interior = 4, lifetime_ms = 9000, looters = { life } }
  note("move", held, pile, greedy, lost, items.drop_pile({ { item = "bread", quantity = 2 } }, far))
  for _, it in ipairs(items.graves() or {}) do
    local first = it.contents[1]
    note(
      "grave",
      it.id,
      it.pile,
      it.owner,
      it.position,
      it.interior,
      it.expires_at_ms,
      it.pending,
      first.item,
      first.quantity,
      first.data
    )
  end
  note("pages", #items.graves(life), #items.graves(nil, "gravestone_1"))
end

function events.combat(life)
  local attackers = life:attackers()
  for _, it in ipairs(attackers) do
    note("attacker", it.life, it.damage, it.weapon, it.last_at_ms)
  end
  note("kill", code(life:kill({ killer = attackers[1].life, weapon = "void" })), code(life:kill()))
end

function events.release()
  note("release", code(bardo.release_all()))
end

function events.charge(life)
  note("charge", code(life:take({ item = "coins", quantity = 5 })))
end

function events.fail()
  bardo.storage.set("k:lost", true)
  error("on purpose")
end

function game_event(name, life, data)
  events[name](life, data)
end

function grave_looted(grave, looter, taken)
  note("looted", grave.id, grave.pile, grave.owner, grave.position, grave.interior, looter)
  for _, stack in ipairs(taken) do
    note("taken", stack.item, stack.quantity, stack.data)
  end
end

function grave_expired(grave)
  note("expired", grave.id, grave.pile)
end

function death_settled(victim, grave)
  note("settled", victim, grave)
end

function choose_spawn(victim, wish)
  note("choose", victim, wish)
  return wish ~= "anywhere" and POINT or nil
end

function team_changed(life, old_team, new_team)
  note("team", life, old_team, new_team)
end

function message(sender, topic, life, data)
  note("message", sender, topic, life, data)
end

function pile_looted(pile, looter, taken)
  note("pile", pile, looter, taken[1].item, taken[1].quantity)
end

function pile_expired(pile)
  note("gone", pile)
end

function order_short(life, stacks, adding)
  note("short", life, stacks[1].item, stacks[1].quantity, adding)
end
