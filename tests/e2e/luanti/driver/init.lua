-- A server mod that runs the Lua which a test leaves in the world's folder.
-- Luanti has Lua 5.1, and the tests' other Lua is checked as 5.4.
---@diagnostic disable: deprecated

local QUESTION, ANSWER = core.get_worldpath() .. "/question", core.get_worldpath() .. "/answer"
local CHEST = vector.new(3, 0, 3)

---What that Lua can call, beside Luanti's own functions.
local scope = setmetatable({ presses = 0, respawns = 0, dead_for = 0 }, { __index = _G })
local died_at = 0

---@param name string
---@return ObjectRef
function scope.P(name)
  return assert(core.get_player_by_name(name), name .. " is not here")
end

---@param name string
---@return InvRef
function scope.pack(name)
  return scope.P(name):get_inventory()
end

---@return InvRef
function scope.chest()
  core.load_area(CHEST)
  if core.get_node(CHEST).name ~= "default:chest" then
    core.set_node(CHEST, { name = "default:chest" })
  end
  return core.get_meta(CHEST):get_inventory()
end

---@param inventory InvRef?
---@param item string
---@return integer
function scope.count(inventory, item)
  local sum = 0
  for _, list in pairs(inventory and inventory:get_lists() or {}) do
    for _, stack in ipairs(list) do
      sum = sum + (stack:get_name() == item and stack:get_count() or 0)
    end
  end
  return sum
end

---@param name string
---@return InvRef?
function scope.worn(name)
  return core.get_inventory({ type = "detached", name = name .. "_armor" })
end

---In the players, the chest, and on the ground.
---@param item string
---@return integer
function scope.total(item)
  local sum = scope.count(scope.chest(), item)
  for _, player in ipairs(core.get_connected_players()) do
    sum = sum + scope.count(player:get_inventory(), item)
    sum = sum + scope.count(scope.worn(player:get_player_name()), item)
  end
  for _, entity in pairs(core.luaentities) do
    local stack = ItemStack(entity.itemstring)
    sum = sum + (stack:get_name() == item and stack:get_count() or 0)
  end
  return sum
end

---Moves up to `most` diamonds.
---@param from InvRef
---@param to InvRef
---@param most integer
function scope.shift(from, to, most)
  local rest = to:add_item("main", from:remove_item("main", "default:diamond " .. most))
  assert(from:add_item("main", rest):is_empty())
end

---@return table[]
function scope.headstones()
  local found = {}
  for _, entity in pairs(core.luaentities) do
    found[#found + 1] = entity.name == "bardo:grave" and entity.object:get_pos() and entity or nil
  end
  return found
end

---Walks to a headstone and punches it.
---@param name string
---@param headstone table?
function scope.loot(name, headstone)
  local object = (headstone or scope.headstones()[1]).object
  scope.P(name):set_pos(object:get_pos():offset(1, 0, 0))
  object:punch(scope.P(name), 1, { damage_groups = { fleshy = 100 } })
end

---@param attacker string
---@param victim string
---@param damage integer
function scope.hit(attacker, victim, damage)
  scope.P(victim):punch(scope.P(attacker), 10, { damage_groups = { fleshy = damage } })
end

---Has a player's client press Respawn. From Luanti 5.10 that button is on a form of the server's,
---which a client mod cannot reach, so its answer is handed in here.
---@param name string
function scope.press(name)
  if not rawget(core, "show_death_screen") then
    return core.chat_send_player(name, "puppet: press")
  end
  core.run_callbacks(
    core.registered_on_player_receive_fields,
    5,
    scope.P(name),
    "__builtin:death",
    { quit = "true" }
  )
end

---@param name string
---@param panel string
---@return string
function scope.hud(name, panel)
  for id = 0, 50 do
    local element = scope.P(name):hud_get(id)
    if element and element.name == "bardo:" .. panel then
      return element.text
    end
  end
  return ""
end

---@param name string
---@return table
function scope.record(name)
  return core.parse_json(scope.P(name):get_meta():get("bardo:record") or "{}")
end

---Stops the server's thread for good.
function scope.halt()
  core.log("action", "driver: frozen")
  repeat
    core.get_us_time()
  until false
end

-- A victim stays where the test put them.
function core.calculate_knockback()
  return 0
end

core.register_on_player_hpchange(function(_, _, reason)
  scope.presses = scope.presses + (reason.type == "respawn" and 1 or 0)
end)

core.register_on_dieplayer(function()
  died_at = core.get_us_time()
end)

core.register_on_respawnplayer(function()
  scope.respawns, scope.dead_for = scope.respawns + 1, (core.get_us_time() - died_at) / 1e6
end)

core.register_globalstep(function()
  local file = io.open(QUESTION)
  if not file then
    return
  end
  local code = file:read("*a")
  file:close()
  os.remove(QUESTION)
  local ok, value = pcall(function()
    return setfenv(loadstring("return " .. code) or assert(loadstring(code)), scope)()
  end)
  core.safe_file_write(ANSWER, core.write_json({ ok = ok, value = value }) or '{"ok": true}')
end)
