-- Each key's hearts, under `hearts:KEY`. A count that is still the first one is not stored.

local hearts = { at_first = 0 }

---@param key string
---@return integer
function hearts.of(key)
  return bardo.storage.get("hearts:" .. key) or hearts.at_first
end

---Tells the player and their game, if they are online.
---@param key string
function hearts.show(key)
  local life = bardo.players.find(key)
  if life and assert(life:info()).online then
    local count = hearts.of(key)
    bardo.emit("hearts", count, life)
    bardo.show.hud("hearts", "Hearts: " .. count, life)
  end
end

---@param key string
---@param count integer
---@return boolean is_stored False when the storage is full.
function hearts.set(key, count)
  if not bardo.storage.set("hearts:" .. key, count ~= hearts.at_first and count or nil) then
    return false
  end
  hearts.show(key)
  return true
end

return hearts
