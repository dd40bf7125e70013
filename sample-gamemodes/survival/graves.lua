-- Tells players where their lost items lie, and what becomes of them.

local graves = {}

local MAX_LISTED = 10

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

---@param victim Life
---@param id string?
function graves.note_loss(victim, id)
  for _, grave in ipairs(id and bardo.items.graves(victim) or {}) do
    if grave.id == id then
      local news = "What you lost lies at %s. Type /graves for a list."
      tell(victim, news:format(place(grave.position)))
    end
  end
end

---@param grave Grave
---@param looter Life
function graves.note_loot(grave, looter)
  local thief = looter.player ~= grave.owner.player and looter:info()
  if thief then
    tell(grave.owner, ("%s took your items at %s."):format(thief.name, place(grave.position)))
  end
end

---@param grave Grave
function graves.note_expiry(grave)
  local news = grave.pile and "Your items at %s are gone."
    or "Anyone can now loot your grave at %s."
  tell(grave.owner, news:format(place(grave.position)))
end

---The oldest come first, since they go first.
---@param life Life
function graves.list(life)
  local all = assert(bardo.items.graves(life))
  if #all == 0 then
    tell(life, "You have no grave.")
  end
  for index, grave in ipairs(all) do
    if index > MAX_LISTED then
      return tell(life, "You have more, which are newer.")
    end
    local kind = grave.pile and "A pile that others can loot" or "Your grave"
    local ends_at = grave.expires_at_ms
    local minutes = ends_at and math.floor((ends_at - bardo.now_ms()) / 60000)
    local left = minutes and (", for %d min more"):format(minutes)
    tell(life, ("%s at %s%s."):format(kind, place(grave.position), left or ""))
  end
end

---Version 1 of this mod's storage kept its own record of graves.
function graves.forget_records()
  repeat
    local keys = assert(bardo.storage.keys("graves:"))
    for _, key in ipairs(keys) do
      bardo.storage.remove(key)
    end
  until #keys == 0
end

return graves
