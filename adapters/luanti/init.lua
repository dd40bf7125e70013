-- The Luanti side of Bardo. This file only wires the others together.

-- Luanti hands this out only here, in the main scope. Other mods must not get hold of it.
local http = core.request_http_api and core.request_http_api()

local folder = core.get_modpath(core.get_current_modname())
local modules = {}

---Luanti's sandbox has no `require`, so each file is given this one.
---@param name string
---@return any
local function require(name)
  modules[name] = modules[name] or assert(loadfile(folder .. "/" .. name .. ".lua"))(require)
  return modules[name]
end

local clock = require("clock")
local log = require("log")
local link = require("link")

local steps = {}
for _, name in ipairs({ "players", "deaths", "reports", "saves", "graves", "vocabulary" }) do
  steps[#steps + 1] = log.guarded(require(name).step)
end
require("admin")
require("commands")
require("hits")
require("neighbours")
require("rejoins")

-- All that other mods can use.
rawset(_G, "bardo", { register_on_emit = require("emits").register })

local receive, transmit = log.guarded(link.receive), log.guarded(link.transmit)
link.open(http)

core.register_globalstep(function(seconds)
  clock.step(seconds)
  receive()
  for _, step in ipairs(steps) do
    step()
  end
  transmit()
end)
