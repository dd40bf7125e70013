// Kill streaks: kills of enemies within one life. Each streak is a storage key, so a fault or a
// restart loses nothing.
#include <bardo.h>
#include <bardo_vocabulary.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The setting, as JSON.
static char *milestones;

static void start(const char *settings) {
  const char *list = bardo_json_field(settings, "milestones");
  milestones = strdup(list ? list : "[]");
}

static int kills_for(const char *milestone) {
  return (int)bardo_json_number(bardo_json_field(milestone, "kills"), 0);
}

static const char *streak_key(bardo_life life) {
  return bardo_format("streak:%" PRIu64, life.player);
}

static int stored_count(const char *key) {
  const char *count = NULL;
  bardo_storage_get(key, &count);
  return (int)bardo_json_number(count, 0);
}

static void announce_milestone(const bardo_player *killer, int kills) {
  const char *milestone = NULL;
  for (size_t i = 0; (milestone = bardo_json_item(milestones, i)); i++) {
    if (kills_for(milestone) != kills) continue;
    const char *reward = bardo_json_text(bardo_json_field(milestone, "reward"), NULL);
    const char *data = bardo_format("{\"player\":%s,\"name\":%s,\"kills\":%d,\"reward\":%s}",
                                    bardo_json_quote(killer->key), bardo_json_quote(killer->name),
                                    kills, bardo_json_quote(reward));
    bardo_emit("streak", data, BARDO_TO_ALL);
    bardo_show_announce(bardo_format("%s has %d kills in a row", killer->name, kills),
                        BARDO_TO_ALL);
  }
}

static void extend_streak(const bardo_player *killer) {
  int kills = stored_count(streak_key(killer->life)) + 1;
  bardo_storage_set(streak_key(killer->life), bardo_format("%d", kills));
  announce_milestone(killer, kills);
}

// Only a streak that reached a milestone is news.
static void announce_end(const bardo_player *victim, bardo_life ended) {
  int kills = stored_count(streak_key(ended));
  const char *first = bardo_json_item(milestones, 0);
  if (!first || kills < kills_for(first)) return;
  bool record = kills > stored_count("record");
  if (record) bardo_storage_set("record", bardo_format("%d", kills));
  const char *cause = NULL;
  bardo_killed_by(ended, &cause);
  const char *data = bardo_format("{\"name\":%s,\"kills\":%d,\"by\":%s,\"record\":%s}",
                                  bardo_json_quote(victim->name), kills, bardo_json_quote(cause),
                                  record ? "true" : "false");
  bardo_emit("streak-ended", data, BARDO_TO_ALL);
  bardo_show_chat(bardo_format("%s's streak ended at %d kills%s", victim->name, kills,
                               record ? ", a record" : ""),
                  BARDO_TO_ALL);
}

static bool are_enemies(const bardo_player *a, const bardo_player *b) {
  return a->life.player != b->life.player &&
         (!a->team || !b->team || strcmp(a->team, b->team) != 0);
}

static void forget_streak(bardo_life player) { bardo_storage_remove(streak_key(player)); }

static void player_death(const bardo_death *death) {
  bardo_player victim;
  bardo_player killer;
  if (bardo_players_get(death->victim.player, &victim) != BARDO_OK) return;
  announce_end(&victim, death->victim);
  forget_streak(death->victim);
  if (!death->killer || bardo_players_get(death->killer->player, &killer) != BARDO_OK) return;
  // A grenade that outlives its thrower starts no streak.
  if (killer.state != BARDO_DEAD && are_enemies(&killer, &victim)) extend_streak(&killer);
}

// A new round can start a life with no death before it.
static void player_spawn(bardo_life player, const bardo_spawn *point, bardo_spawn_cause cause) {
  (void)point;
  if (cause == BARDO_CAUSE_FORCED) forget_streak(player);
}

const bardo_handlers bardo_gamemode = {
    .start = start,
    .player_death = player_death,
    .player_leave = forget_streak,
    .player_spawn = player_spawn,
};
