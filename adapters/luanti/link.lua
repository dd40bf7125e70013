-- The link to Bardo: one HTTP request at a time, which carries the waiting commands in order and
-- brings back every event since the last. A command is sent until it is answered.

local require = ...
local clock = require("clock")
local json = require("json")
local log = require("log")
local settings = require("settings")

local POLL_SECONDS = 0.2
local RETRY_SECONDS = 2
local TIMEOUT_SECONDS = 30
local MOST_COMMANDS, MOST_BYTES = 500, 2 * 1024 * 1024
-- At the start, so many past events are read for what gamemodes still have on the screen.
local HISTORY = 1000
local ABILITIES = { "kill", "hits", "wishes", "transfers" }
local TRY_AGAIN = { busy = true, ["storage-failed"] = true }

---@alias OnReply fun(reply: table, events: integer) `events` is how many came just before it.

---@class Waiting
---@field id integer
---@field line string
---@field on_reply OnReply?
---@field since number
---@field is_done boolean? Answered or withdrawn.

local link = {
  is_up = false,
  ---The latest reply to `hello`.
  ---@type table
  hello = {},
}

---@type Waiting[]
local queue = {}
---@type table<string, function[]>
local listeners = {}
local http, request, seq, silent_since, trouble
local last_id, history_end, next_poll, not_before, greeted_at = 0, 0, 0, 0, 0
local run = core.sha1(("%d %.0f %f"):format(os.time(), core.get_us_time(), math.random()))

---Listens to an event of Bardo's, or to one of the link's own: `linked` (is_afresh) each time that
---it comes up, and `history` (event) for what happened before this server started.
---@param name string
---@param listener function
function link.on(name, listener)
  listeners[name] = listeners[name] or {}
  table.insert(listeners[name], listener)
end

---@param name string
---@param ... any
local function raise(name, ...)
  for _, listener in ipairs(listeners[name] or {}) do
    log.try(listener, ...)
  end
end

