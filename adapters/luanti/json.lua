-- JSON. A short must repeat an item's `data` exactly, and Luanti's own functions cannot: they turn
-- 1 into 1.0, and {} and [] into null. So `decode` also keeps each `data` as text, in `data_json`.

local json = {}

local RAW = {}
local ESCAPED = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local LITERALS = { t = { "true", true }, f = { "false", false }, n = { "null" } }

---Text that is JSON already, for `encode` to copy.
---@param text string?
---@return table?
function json.raw(text)
  return text and setmetatable({ text = text }, RAW) or nil
end

---@param character string
---@return string
local function escape(character)
  local needs_code = character ~= '"' and character ~= "\\"
  return needs_code and ("\\u%04x"):format(character:byte()) or "\\" .. character
end

---An empty table is a list. Keys are sorted, so that equal values have equal text.
---@param value any
---@return string
function json.encode(value)
  local kind = type(value)
  if kind == "string" then
    return '"' .. value:gsub('[%z\1-\31"\\]', escape) .. '"'
  elseif kind == "number" then
    return math.abs(value) < math.huge and ("%.16g"):format(value) or "null"
  elseif kind == "boolean" then
    return tostring(value)
  elseif getmetatable(value) == RAW then
    return value.text
  end
  local parts = {}
  if value[1] ~= nil or next(value) == nil then
    for index, item in ipairs(value) do
      parts[index] = json.encode(item)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do
    parts[#parts + 1] = json.encode(key) .. ":" .. json.encode(item)
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

---Bardo writes only control characters as \u escapes.
---@param text string
---@param at integer Just after the opening quote.
---@return string, integer
local function read_string(text, at)
  local parts = {}
  while true do
    local stop = assert(text:find('["\\]', at), "a string has no end")
    parts[#parts + 1] = text:sub(at, stop - 1)
    if text:sub(stop, stop) == '"' then
      return table.concat(parts), stop + 1
    end
    local letter = text:sub(stop + 1, stop + 1)
    if letter == "u" then
      local code = assert(text:match("^00([0-7]%x)", stop + 2), "an escape is not ASCII")
      parts[#parts + 1], at = string.char(tonumber(code, 16)), stop + 6
    else
      parts[#parts + 1], at = ESCAPED[letter] or letter, stop + 2
    end
  end
end

---@param text string
---@param at integer
---@return string character, integer after
local function token(text, at)
  return text:match("^%s*(.?)()", at)
end

---@param text string
---@param from integer
---@param is_data boolean? Whether this is within a `data`, whose keys are not Bardo's.
---@return any, integer
local function read(text, from, is_data)
  local first, at = token(text, from)
  if first == '"' then
    return read_string(text, at)
  elseif LITERALS[first] then
    local word, value = LITERALS[first][1], LITERALS[first][2]
    assert(text:sub(at - 1, at + #word - 2) == word, "an unknown word")
    return value, at + #word - 1
  elseif first ~= "{" and first ~= "[" then
    local digits, after = text:match("^([%d.eE+-]*)()", at - 1)
    return assert(tonumber(digits), "a value is missing"), after
  end
  local result, count, last = {}, 0, first == "{" and "}" or "]"
  local mark, after = token(text, at)
  while mark ~= last do
    count = count + 1
    ---@type any
    local key = count
    if first == "{" then
      key, at = read(text, at)
      at = assert(text:match("^%s*:()", at), "a colon is missing")
    end
    local start = at
    result[key], at = read(text, at, is_data or key == "data")
    if key == "data" and result.data ~= nil and not is_data then
      result.data_json = text:sub(start, at - 1)
    end
    mark, after = token(text, at)
    assert(mark == "," or mark == last, "a comma is missing")
    at = after
  end
  return result, after
end

---@param text string
---@return table? object Nil if `text` is no JSON object or list.
function json.decode(text)
  local ok, value = pcall(read, text, 1)
  return ok and type(value) == "table" and value or nil
end

return json
