--! api = "1.1"
-- Runs an author's checks. The host hands over each message as the name of a timer, reads the
-- verdict from the log, and undoes whatever else the call did.

local OWN_FILE = debug.getinfo(1, "S").source
local MOST_FRAMES = 8
local WRITING_VERBS = {
  cancel = true,
  drop = true,
  eliminate = true,
  emit = true,
  give = true,
  hold = true,
  kill = true,
  publish = true,
  release = true,
  remove = true,
  set = true,
  spawn = true,
  take = true,
  transfer = true,
}

local decode, log = bardo.json.decode, bardo.log
local globals = setmetatable({}, { __index = _G })
local settings, config, mod
local is_misused = false

---@param functions table
---@param writes fun(name: string): boolean?
local function forbid(functions, writes)
  for name, value in pairs(functions) do
    if type(value) == "function" and writes(name) then
      functions[name] = function()
        is_misused = true
        error(("checks can change nothing, so they cannot call `%s`"):format(name), 2)
      end
    end
  end
end

---@param name string
local function is_a_write(name)
  return WRITING_VERBS[name:match("^%l*")] and name ~= "spawn_points"
end

for _, part in pairs(bardo) do
  if type(part) == "table" then
    forbid(part, function(name)
      return part == bardo.show or is_a_write(name)
    end)
  end
end
forbid(bardo, is_a_write)
forbid(getmetatable(decode('{"player": 0, "number": 0}')).__index, is_a_write)

---Only the author's own `assert` and `error` speak of the gamemode.
---@param problem any
---@return string verdict Its kind, the frames, an empty line and the message.
local function explain(problem)
  local raiser, frames = debug.getinfo(2, "f").func, {}
  local is_failure = (raiser == assert or raiser == error) and not is_misused
  for level = 2, 50 do
    local frame = debug.getinfo(level, "Sl")
    if not frame or #frames == MOST_FRAMES then
      break
    elseif frame.currentline > 0 and frame.source ~= OWN_FILE then
      frames[#frames + 1] = ("%s:%d\n"):format(frame.source:gsub("^@", ""), frame.currentline)
    end
  end
  local kind = is_failure and "failed" or "broken"
  return ("%s\n%s\n"):format(kind, table.concat(frames)) .. tostring(problem)
end

---@param first { file: string, config: table, mod: string }
local function open(first)
  config, mod = first.config, first.mod
  local chunk, mistake = loadfile(first.file, "t", globals)
  if not chunk then
    error(mistake, 0)
  end
  chunk()
  if type(globals.check) ~= "function" then
    error("it has no `function check(step)`; define one, without `local`", 0)
  end
end

---@param given table
function start(given)
  settings = given
end

---@param text string
function timer(text)
  local message = decode(text)
  is_misused = false
  if not message.file then
    message.settings, message.config, message.mod = settings, config, mod
    message.reply = message.reply or { ok = true }
  end
  local is_fine, verdict = xpcall(message.file and open or globals.check, explain, message)
  if not is_fine then
    log("error", "\1" .. tostring(verdict))
  end
end
