-- A client mod that acts on the server's word, and logs what its client is told.

core.register_on_receiving_chat_message(function(message)
  local verb, rest = message:match("^puppet: (%a+) ?(.*)")
  if verb == "press" then
    core.send_respawn()
  elseif verb == "say" then
    core.send_chat_message(rest)
  elseif verb == "look" then
    local at = vector.round(core.localplayer:get_pos())
    core.log("action", ("sees hp %d at %d,%d"):format(core.localplayer:get_hp(), at.x, at.z))
  else
    core.log("action", "hears " .. message)
  end
  return true
end)
