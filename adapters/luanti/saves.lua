-- Tells Bardo which orders are on Luanti's disk.
--
-- Luanti has no callback for a save. But it saves on the thread that runs mods: the map, then the
-- players, then env_meta.txt with the game's time. So once that file shows a later time than it did
-- at a change, the change is on the disk. That holds for a player who has left meanwhile, too.
--
-- A kill after the players and before the file only leaves a save untold, and the player's record
-- tells it at their next join. So that others need not wait for that, what is untold is also kept
-- in a journal, for the next start and for `bardo luanti`, which outlasts the server's last save.

local require = ...
local clock = require("clock")
local json = require("json")
local link = require("link")
local log = require("log")
local settings = require("settings")

---@class Untold
---@field player string
---@field stamp number What env_meta.txt showed at the change.
---@field commands string[] Each may be sent only once the one before it has been accepted.

local saves = {
  ---Called when Bardo has answered a `saved`.
  ---@type fun(player: string, reply: table)
  on_told = function() end,
}

local JOURNAL, FORMAT = settings.folder .. "/untold.json", 1
-- For the rest of a command, beside its shorts.
local SPARE_BYTES = 1024

---@type table<string, Untold>, table<string, Untold>, table<string, boolean>
local unsaved, saved, is_telling = {}, {}, {}
local is_journal_stale = false
local is_time_to_look = clock.every(0.2)

---@param path string
---@return string?
local function read(path)
  local file = io.open(path, "rb")
  local text = file and file:read("*a")
  if file then
    file:close()
  end
  return text
end

---@return number? stamp Nil before a world's first save.
local function read_stamp()
  local text = read(core.get_worldpath() .. "/env_meta.txt") or ""
  return tonumber(text:match("game_time%s*=%s*(%d+)") or "")
end

---@return number stamp
local function look_for_save()
  local stamp = read_stamp()
  for player, untold in pairs(unsaved) do
    if stamp and stamp > untold.stamp then
      saved[player], unsaved[player] = untold, nil
    end
  end
  -- Without the file, only a time after the present proves a later save.
  return stamp or core.get_gametime()
end

local function write_journal()
  local all = {}
  for _, group in ipairs({ saved, unsaved }) do
    for _, untold in pairs(group) do
      all[#all + 1] = untold
    end
  end
  is_journal_stale = false
  if not core.safe_file_write(JOURNAL, json.encode({ format = FORMAT, untold = all })) then
    os.remove(JOURNAL)
    log.say("warning", "cannot write %s; after a crash, graves wait for their owners", JOURNAL)
  end
end

---As few `saved` commands as will hold a record's shorts.
---@param player string
---@param record Record
---@return string[]
local function commands_for(player, record)
  local commands, shorts, bytes = {}, {}, 0
  local function close(order)
    commands[#commands + 1] = json.encode({
      op = "saved",
      player = player,
      order = order,
      world = record.world,
      short = shorts,
    })
    shorts, bytes = {}, 0
  end
  for _, short in ipairs(record.shorts) do
    if shorts[1] and bytes + #short.json > link.hello.limits.line_bytes - SPARE_BYTES then
      close(short.order - 1)
    end
    shorts[#shorts + 1], bytes = json.raw(short.json), bytes + #short.json + 1
  end
  close(record.order)
  return commands
end

---Tells Bardo of a player's record as it is now, after the next save.
---@param player string
---@param record Record
function saves.expect(player, record)
  local stamp = look_for_save()
  unsaved[player] = { player = player, stamp = stamp, commands = commands_for(player, record) }
  is_journal_stale = true
end

---@param player string
function saves.forget(player)
  unsaved[player], saved[player], is_journal_stale = nil, nil, true
end

---@param untold Untold
local function tell(untold)
  local player = untold.player
  is_telling[player] = true
  link.send(untold.commands[1], function(reply)
    is_telling[player], is_journal_stale = nil, true
    table.remove(untold.commands, 1)
    if saved[player] == untold and (not reply.ok or reply.mismatch or not untold.commands[1]) then
      saved[player] = nil
    end
    if reply.ok then
      saves.on_told(player, reply)
    else
      link.log_refusal(player .. "'s save", reply)
    end
  end)
end

function saves.step()
  if next(unsaved) and is_time_to_look() then
    look_for_save()
  end
  for player, untold in pairs(saved) do
    if link.is_up and not is_telling[player] then
      tell(untold)
    end
  end
  if is_journal_stale then
    write_journal()
  end
end

-- What the last run changed after its last save is gone, and must leave the journal before this
-- run saves.
log.try(function()
  local journal, stamp = json.decode(read(JOURNAL) or ""), read_stamp()
  os.remove(JOURNAL)
  for _, untold in ipairs(journal and journal.format == FORMAT and journal.untold or {}) do
    if stamp and stamp > untold.stamp then
      saved[untold.player], is_journal_stale = untold, true
    end
  end
end)

core.register_on_shutdown(log.guarded(write_journal))

return saves
