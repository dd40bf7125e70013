-- An add-on for gun-game, which it knows only by that mod's messages. The rules:
--
-- 1. The chat is told when a player reaches a level that nobody has reached in this round, unless
--    the record was theirs already.
-- 2. Everyone is warned when a player moves up to the last weapon.
-- 3. Wins are counted by the game's key, for good. `/wins` tells a player theirs.

---@class LevelChange The data of `gun-game.level`.
---@field level integer From 1.
---@field previous integer
---@field levels integer
---@field weapon string

---@param player Player
---@param change LevelChange
local function call_level(player, change)
  local record = bardo.storage.get("record") or { level = 1 }
  if change.level > record.level then
    bardo.storage.set("record", { level = change.level, player = player.life.player })
    if record.player ~= player.life.player then
      bardo.show.chat(("%s takes the lead, with the %s."):format(player.name, change.weapon))
    end
  end
  if change.level == change.levels and change.level > change.previous then
    bardo.show.announce(player.name .. " needs one more kill")
  end
end

---@param player Player
---@return integer
local function wins_of(player)
  return bardo.storage.get("wins:" .. player.key) or 0
end

---@param sender string
---@param topic string
---@param life Life?
---@param data any
function message(sender, topic, life, data)
  -- Any mod can publish under any topic, but none can forge the sender.
  if sender ~= "gun-game" then
    return
  end
  local player = life and life:info()
  if topic == "gun-game.round" then
    bardo.storage.remove("record")
  elseif topic == "gun-game.level" and player then
    call_level(player, data)
  elseif topic == "gun-game.won" and player then
    local wins = wins_of(player) + 1
    bardo.storage.set("wins:" .. player.key, wins)
    bardo.show.chat(("That is win number %d for %s."):format(wins, player.name))
  end
end

---@param name string
---@param life Life?
---@param data any
function game_event(name, life, data)
  if name == "command" and life and type(data) == "table" and data.name == "wins" then
    bardo.show.chat("Rounds won: " .. wins_of(assert(life:info())), life)
  end
end
