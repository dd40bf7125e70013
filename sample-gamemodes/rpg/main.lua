-- An RPG's rules for death. In town nothing is lost, except by the skulled. Elsewhere the host's
-- zones apply: three items and a grave, or in the wilderness a pile for the killer.

local skulls = require("skulls")

---@class RpgSettings
---@field town number[]
---@field town_radius number
---@field respawn_ms integer
---@field wilderness_respawn_ms integer
---@field skull_ms integer
---@field provocation_ms integer
---@field starter_item string
---@field starter_quantity integer
local settings

---@type Vec3
local town

---@param given RpgSettings
function start(given)
  assert(#given.town == 3, "the setting `town` must be [x, y, z]")
  settings = given
  town = { x = given.town[1], y = given.town[2], z = given.town[3] }
end

---@param death Death
---@return boolean
local function in_town(death)
  local dx, dz = death.position.x - town.x, death.position.z - town.z
  return death.interior == 0 and dx * dx + dz * dz <= settings.town_radius ^ 2
end

function player_join()
  return { position = town }
end

---@param victim Life
---@param killer Life?
---@param death Death
function player_death(victim, killer, _, _, death)
  if killer and skulls.is_unprovoked(killer, victim) then
    skulls.mark(killer, settings.skull_ms)
  end
  if in_town(death) and not victim:is_skulled() then
    victim:set_item_loss({ keep = "everything" })
  end
  local wild = bardo.items.zone_at(death.position) == "wilderness"
  local delay_ms = wild and settings.wilderness_respawn_ms or settings.respawn_ms
  victim:set_respawn({ delay_ms = delay_ms, position = town })
  bardo.show.countdown("respawn", "You wake in town in", delay_ms, victim)
end

---@param life Life
function player_spawn(life)
  for _, stack in ipairs(assert(life:carried())) do
    if stack.item == settings.starter_item then
      return
    end
  end
  if settings.starter_quantity > 0 then
    life:give({ item = settings.starter_item, quantity = settings.starter_quantity })
  end
end

---@param name string
---@param attacker Life?
---@param data any
function game_event(name, attacker, data)
  if name ~= "attack" or not attacker or type(data) ~= "table" or type(data.target) ~= "string" then
    return
  end
  local target = bardo.players.find(data.target)
  if target then
    skulls.note_attack(attacker, target, settings.provocation_ms)
  end
end

---@param skulled Life? Nil for an attack that has been forgiven.
function timer(_, skulled)
  if skulled then
    skulls.fade(skulled)
  end
end

---@param owner Life
---@param name string
---@param data table
---@param text string
local function tell(owner, name, data, text)
  local player = owner:info()
  if player and player.online then
    bardo.emit(name, data, owner)
    bardo.show.chat(text, owner)
  end
end

---@param grave Grave
---@param looter Life
function grave_looted(grave, looter)
  if looter.player ~= grave.owner.player then
    local by = assert(looter:info()).name
    tell(grave.owner, "grave-robbed", { grave = grave.id, by = by }, by .. " took your items.")
  end
end

---@param grave Grave
function grave_expired(grave)
  if not grave.pile then
    tell(grave.owner, "grave-collapsed", { grave = grave.id }, "Anyone can now loot your grave.")
  end
end
