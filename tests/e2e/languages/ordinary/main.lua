-- Ordinary Lua, and five libraries as their authors ship them. Each event emits its probe's answer.
---@diagnostic disable: deprecated

local List = require("pl.List")
local binaryheap = require("binaryheap")
local dkjson = require("dkjson")
local inspect = require("inspect")
local moses = require("moses")
local pretty = require("pl.pretty")
local stringx = require("pl.stringx")

local probes = {}

function probes.penlight()
  return { List({ 3, 1 }):sort():join("-"), stringx.split("a b")[2], pretty.write({ 1 }, "") }
end

function probes.inspect()
  return inspect({ 1, 2 })
end

function probes.dkjson()
  local list = dkjson.decode("[1, true]")
  return dkjson.encode(list)
end

function probes.moses()
  return moses.groupBy({ 1, 1, 2 }, moses.identity)
end

function probes.heap()
  local heap = binaryheap.minHeap()
  heap:insert(5)
  heap:insert(2)
  return (heap:pop())
end

function probes.load()
  local _, nested = load("return " .. ("("):rep(300) .. 1 .. (")"):rep(300))
  local _, unread = load(function()
    error("no more", 0)
  end)
  return { type(nested), unread }
end

function probes.package()
  local found = package.searchpath("pl.List", package.path)
  return { package.config:sub(1, 1), require("package") == package, found, math.pow(2, 3) == 8 }
end

function probes.searcher()
  table.insert(package.searchers, function(name)
    return name == "made.up" and string.upper or "nor made up"
  end)
  return { (require("made.up")), (select(2, pcall(require, "absent"))) }
end

function probes.stream()
  io.stderr:write("to the ", "log\n"):flush()
  return true
end

---@param name string
function game_event(name)
  bardo.emit(name, probes[name]())
end
