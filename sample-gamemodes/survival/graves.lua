-- Where each player's lost items lie. A mod cannot read graves, so this keeps a record from what it
-- hears: what a death took, what was looted and what expired. A game with its own inventories may
-- fail to remove or add part of that, so the record only decides when a grave is empty, and no
-- player is told a count.

local graves = {}

local MAX_PER_PLAYER = 10
-- A grave can vanish unheard, as while this mod is not loaded.
local REMEMBER_MS = 24 * 60 * 60 * 1000

---@class Burial
---@field life integer The life that ended.
---@field position Vec3
---@field at_ms integer
---@field units integer How many are thought to be there.
---@field public boolean
---@field counts_kept? boolean Whether `units` still includes what the player keeps.

---@param player integer
---@return Burial[]
local function load(player)
  local recent = {}
  for _, burial in ipairs(bardo.storage.get("graves:" .. player) or {}) do
    if bardo.now_ms() - burial.at_ms < REMEMBER_MS then
      table.insert(recent, burial)
    end
  end
  return recent
end

---@param player integer
function graves.forget(player)
  bardo.storage.remove("graves:" .. player)
  bardo.timers.cancel("forget:" .. player)
end

---Stores the newest burials that still hold something.
---@param player integer
---@param burials Burial[]
local function save(player, burials)
  local kept = {}
  for index = #burials, 1, -1 do
    if burials[index].units > 0 and #kept < MAX_PER_PLAYER then
      table.insert(kept, 1, burials[index])
    end
  end
  if #kept == 0 then
    graves.forget(player)
  elseif bardo.timers.set("forget:" .. player, REMEMBER_MS, player) then
    bardo.storage.set("graves:" .. player, kept)
  end
end

---Changes the burial of a life, if it is on record.
---@param owner Life
---@param change fun(burial: Burial)
local function update(owner, change)
  local burials = load(owner.player)
  for _, burial in ipairs(burials) do
    if burial.life == owner.number then
      change(burial)
      save(owner.player, burials)
    end
  end
end

---@param stacks Stack[]?
---@return integer
local function units(stacks)
  local sum = 0
  for _, stack in ipairs(stacks or {}) do
    sum = sum + stack.quantity
  end
  return sum
end

---@param position Vec3
---@return string
local function place(position)
  local x, y, z = position.x + 0.5, position.y + 0.5, position.z + 0.5
  return ("(%.0f, %.0f, %.0f)"):format(math.floor(x), math.floor(y), math.floor(z))
end

---@param life Life
---@param text string
local function tell(life, text)
  local player = life:info()
  if player and player.online then
    bardo.show.chat(text, life)
  end
end

---Items are settled after `player_death`, so a timer looks again straight afterwards.
---@param victim Life
---@param position Vec3
function graves.note_death(victim, position)
  local burial = {
    life = victim.number,
    position = position,
    at_ms = bardo.now_ms(),
    units = units(victim:carried()),
    public = bardo.items.zone_at(position) == "wilderness",
  }
  if burial.units > 0 then
    bardo.timers.set("settled:" .. victim.number, 0, { victim = victim, burial = burial })
  end
end

---@param death { victim: Life, burial: Burial }
function graves.note_loss(death)
  local victim, burial = death.victim, death.burial
  local left = units(victim:carried())
  if left >= burial.units then
    return
  end
  -- Where Bardo keeps the inventories, the dead carry nothing until they respawn.
  burial.units, burial.counts_kept = burial.units - left, left == 0
  local burials = load(victim.player)
  table.insert(burials, burial)
  save(victim.player, burials)
  tell(
    victim,
    ("What you lost lies at %s. Type /graves for a list."):format(place(burial.position))
  )
end

---@param life Life
function graves.note_spawn(life)
  local burials = load(life.player)
  local last = burials[#burials]
  if last and last.counts_kept then
    last.units, last.counts_kept = last.units - units(life:carried()), nil
    save(life.player, burials)
  end
end

---@param grave Grave
---@param looter Life
---@param taken Stack[]
function graves.note_loot(grave, looter, taken)
  update(grave.owner, function(burial)
    burial.units = burial.units - units(taken)
  end)
  local thief = looter.player ~= grave.owner.player and looter:info()
  if thief then
    tell(grave.owner, ("%s took your items at %s."):format(thief.name, place(grave.position)))
  end
end

---@param grave Grave
function graves.note_expiry(grave)
  update(grave.owner, function(burial)
    burial.public, burial.units = true, grave.pile and 0 or burial.units
  end)
  local news = grave.pile and "Your items at %s are gone."
    or "Anyone can now loot your grave at %s."
  tell(grave.owner, news:format(place(grave.position)))
end

---@param life Life
function graves.list(life)
  local burials = load(life.player)
  if #burials == 0 then
    tell(life, "No grave of yours is on record.")
  end
  for _, burial in ipairs(burials) do
    local kind = burial.public and "A pile that others can loot" or "Your grave"
    local minutes = math.floor((bardo.now_ms() - burial.at_ms) / 60000)
    tell(life, ("%s at %s, from %d min ago."):format(kind, place(burial.position), minutes))
  end
end

return graves
