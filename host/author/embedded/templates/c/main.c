#include <bardo.h>
#include <inttypes.h>

static int64_t respawn_ms;

static const char *kills_key(bardo_life life) {
  return bardo_format("kills:%" PRIu64, life.player);
}

static void start(const char *settings) {
  respawn_ms = (int64_t)bardo_json_number(bardo_json_field(settings, "respawn_ms"), 0);
}

static void player_death(const bardo_death *death) {
  bardo_spawn point = {.position = {0, 10, 0}};
  bardo_set_respawn(death->victim, respawn_ms, &point);
  if (death->killer && death->killer->player != death->victim.player) {
    const char *kills = NULL;
    bardo_storage_get(kills_key(*death->killer), &kills);
    kills = bardo_format("%d", (int)bardo_json_number(kills, 0) + 1);
    bardo_storage_set(kills_key(*death->killer), kills);
    bardo_emit("kills", kills, death->killer->player);
  }
}

static void player_leave(bardo_life player) { bardo_storage_remove(kills_key(player)); }

const bardo_handlers bardo_gamemode = {
    .start = start,
    .player_death = player_death,
    .player_leave = player_leave,
};
