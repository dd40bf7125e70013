--! api = "1.1"
--! subscribes = ["*"]
--! settings = { calls_per_fault = 20, steady = false }
-- A mod that does anything at any time, and emits what the auditor needs to know of it.
local lives, settings = {}, {}

function start(given)
  settings = given
end

---A steady mod never faults and keeps its dice in storage, so a restart makes no difference to it.
local function steady_the_dice()
  if settings.steady then
    local turn = (bardo.storage.get("turn") or 0) + 1
    assert(bardo.storage.set("turn", turn))
    math.randomseed(turn, 1)
  end
end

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

---Undoes the handler if the auditor cannot be told.
local function tell(name, data)
  assert(bardo.emit(name, data))
end

local function some_pile()
  return { position = some_point(), lifetime_ms = math.random(10000, 30000) }
end

---Not a pile that may rot in this tick: the count looks at its contents before the tick.
local function some_grave()
  local all = assert(bardo.items.graves())
  local grave = all[math.random(math.max(#all, 1))]
  local rots_at = grave and grave.pile and grave.expires_at_ms or math.huge
  return rots_at > bardo.now_ms() + 9000 and grave or nil
end

local function some_target()
  local life, grave, luck = some_life(), some_grave(), math.random(6)
  if luck == 1 and grave then
    return { grave = grave.id }
  elseif luck > 2 and life then
    return { player = life, slot = luck == 3 and "a" or nil }
  end
  return { pile = some_pile() }
end

---Moves some of `held`, and sometimes asks for more than there is.
local function move(from, held)
  local stacks = {}
  for _, stack in ipairs(held) do
    if #stacks == 0 or math.random(2) == 1 then
      local quantity = ({ stack.quantity, math.random(stack.quantity + 1) })[math.random(2)]
      table.insert(stacks, { item = stack.item, quantity = quantity, data = stack.data })
    end
  end
  local to = some_target()
  if #stacks > 0 and bardo.items.transfer({ from = from, to = to, stacks = stacks }) then
    local function kind(holder)
      return holder.slot and "slot" or (next(holder))
    end
    tell("moved", kind(from) .. " to " .. kind(to))
  end
end

local deeds = {
  function(life)
    local decision = some_point()
    decision.delay_ms = math.random(0, 25000)
    if life:set_respawn(decision) then
      tell("decided", { life = life.number, delay_ms = decision.delay_ms, x = decision.x })
    end
  end,
  function(life)
    if life:hold_respawn() then
      tell("noted", "held")
    end
  end,
  function(life)
    if life:release_respawn() then
      tell("noted", "released")
    end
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
      tell(rest, { life = life.number })
    end
  end,
  function(life)
    local stack = some_stack()
    if life:give(stack) then
      tell("given", stack)
    end
  end,
  function(life)
    local stack = some_stack()
    if life:take(stack) then
      tell("taken", stack)
    end
  end,
  function(life)
    bardo.timers.set("t" .. math.random(3), math.random(0, 20000), life)
    bardo.storage.set("k" .. math.random(3), life)
  end,
  function(life)
    local carried = life:carried() or {}
    local last = carried[#carried]
    if last and last.slot then
      move({ player = life, slot = last.slot }, { last })
    else
      move({ player = life }, carried)
    end
  end,
  function()
    local grave = some_grave()
    if grave then
      move({ grave = grave.id }, grave.contents)
    end
  end,
  function()
    local stack = some_stack()
    if math.random(3) == 1 and bardo.items.drop_pile({ stack }, some_pile()) then
      tell("given", stack)
      -- Unlike an emit, this is not lost when Bardo crashes just after storing the step.
      local key = "dropped:" .. stack.item
      assert(bardo.storage.set(key, (bardo.storage.get(key) or 0) + stack.quantity))
    end
  end,
  function(life)
    local is_massacre = math.random(20) == 1
    for _, victim in ipairs(is_massacre and bardo.players.all() or { some_life() or life }) do
      victim:kill({ killer = life })
    end
  end,
  function(life)
    bardo.publish("news", life)
  end,
  function(life)
    local luck = math.random(4)
    if luck == 1 then
      if life:eliminate() then
        tell("noted", "eliminated")
      end
    elseif luck == 2 then
      bardo.release_all()
    else
      life:set_team("team " .. math.random(2))
    end
  end,
}

local function misbehave(life)
  steady_the_dice()
  if not settings.steady then
    lives[#lives % 16 + 1] = life
  end
  for _ = 1, math.random(0, 3) do
    local target = math.random(4) > 1 and life or some_life()
    if target then
      deeds[math.random(#deeds)](target)
    end
  end
  local luck = settings.steady and math.huge or math.random(5 * settings.calls_per_fault)
  if luck <= 4 then
    error("a bug")
  end
  while luck == 5 do
    lives[1] = life
  end
end

function player_death(victim)
  tell("heard", { life = victim.number })
  misbehave(victim)
end

function player_join(player)
  misbehave(player)
  return math.random(5) == 1 and "hold" or nil
end

function player_leave(player)
  steady_the_dice()
  if math.random(2) == 1 then
    player:kill({})
  end
end

function choose_spawn(victim)
  misbehave(victim)
  local point = math.random(2) == 1 and some_point() or nil
  if point and point.y == 0 then
    tell("chosen", { life = victim.number, x = point.x })
  end
  return point
end

function message(_, _, player)
  tell("noted", "message")
  misbehave(player)
end

function order_short(player)
  tell("noted", "short heard")
  misbehave(player)
end

function pile_looted(_, looter)
  tell("noted", "pile looted")
  misbehave(looter)
end

function team_changed(player)
  tell("noted", "team changed")
  misbehave(player)
end

death_settled = misbehave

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
