-- What settingtypes.txt describes.

local require = ...
local log = require("log")

local folder = core.get_worldpath() .. "/bardo"
core.mkdir(folder)

-- Written by `bardo luanti`.
local installed = Settings(folder .. "/adapter.conf")

---@param name string
---@return string?
local function text(name)
  for _, source in ipairs({ core.settings, installed }) do
    local value = source:get("bardo." .. name)
    if value and value ~= "" then
      return value
    end
  end
end

local patience = tonumber(text("patience") or 5)
if not (patience and patience > 0) then
  log.say("warning", "bardo.patience must be a number of seconds above 0; using 5")
  patience = 5
end

local lists, is_listed = {}, {}
for name in (text("lists") or "main,craft"):gmatch("[^,%s]+") do
  if not is_listed[name] then
    lists[#lists + 1], is_listed[name] = name, true
  end
end

return {
  folder = folder,
  url = ((text("url") or "http://127.0.0.1:7450/v1/worlds/main"):gsub("/+$", "")),
  token = text("token"),
  patience = patience,
  lists = lists,
  snap_to_ground = core.settings:get_bool("bardo.snap_to_ground", true),
}
