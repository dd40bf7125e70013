-- A mod that does anything at any time, and emits what the auditor needs to know of it.
local lives = {}

local function some_life()
  if #lives > 0 and math.random(3) == 1 then
    return lives[math.random(#lives)]
  end
  local all = bardo.players.all()
  return all[math.random(math.max(#all, 1))]
end

local function some_point()
  return { x = math.random(-5, 5), y = math.random(20) == 1 and 1e9 or 0, z = 0 }
end

local function some_stack()
  return { item = math.random(2) == 1 and "coins" or "lobster", quantity = math.random(9) }
end

local deeds = {
  function(life)
    local decision = some_point()
    decision.delay_ms = math.random(0, 25000)
    if life:set_respawn(decision) then
      bardo.emit("decided", { life = life.number, delay_ms = decision.delay_ms, x = decision.x })
    end
  end,
  function(life)
    life:hold_respawn()
  end,
  function(life)
    life:release_respawn()
  end,
  function(life)
    if math.random(3) == 1 then
      life:spawn_now(some_point())
    end
  end,
  function(life)
    local rest = ({ "grave", "pile", "destroy" })[math.random(3)]
    local keep = ({ "everything", 0, 2, { 1 } })[math.random(4)]
    if life:set_item_loss({ keep = keep, rest = rest, lifetime_ms = math.random(1, 30000) }) then
      bardo.emit(rest, { life = life.number })
    end
  end,
  function(life)
    local stack = some_stack()
    if life:give(stack) then
      bardo.emit("given", stack)
    end
  end,
  function(life)
    local stack = some_stack()
    if life:take(stack) then
      bardo.emit("taken", stack)
    end
  end,
  function(life)
    bardo.timers.set("t" .. math.random(3), math.random(0, 20000), life)
    bardo.storage.set("k" .. math.random(3), life)
  end,
}

local function misbehave(life)
  lives[#lives % 16 + 1] = life
  for _ = 1, math.random(0, 3) do
    local target = math.random(4) > 1 and life or some_life()
    if target then
      deeds[math.random(#deeds)](target)
    end
  end
  local luck = math.random(100)
  if luck <= 4 then
    error("a bug")
  end
  while luck == 5 do
    lives[1] = life
  end
end

function player_death(victim)
  bardo.emit("heard", { life = victim.number })
  misbehave(victim)
end

function player_join(player)
  misbehave(player)
  return math.random(5) == 1 and "hold" or nil
end

function player_spawn(player)
  misbehave(player)
end

function timer(_, life)
  misbehave(life)
end

function game_event(_, player)
  misbehave(player)
end

function grave_expired(grave)
  misbehave(grave.owner)
end
