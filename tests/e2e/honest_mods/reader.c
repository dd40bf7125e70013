// Reads each kind of input through the SDK, and prints how many entries it has.
#include <bardo.h>
#include <stdio.h>
#include <string.h>

static size_t count(const char *list) {
  size_t length = 0;
  for (const char *item; (item = bardo_json_item(list, length)); length++) {
    (void)bardo_json_number(item, 0);
  }
  return length;
}

static void game_event(const char *name, const bardo_life *player, const char *data) {
  size_t entries = 0;
  if (strcmp(name, "data") == 0) {
    entries = count(data);
  } else if (strcmp(name, "recall") == 0) {
    bardo_storage_get("kept", &data);
    entries = count(data);
  } else if (strcmp(name, "carried") == 0) {
    const bardo_carried_stack *carried = NULL;
    size_t stacks = 0;
    bardo_carried(player->player, &carried, &stacks);
    for (size_t i = 0; i < stacks; i++) entries += count(carried[i].stack.data);
  } else {
    const bardo_life *lives = NULL;
    bardo_players_all(&lives, &entries);
  }
  printf("%zu\n", entries);
}

static void timer(const char *name, const char *data) {
  (void)name;
  printf("%zu\n", count(data));
}

static void grave_looted(const bardo_grave *grave, bardo_life looter, const bardo_stack *taken,
                         size_t stacks) {
  (void)grave;
  (void)looter;
  size_t entries = 0;
  for (size_t i = 0; i < stacks; i++) entries += count(taken[i].data);
  printf("%zu\n", entries);
}

const bardo_handlers bardo_gamemode = {
    .timer = timer, .game_event = game_event, .grave_looted = grave_looted};
