-- Bardo's answers to an admin, as lines of chat.

local require = ...
local link = require("link")

local story = {}

local FATES = {
  looted = "was looted by %s",
  expired = "expired, and became a public pile",
  ["expired-early"] = "became a public pile, since its owner had too many",
  destroyed = "expired as a pile, which destroyed",
  returned = "was returned by %s",
  moved = "was moved by %s",
  taken = "lost items to %s",
  added = "got items from %s",
  ["no-room"] = "got what there was no room for",
}

---@param ms number
---@return string
local function span(ms)
  local seconds = math.max(0, ms / 1000)
  if seconds < 120 then
    return ("%d s"):format(math.floor(seconds))
  elseif seconds < 7200 then
    return ("%d min"):format(math.floor(seconds / 60))
  end
  return ("%.0f h"):format(math.floor(seconds / 3600))
end

---As `/teleport` takes it.
---@param position number[]
---@return string
local function place(position)
  local at = vector.round(vector.new(position[1], position[2], position[3]))
  return ("(%d,%d,%d)"):format(at.x, at.y, at.z)
end

---@param units table<string, number>? By item.
---@return string
local function tally(units)
  local items = {}
  for item in pairs(units or {}) do
    items[#items + 1] = item
  end
  table.sort(items)
  for index, item in ipairs(items) do
    items[index] = ("%.0f %s"):format((units or {})[item], item)
  end
  return items[1] and table.concat(items, ", ") or "nothing"
end

---@param stacks Stack[]
---@return string
function story.stacks(stacks)
  local units = {}
  for _, stack in ipairs(stacks) do
    units[stack.item] = (units[stack.item] or 0) + stack.quantity
  end
  return tally(units)
end

---@param player table
---@return string
function story.player(player)
  local presence = player.online and "online" or "offline"
  return ("%s: %s, %s at %s"):format(player.player, presence, player.state, place(player.position))
end

---@param grave table
---@return string
function story.grave(grave)
  local clock = grave.pending and "still being dug" or "its clock stands still"
  if grave.expires_at then
    clock = "expires in " .. span(grave.expires_at - link.world_time())
  end
  local whose = ("%s's %s"):format(grave.by_mod or grave.owner, grave.kind)
  local stacks = ("%d stack%s"):format(grave.count, grave.count == 1 and "" or "s")
  return ("%s: %s at %s, %s, %s"):format(grave.grave, whose, place(grave.position), stacks, clock)
end

---@param rule table
---@return string
local function describe_rule(rule)
  local kept = rule.units and ("the top %d"):format(rule.units) or rule.keep
  local rest = rule.keep == "everything" and "" or ", the rest: " .. rule.rest
  local why = rule.by and "chosen by " .. rule.by or "the config, zone " .. rule.zone
  for _, fact in ipairs({ "duel", "skulled", "protected" }) do
    why = rule[fact] and why .. ", " .. fact or why
  end
  return ("Rule: keep %s%s (%s)"):format(kept, rest, why)
end

---@param fate table
---@return string
local function describe_fate(fate)
  local what = FATES[fate.what] and FATES[fate.what]:format(fate.by or "the game") or fate.what
  return fate.grave
    .. " "
    .. what
    .. (fate.what == "moved" and " to " .. place(fate.position) or "")
    .. (fate.items and ": " .. tally(fate.items) or "")
    .. (fate.reason and " (" .. fate.reason .. ")" or "")
end

---@param reply table To `history`.
---@return string[]
function story.history(reply)
  local lines = {}
  local function add(format, ...)
    lines[#lines + 1] = format:format(...)
  end
  for _, death in ipairs(reply.deaths) do
    local when, where = span(reply.at - death.at), place(death.position)
    local weapon = death.weapon == "unknown" and "" or " with " .. death.weapon
    add("Death %d, %s ago at %s, by %s%s", death.number, when, where, death.killed_by, weapon)
    add("  %s", describe_rule(death.rule))
    add("  Kept %s", tally(death.kept))
    local target = death.grave and ", to " .. death.grave or ""
    add("  Lost %s%s%s", tally(death.lost), target, death.pending and ", once it is saved" or "")
    if death.respawn then
      local by = death.respawn.by_mod or death.decided_by or "the config"
      add("  Came back %s later, as %s decided", span(death.respawn.at - death.at), by)
    end
    if death.fates_dropped then
      add("  Earlier changes that are not kept: %d", death.fates_dropped)
    end
    for _, fate in ipairs(death.fates or {}) do
      add("  %s ago, %s", span(reply.at - fate.at), describe_fate(fate))
    end
  end
  if not lines[1] then
    add("No death is on record. The name must be exact: try /bardo find.")
  end
  if reply.dropped > 0 then
    add("Earlier deaths that are not kept: %d", reply.dropped)
  end
  if reply.since > 0 then
    add("The history counts from %s ago.", span(reply.at - reply.since))
  end
  return lines
end

return story
