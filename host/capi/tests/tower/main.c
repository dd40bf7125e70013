// A tiny gamemode, since compiling the Lua engine under Valgrind would take minutes.
#include <bardo.h>

static void player_death(const bardo_death *death) {
  bardo_set_respawn(death->victim, 200, &(bardo_spawn){.position = {1, 2, 3}});
}

const bardo_handlers bardo_gamemode = {.player_death = player_death};
