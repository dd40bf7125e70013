-- A server mod that times every callback of the adapter's, with all that it calls.

-- Luanti has no clock of one thread's processor time, which a busy machine does not inflate.
local ffi = assert(core.request_insecure_environment(), "trust this mod").require("ffi")
ffi.cdef("struct timespec { long s, ns; }; int clock_gettime(int, struct timespec *);")
local THREAD_CLOCK, now = 3, ffi.new("struct timespec")

---@return number
local function processor_ms()
  ffi.C.clock_gettime(THREAD_CLOCK, now)
  return tonumber(now.s) * 1e3 + tonumber(now.ns) / 1e6
end

---@return number
local function wall_ms()
  return core.get_us_time() / 1e3
end

---@alias Spent { processor_ms: number, wall_ms: number }

---The adapter's time in each step.
---@type Spent[]
local steps = {}
local step, began = { processor_ms = 0, wall_ms = 0 }, { processor_ms = 0, wall_ms = 0 }
local is_inside = false

---@param processor number
---@param wall number
---@param ... any
---@return any ...
local function leave(processor, wall, ...)
  step.wall_ms = step.wall_ms + wall_ms() - wall
  step.processor_ms = step.processor_ms + processor_ms() - processor
  is_inside = false
  return ...
end

---@param holder table
local function time_callbacks_in(holder)
  for key, callback in pairs(holder) do
    local source = type(callback) == "function" and debug.getinfo(callback, "S").source or ""
    if source:find("worldmods/bardo/", 1, true) then
      holder[key] = function(...)
        if is_inside then
          return callback(...)
        end
        is_inside = true
        return leave(processor_ms(), wall_ms(), callback(...))
      end
      core.callback_origins[holder[key]] = core.callback_origins[callback]
    end
  end
end

-- By the first step, the adapter has registered everything.
core.after(0, function()
  for name, callbacks in pairs(core) do
    if name:find("^registered_") and type(callbacks) == "table" then
      time_callbacks_in(callbacks)
    end
  end
  time_callbacks_in(core.registered_on_player_hpchanges.modifiers)
  time_callbacks_in(core.registered_on_player_hpchanges.loggers)
  time_callbacks_in(core.registered_entities["bardo:grave"])
end)

core.register_globalstep(function()
  steps[#steps + 1], step = step, { processor_ms = 0, wall_ms = 0 }
end)

---What was spent since the last lap: by the adapter in each step, and by the whole thread.
rawset(_G, "lap", function()
  local ended = { processor_ms = processor_ms(), wall_ms = wall_ms() }
  local lap = {
    steps = steps,
    processor_ms = ended.processor_ms - began.processor_ms,
    wall_ms = ended.wall_ms - began.wall_ms,
    period_ms = 1e3 * core.settings:get("dedicated_server_step"),
  }
  steps, began = {}, ended
  return lap
end)
