// A game's loop around a Bardo world. One player kills another, who comes back.
//
//   cc game_loop.c -o game_loop $(pkg-config --cflags --libs bardo libcjson)
//   ./game_loop '{"mods": ["my-mode"], "db": "world.db"}'

#include <bardo.h>
#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

typedef struct {
  bardo_world world;
  // Ada's present life, while she is alive. Otherwise 0.
  double life;
  bool has_respawned;
} Game;

static bardo_status check(bardo_status status) {
  if (status < 0) {
    fprintf(stderr, "error: %s\n", bardo_last_error());
    exit(EXIT_FAILURE);
  }
  return status;
}

static cJSON *command(const char *op, const char *player) {
  cJSON *fields = cJSON_CreateObject();
  cJSON_AddStringToObject(fields, "op", op);
  if (player) cJSON_AddStringToObject(fields, "player", player);
  return fields;
}

// This game sends too little to fill the queue. One that can would keep the command at BARDO_BUSY.
static void submit(const Game *game, cJSON *fields) {
  char *text = cJSON_PrintUnformatted(fields);
  bardo_status status = bardo_submit(game->world, text, text ? strlen(text) : 0);
  if (status != BARDO_STOPPED) check(status);
  cJSON_free(text);
  cJSON_Delete(fields);
}

static const char *text_of(const cJSON *line, const char *name) {
  const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(line, name));
  return text ? text : "";
}

static bool has(const cJSON *line, const char *name, const char *text) {
  return strcmp(text_of(line, name), text) == 0;
}

static void obey(Game *game, const cJSON *line) {
  const char *player = text_of(line, "player");
  if (cJSON_HasObjectItem(line, "error")) {
    fprintf(stderr, "%s: %s\n", text_of(line, "error"), text_of(line, "message"));
  } else if (has(line, "event", "died")) {
    printf("%s killed %s\n", text_of(line, "killed_by"), player);
    submit(game, command("respawn", player));
  } else if (has(line, "event", "respawn-ready")) {
    submit(game, command("respawn", player));
  } else if (has(line, "event", "spawned")) {
    char *position = cJSON_PrintUnformatted(cJSON_GetObjectItem(line, "position"));
    printf("%s stands at %s\n", player, position);
    cJSON_free(position);
    submit(game, command("confirm", player));
    if (has(line, "player", "ada")) {
      game->life = cJSON_GetNumberValue(cJSON_GetObjectItem(line, "life"));
      game->has_respawned = !has(line, "cause", "join");
    }
  }
}

// Handles every line that comes within `wait_ms` of the last.
static bardo_status hear(Game *game, uint32_t wait_ms) {
  const char *text;
  bardo_status status;
  while ((status = check(bardo_poll(game->world, wait_ms, &text, NULL))) == BARDO_OK) {
    cJSON *line = cJSON_Parse(text);
    obey(game, line);
    cJSON_Delete(line);
  }
  return status;
}

int main(int argc, char **argv) {
  if (bardo_abi_version() != BARDO_ABI_VERSION) {
    fprintf(stderr, "error: Bardo %s has another ABI; build this again\n", bardo_version());
    return EXIT_FAILURE;
  }
  const char *options = argc > 1 ? argv[1] : "{}";
  Game game = {0};
  check(bardo_open(options, strlen(options), &game.world));
  // A stored world still has the players of the last run online.
  submit(&game, command("leave-all", NULL));
  submit(&game, command("join", "bob"));
  submit(&game, command("join", "ada"));

  while (!game.has_respawned) {
    // The game's own frame. It tells Bardo what happened, and never waits for it.
    if (game.life > 0) {
      cJSON *death = command("death", "ada");
      cJSON_AddNumberToObject(death, "life", game.life);
      cJSON_AddStringToObject(death, "killer", "bob");
      submit(&game, death);
      game.life = 0;
    }
    hear(&game, 0);
    thrd_sleep(&(struct timespec){.tv_nsec = 16000000}, NULL);
  }

  check(bardo_stop(game.world));
  while (hear(&game, 1000) != BARDO_ENDED) continue;
  check(bardo_close(game.world));
  return EXIT_SUCCESS;
}