---Sends a command that does no harm if it runs twice. Without `on_reply`, a refusal is logged.
---@param command table|string A string is JSON.
---@param on_reply OnReply?
---@return Waiting
function link.send(command, on_reply)
  last_id = last_id + 1
  local body = type(command) == "string" and command or json.encode(command)
  local line = ('{"id":%d,%s'):format(last_id, body:sub(2))
  queue[#queue + 1] = { id = last_id, line = line, on_reply = on_reply, since = clock.steady() }
  return queue[#queue]
end

---Sends a command under a retry key, so that it runs once.
---@param command table
---@param on_reply OnReply?
---@return Waiting
function link.send_once(command, on_reply)
  command.key = ("%s-%d"):format(run:sub(1, 16), last_id + 1)
  return link.send(command, on_reply)
end

---@param what string
---@param reply table
function link.log_refusal(what, reply)
  log.say("warning", "Bardo refused %s: %s (%s)", what, reply.message or "", reply.error or "")
end

---For how many seconds Bardo has left something unanswered, and why.
---@return number, string
function link.silence()
  local now = clock.steady()
  local since = math.min(silent_since or now, queue[1] and queue[1].since or now)
  return now - since, trouble or "it does not answer"
end

---Whether a command that can as well be left out is worth sending now.
---@return boolean
function link.is_prompt()
  return link.is_up and link.silence() < settings.patience
end

---@return number ms
function link.world_time()
  return (link.hello.at or 0) + (clock.now() - greeted_at) * 1000
end

---@param why string
local function fail(why)
  link.is_up, trouble, not_before = false, why, clock.now() + RETRY_SECONDS
  local meanwhile = "Until it is back, players respawn without it and lose nothing"
  log.say("warning", "Bardo is unreachable at %s: %s. %s", settings.url, why, meanwhile)
end

---@param result table Luanti's.
---@param lines table[]
---@param hello table?
---@return string? why The response is of no use.
local function fault_in(result, lines, hello)
  if not result.succeeded then
    return result.timeout and "it does not answer" or "no connection; see that it is running"
  elseif not (hello and hello.ok) then
    local said = (hello or lines[1] or {}).message or "this is no Bardo server"
    return ("HTTP %d, %s; check bardo.url and bardo.token"):format(result.code, tostring(said))
  elseif hello.inventories ~= "game" or hello.up ~= "y" then
    return 'its config needs `inventories = "game"` and `up = "y"`'
  end
end

---@param lines table[]
---@param wants_events boolean
local function dispatch(lines, wants_events)
  local by_id, events = {}, 0
  for _, waiting in ipairs(queue) do
    by_id[waiting.id] = waiting
  end
  for _, line in ipairs(lines) do
    local waiting = by_id[line.reply]
    if not line.event then
      if TRY_AGAIN[line.error] then
        trouble, not_before = line.message, clock.now() + POLL_SECONDS
      elseif waiting and not waiting.is_done then
        waiting.is_done = true
        if waiting.on_reply then
          log.try(waiting.on_reply, line, events)
        elseif not line.ok then
          link.log_refusal(waiting.line:match('"op":"(.-)"'), line)
        end
      end
      events = 0
    elseif wants_events and line.seq > seq then
      seq, events = line.seq, events + 1
      raise(seq <= history_end and "history" or line.event, line)
    end
  end
end

---Takes in the response, if one has come.
function link.receive()
  local result = request and http.fetch_async_get(request)
  if not (result and result.completed) then
    return
  end
  request = nil
  local lines, hello = {}, nil
  for text in result.data:gmatch("[^\n]+") do
    local line = json.decode(text)
    lines[#lines + 1] = line
    hello = line and line.reply == "hello" and line or hello
  end
  local why = fault_in(result, lines, hello)
  if why or not hello then
    return fail(why or "")
  end

  local is_first, was_up = not seq, link.is_up
  local is_afresh = is_first or hello.resync or hello.world ~= link.hello.world
  link.hello, link.is_up, greeted_at, silent_since, trouble = hello, true, clock.now(), nil, nil
  dispatch(lines, not is_afresh)
  if is_first then
    seq, history_end = math.max(0, hello.seq - HISTORY), hello.seq
    -- Whoever was playing when this server last stopped is still online in Bardo.
    link.send_once({ op = "leave-all" })
  elseif is_afresh then
    seq, history_end = hello.seq, 0
  end
  if is_afresh or not was_up then
    log.say("action", "linked to Bardo at %s", settings.url)
    link.send({ op = "hello", can = ABILITIES })
    raise("linked", is_afresh)
  end
end

---Starts the next request, if it is time for one.
function link.transmit()
  local now = clock.now()
  if not http or request or now < not_before or (now < next_poll and not queue[1]) then
    return
  end
  local unanswered, lines, bytes = {}, {}, 0
  for _, waiting in ipairs(queue) do
    if not waiting.is_done then
      unanswered[#unanswered + 1] = waiting
      -- Commands wait until `hello` has shown who is listening.
      if link.is_up and #lines < MOST_COMMANDS and bytes < MOST_BYTES then
        lines[#lines + 1], bytes = waiting.line, bytes + #waiting.line
      end
    end
  end
  queue, next_poll, silent_since = unanswered, now + POLL_SECONDS, silent_since or clock.steady()
  request = http.fetch_async({
    url = settings.url .. "/commands" .. (seq and ("?since=%.0f"):format(seq) or ""),
    method = "POST",
    data = seq and table.concat(lines, "\n") .. "\n" or '{"op":"hello","id":"hello"}',
    extra_headers = { settings.token and "Authorization: Bearer " .. settings.token },
    timeout = TIMEOUT_SECONDS,
  })
end

---@param api table? Luanti's HTTP API.
function link.open(api)
  http = api
  if not http then
    silent_since = -math.huge
    fail("Luanti gives this mod no HTTP; add `secure.http_mods = bardo` to its config")
  end
end

return link
