-- The rules of team deathmatch. This keeps a score of its own, and holds the gamemode to it.

local number, scores = 1, {}
---When the round was won, until the next begins.
local won_at
---When each dead player's wave comes.
local wave_at = {}

local function is_listed(team, teams)
  for _, name in ipairs(teams) do
    if name == team then
      return true
    end
  end
  return false
end

local function note_death(death, step)
  local settings = step.settings
  local team = death.killer and step.players[death.killer].team
  if is_listed(team, settings.teams) and team ~= step.players[death.player].team and not won_at then
    scores[team] = (scores[team] or 0) + 1
    won_at = scores[team] == settings.score_limit and death.at or nil
  end
  local waves = math.ceil((death.at + settings.min_wait_ms) / settings.wave_ms)
  wave_at[death.player] = waves * settings.wave_ms
end

function check(step)
  local settings = step.settings
  local round = bardo.storage.get("round") or { number = 1, scores = {} }
  if step.command.op == "start" then
    number, scores = round.number, round.scores
  end
  for _, event in ipairs(step.events) do
    if event.event == "died" then
      note_death(event, step)
    elseif event.event == "spawned" and event.cause == "respawn" then
      assert(event.at >= (wave_at[event.player] or 0), "a player came back before their wave")
    elseif event.name == "round-start" then
      local is_reset = step.command.op == "event" and step.command.name == "reset"
      local is_due = won_at and event.at >= won_at + settings.intermission_ms
      assert(is_reset or is_due, "a round began in the middle of another")
      number, scores, won_at = number + 1, {}, nil
    end
  end

  assert(round.number == number, "a round was skipped or played twice")
  for _, team in ipairs(settings.teams) do
    assert((round.scores[team] or 0) == (scores[team] or 0), "a score is not the team's kills")
  end
  assert((round.winner ~= nil) == (won_at ~= nil), "the round did not end at the score limit")
  assert(not won_at or step.at < won_at + settings.intermission_ms, "the next round is late")
  for key, player in pairs(step.players) do
    if player.state == "dead" and step.at >= (wave_at[key] or math.huge) then
      assert(player.blocked ~= "hold", "a player has missed their wave")
    end
  end
end
