-- The rules of the hospital: how long the fallen lie, who may revive them, and where they wake.

---For each fallen player: their `death`, when they may `wake_at`, and any `revival` under way.
local fallen = {}
---What was last seen of each player who is online.
local known = {}

local function distance(a, b)
  return math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2)
end

local function can_treat(medic, death, settings)
  return medic
    and medic.team == settings.medic_team
    and medic.state ~= "dead"
    and medic.interior == death.interior
    and distance(medic.position, death.position) <= settings.revive_range + 1e-6
end

local function check_waking(spawn, patient, settings)
  assert(spawn.at >= patient.wake_at, "a patient woke in hospital too early")
  assert(spawn.data and spawn.data.fee == settings.fee, "a patient got no bill")
  local way = distance(spawn.position, patient.death.position)
  for _, hospital in ipairs(settings.hospitals) do
    assert(way <= distance(hospital.position, patient.death.position) + 1e-6, "one was nearer")
  end
end

local function check_revival(spawn, patient, settings)
  local revival = assert(patient.revival, "a patient got up with no medic")
  assert(spawn.at == revival.at + settings.revive_ms, "a revival took the wrong time")
  local medic = known[revival.medic]
  assert(medic and medic.life == revival.life, "the medic was gone before the end")
  assert(can_treat(medic, patient.death, settings), "the medic did not stay beside the patient")
  assert(distance(spawn.position, patient.death.position) == 0, "a patient got up elsewhere")
end

local function follow(event, step)
  local settings, patient = step.settings, fallen[event.player or event.to]
  if event.event == "died" then
    fallen[event.player] = { death = event, wake_at = event.at + settings.bleed_out_ms }
    assert(#step.players[event.player].held_by > 0, "a fallen player does not wait for a medic")
  elseif event.event == "spawned" and patient then
    if event.cause == "respawn" then
      check_waking(event, patient, settings)
    elseif event.data and event.data.health then
      check_revival(event, patient, settings)
    end
    fallen[event.player] = nil
  elseif event.name == "reviving" and patient then
    local medic = step.players[step.command.player]
    assert(can_treat(medic, patient.death, settings), "someone who may not began a revival")
    patient.revival = { medic = medic.player, life = medic.life, at = event.at }
  end
end

function check(step)
  local command = step.command
  local reported = command.op == "event" and command.name
  local typed = reported == "command" and type(command.data) == "table" and command.data.name
  local patient = (reported == "give-up" or typed == "giveup") and fallen[command.player]
  if patient and step.at >= patient.death.at + step.settings.give_up_ms then
    patient.wake_at = math.min(patient.wake_at, step.at)
  end
  for _, event in ipairs(step.events) do
    follow(event, step)
  end

  if command.op == "leave" then
    known[command.player] = nil
  elseif command.op == "leave-all" then
    known = {}
  end
  for key, player in pairs(step.players) do
    known[key] = player.online and player or nil
    if fallen[key] and player.state == "dead" and step.at >= fallen[key].wake_at then
      assert(#player.held_by == 0, "a patient still lies there, past their time")
    end
  end
end
