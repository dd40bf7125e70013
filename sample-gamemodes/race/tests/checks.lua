-- The rules of the race. This follows each racer round the track, and knows what each report earns.

---The checkpoints that each racer has passed, and the one where each wreck comes back.
local passed, wrecked_at = {}, {}
local finishers, record_ms, won_at = 0, nil, nil

---What a `checkpoint` report must bring about: "progress", "finished" or nothing.
local function earned(step, counted)
  local command, track = step.command, step.settings.checkpoints
  local racer, count = step.players[command.player], passed[command.player] or 0
  local goal = #track * step.settings.laps
  local drives = racer and racer.online and (racer.state == "alive" or racer.state == "respawning")
  local index = type(command.data) == "table" and command.data.index
  -- The rules say nothing of data that is a list.
  local is_open = type(command.data) == "table" and command.data[1] ~= nil and counted ~= nil
  local in_order = command.data == nil or index == (count + 1) % #track or is_open
  if drives and in_order and count < goal then
    passed[command.player] = count + 1
    return count + 1 == goal and "finished" or "progress"
  end
end

local function note_finish(event)
  finishers, won_at = finishers + 1, won_at or event.at
  assert(event.data.place == finishers, "a place was skipped or given twice")
  local is_record = not record_ms or event.data.time_ms < record_ms
  assert(event.data.record == is_record, "a record is not the best time so far")
  record_ms = is_record and event.data.time_ms or record_ms
end

function check(step)
  local command, settings, counted = step.command, step.settings, nil
  local reported = command.op == "event" and command.name
  if command.op == "start" then
    record_ms = (bardo.storage.get("race") or {}).record_ms
  end
  for _, event in ipairs(step.events) do
    if event.event == "died" then
      local count = passed[event.player] or 0
      wrecked_at[event.player] = settings.checkpoints[count % #settings.checkpoints + 1]
      assert(step.players[event.player].wait_ms == settings.respawn_ms, "a wreck's wait is wrong")
    elseif event.event == "spawned" and event.cause == "respawn" and wrecked_at[event.player] then
      for axis, coordinate in ipairs(wrecked_at[event.player]) do
        assert(event.position[axis] == coordinate, "a racer is not back at their last checkpoint")
      end
    elseif event.name == "race-start" then
      local is_due = won_at and event.at >= won_at + settings.finish_window_ms
      assert(is_due or reported == "reset", "a race was cut short")
      passed, finishers, won_at = {}, 0, nil
    elseif event.name == "finished" then
      note_finish(event)
      counted = event.name
    elseif event.name == "progress" then
      counted = event.name
    end
  end

  local due = reported == "checkpoint" and earned(step, counted) or nil
  assert(counted == due, ("a report earned %s, but got %s"):format(due, counted))
  assert(not won_at or step.at < won_at + settings.finish_window_ms, "the next race is late")
  if command.op == "leave" then
    passed[command.player] = nil
  elseif command.op == "leave-all" then
    passed = {}
  end
end
