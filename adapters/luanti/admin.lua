-- /bardo: explaining and mending a loss from the chat, for those with the privilege.

local require = ...
local link = require("link")
local log = require("log")
local story = require("story")
local text = require("text")

local PRIVILEGE = "bardo_admin"
local ROWS, DEATHS, MOST_BYTES = 10, 3, 1000

---@class Asker
---@field name string
---@field say fun(line: string)

---@param asker Asker
---@param on_answer fun(reply: table)
---@return OnReply
local function unless_refused(asker, on_answer)
  return function(reply)
    if reply.ok then
      on_answer(reply)
    else
      asker.say("Refused: " .. tostring(reply.message))
    end
  end
end

---Says each of `rows`, and how to get the next page.
---@param asker Asker
---@param rows string[]
---@param again string What was typed, without the page.
---@param next any
local function say_page(asker, rows, again, next)
  for _, row in ipairs(rows[1] and rows or { "There are none." }) do
    asker.say(row)
  end
  if next then
    local after = type(next) == "number" and ("%.0f"):format(next) or next
    asker.say(("There are more: /bardo %s %s"):format(again, after))
  end
end

---@param list table[]
---@param describe fun(entry: table): string
---@return string[]
local function each(list, describe)
  local rows = {}
  for index, entry in ipairs(list) do
    rows[index] = describe(entry)
  end
  return rows
end

---@param word string An id, or only its number.
---@return string
local function grave_id(word)
  return word:match("^%d+$") and "gravestone_" .. word or word
end

---Each action gets the word after its name and the rest of the line. False asks for its usage.
---@type table<string, fun(asker: Asker, word: string, rest: string): boolean?>
local actions = {}

function actions.find(asker, search, rest)
  local found = {}
  local function read_on(after)
    local command = { op = "players", search = search, after = after, limit = ROWS - #found }
    local on_page = unless_refused(asker, function(reply)
      for _, player in ipairs(reply.players) do
        found[#found + 1] = story.player(player)
      end
      -- A page of a search may be short, and yet not the last.
      if reply.next and #found < ROWS then
        return read_on(reply.next)
      end
      say_page(asker, found, "find " .. search, reply.next)
    end)
    link.send(command, on_page)
  end
  read_on(tonumber(rest))
end

function actions.history(asker, player, rest)
  local command = { op = "history", player = player, after = tonumber(rest), limit = DEATHS }
  local on_page = unless_refused(asker, function(reply)
    say_page(asker, story.history(reply), "history " .. player, reply.next)
  end)
  link.send(command, on_page)
end

function actions.graves(asker, owner, rest)
  local command = { op = "graves", owner = owner, after = tonumber(rest), limit = ROWS }
  local on_page = unless_refused(asker, function(reply)
    say_page(asker, each(reply.graves, story.grave), "graves " .. owner, reply.next)
  end)
  link.send(command, on_page)
end

function actions.grave(asker, grave)
  local on_answer = unless_refused(asker, function(reply)
    asker.say(story.grave(reply.grave))
    asker.say("It holds " .. story.stacks(reply.items))
  end)
  link.send({ op = "grave", grave = grave_id(grave) }, on_answer)
end

function actions.storage(asker, mod, rest)
  local command = { op = "storage", mod = mod, after = rest ~= "" and rest or nil, limit = ROWS }
  local on_page = unless_refused(asker, function(reply)
    local rows = each(reply.entries, function(entry)
      return entry.key .. " = " .. entry.value
    end)
    say_page(asker, rows, "storage " .. mod, reply.next)
  end)
  link.send(command, on_page)
end

actions["return"] = function(asker, grave, reason)
  local command = { op = "return-grave", grave = grave_id(grave), by = asker.name, reason = reason }
  local on_answer = unless_refused(asker, function(reply)
    asker.say("Returned " .. story.stacks(reply.returned))
    if reply.left then
      asker.say("The rest needs another return: " .. story.grave(reply.left))
    end
  end)
  link.send_once(command, on_answer)
end

function actions.move(asker, grave, rest)
  local command = { op = "move-grave", grave = grave_id(grave), by = asker.name }
  if rest ~= "" then
    local player = core.get_player_by_name(asker.name)
    local at = rest:lower() == "here" and player and player:get_pos() or core.string_to_pos(rest)
    if not at then
      return false
    end
    command.position = { at.x, at.y, at.z }
  end
  local on_answer = unless_refused(asker, function(reply)
    asker.say("Moved " .. story.grave(reply.grave))
  end)
  link.send_once(command, on_answer)
end

---@param name string
---@param line string
---@return boolean is_done
---@return string? why
local function run(name, line)
  local verb, word, rest = line:trim():match("^(%S+)%s+(%S+)%s*(.*)$")
  local action = actions[(verb or ""):lower()]
  if not action then
    return false
  elseif not link.is_prompt() then
    return false, "Bardo cannot be reached just now."
  end
  local function say(words)
    core.chat_send_player(name, text.plain(words, MOST_BYTES))
  end
  return action({ name = name, say = say }, word, rest) ~= false
end

core.register_privilege(PRIVILEGE, {
  description = "Can read any player's deaths and graves, and return or move a grave",
  give_to_singleplayer = false,
  give_to_admin = true,
})

core.register_chatcommand("bardo", {
  params = "find <text> | history <player> | graves <player> | grave <id> | storage <mod>"
    .. " | return <id> [<reason>] | move <id> [here | <x>,<y>,<z>]",
  description = "Explain or mend a player's loss",
  privs = { [PRIVILEGE] = true },
  func = log.guarded(run),
})

return {}
