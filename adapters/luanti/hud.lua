-- The four texts that the adapter puts on a player's screen.

local hud = {}

---@alias Panel "announcement"|"wait"|"lines"|"scoreboard"

-- Luanti 5.9 renamed this field.
local TYPE = core.features.hud_def_type_field and "type" or "hud_elem_type"

---@type table<Panel, { x: number, y: number, toward: number[], colour: integer, size: integer }>
local PANELS = {
  announcement = { x = 0.5, y = 0.27, toward = { 0, 0 }, colour = 0xFFE070, size = 2 },
  -- Above the death screen, which hides the middle.
  wait = { x = 0.5, y = 0.14, toward = { 0, 0 }, colour = 0xFFFFFF, size = 2 },
  lines = { x = 0.01, y = 0.8, toward = { 1, -1 }, colour = 0xFFFFFF, size = 1 },
  scoreboard = { x = 0.99, y = 0.35, toward = { -1, 1 }, colour = 0xFFFFFF, size = 1 },
}

---Sends a panel's text, if it has changed. An empty one hides it.
---@param session Session
---@param name Panel
---@param text string
function hud.show(session, name, text)
  session.panels = session.panels or {}
  local shown, panel = session.panels[name], PANELS[name]
  if shown and shown.text ~= text then
    shown.text = text
    session.player:hud_change(shown.id, "text", text)
  elseif not shown and text ~= "" then
    local id = session.player:hud_add({
      [TYPE] = "text",
      name = "bardo:" .. name,
      text = text,
      position = { x = panel.x, y = panel.y },
      alignment = { x = panel.toward[1], y = panel.toward[2] },
      number = panel.colour,
      size = { x = panel.size, y = 0 },
      z_index = 100,
    })
    session.panels[name] = { id = id, text = text }
  end
end

return hud
