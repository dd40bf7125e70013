-- The rules of the announcer. Checks cannot hear messages, so this follows what gun-game shows.

local levels, wins = {}, {}
local record = { level = 1 }

---Adds to `due` the calls that a line of gun-game's HUD must bring.
local function note_level(hud, due)
  local level, last = hud.data.text:match("^Level (%d+) of (%d+)")
  level, last = tonumber(level), tonumber(last)
  if not hud.to then
    levels, record = {}, { level = 1 }
    return
  end
  if level > record.level then
    local id = assert(bardo.players.find(hud.to)).player
    due.lead = due.lead + (record.id ~= id and 1 or 0)
    record = { level = level, id = id }
  end
  due.last = due.last + (level == last and level > (levels[hud.to] or 1) and 1 or 0)
  levels[hud.to] = level
end

function check(step)
  local due, killer = { lead = 0, last = 0 }, nil
  for _, event in ipairs(step.events) do
    local text = event.event == "emitted" and type(event.data) == "table" and event.data.text
    if event.event == "died" then
      killer = event.killer
    elseif event.mod == "gun-game" and text and event.data.id == "level" then
      note_level(event, due)
    elseif event.mod == "gun-game" and event.name == "bardo:announce" then
      assert(killer, "a round was won with no kill")
      wins[killer] = (wins[killer] or 0) + 1
    elseif event.mod == step.mod and event.name == "bardo:announce" then
      due.last = due.last - 1
    elseif event.mod == step.mod and text and event.to then
      assert(text == "Rounds won: " .. (wins[event.to] or 0), "a player was told the wrong wins")
    elseif event.mod == step.mod and text and text:find(" takes the lead, ") then
      due.lead = due.lead - 1
    end
  end
  assert(due.lead == 0, "a change of the lead and its call do not agree")
  assert(due.last == 0, "a move to the last weapon and its warning do not agree")
  for key, count in pairs(wins) do
    assert(bardo.storage.get("wins:" .. key) == count, "a win was not counted once")
  end
end
