-- The gamemode's rules, whatever language it is in. `bardo test`, `run`, `dev` and `fuzz` call
-- `check` after every step of a match, and a failed `assert` is a bug in the gamemode. This file
-- can read the gamemode's storage and timers, the players and the graves. It changes nothing, and
-- is not in the built gamemode.

---Each player's kills since they joined, by key. It lasts for the whole match.
local kills = {}

---@param step table Its `command`, `reply` and `events` are as in the protocol.
function check(step)
  local killer
  for _, event in ipairs(step.events) do
    if event.event == "died" and event.killer and event.killer ~= event.player then
      killer = event.killer
      kills[killer] = (kills[killer] or 0) + 1
    elseif event.event == "emitted" and event.name == "kills" then
      assert(killer and event.to == killer, "a count went to someone who had not just killed")
      assert(event.data == kills[killer], "a count is not the kills since the player joined")
    end
  end
  if step.command.op == "leave" then
    kills[step.command.player] = nil
  elseif step.command.op == "leave-all" then
    kills = {}
  end
end
