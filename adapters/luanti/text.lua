-- Text on its way to Bardo or to a screen.

local text = {}

-- The well-formed sequences of more than one byte, from table 3-7 of the Unicode standard.
local SEQUENCES = {
  "[\194-\223][\128-\191]",
  "\224[\160-\191][\128-\191]",
  "[\225-\236\238\239][\128-\191][\128-\191]",
  "\237[\128-\159][\128-\191]",
  "\240[\144-\191][\128-\191][\128-\191]",
  "[\241-\243][\128-\191][\128-\191][\128-\191]",
  "\244[\128-\143][\128-\191][\128-\191]",
}

---@param bytes string
---@return boolean
function text.is_utf8(bytes)
  for _, sequence in ipairs(SEQUENCES) do
    if not bytes:find("[\128-\255]") then
      return true
    end
    bytes = bytes:gsub(sequence, " ")
  end
  return not bytes:find("[\128-\255]")
end

---One line that a client shows as it is. Control characters could colour it or forge another line,
---and Luanti cannot send a very long one.
---@param value any
---@param most_bytes integer
---@return string
function text.plain(value, most_bytes)
  local line = tostring(value)
  if #line > most_bytes then
    line = line:sub(1, most_bytes):gsub("[\194-\244][\128-\191]*$", "") .. "…"
  end
  return (line:gsub("[%z\1-\31\127]", " "))
end

---@param seconds number
---@return string
function text.countdown(seconds)
  local whole = math.ceil(seconds)
  return ("%.0f:%02.0f"):format(math.floor(whole / 60), whole % 60)
end

return text
