// Prints what a world says of one death under the gamemode `m.lua`.

#include <bardo.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  const char *options = "{\"mods\": [\"m.lua\"], \"db\": \"c.db\"}";
  const char *commands[] = {"{\"op\": \"join\", \"player\": \"ada\"}",
                            "{\"op\": \"death\", \"player\": \"ada\"}"};
  bardo_world world = 0;
  if (bardo_open(options, strlen(options), &world) != BARDO_OK) {
    puts(bardo_last_error());
    return 1;
  }
  for (int i = 0; i < 2; i++) bardo_submit(world, commands[i], strlen(commands[i]));
  bardo_stop(world);
  const char *line = NULL;
  size_t length = 0;
  bardo_status status = BARDO_EMPTY;
  while (status == BARDO_OK || status == BARDO_EMPTY) {
    status = bardo_poll(world, 1000, &line, &length);
    if (status == BARDO_OK) printf("%.*s\n", (int)length, line);
  }
  return bardo_close(world);
}
