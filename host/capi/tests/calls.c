// Uses and misuses the C ABI as a C program would. `calls NAME...` runs those tests, in an empty
// folder, and `calls` runs all. $BARDO is the command.

#include <bardo.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#define CHECK(holds) check(holds, #holds, __LINE__)
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(bardo_last_error(), words))

enum { PATIENCE_MS = 600000, THREADS = 4, EACH = 250, MOST_BYTES = 1 << 20 };

static const char *const COIN =
    "{\"op\":\"give\",\"player\":\"a\",\"item\":\"coin\",\"quantity\":1}";
static _Thread_local const char *line;

static void check(int holds, const char *what, int at) {
  if (holds) return;
  fprintf(stderr, "calls.c:%d: %s\nerror: %s\nline: %.500s\n", at, what, bardo_last_error(),
          line ? line : "none");
  exit(EXIT_FAILURE);
}

static void write_file(const char *name, const char *text) {
  FILE *file = fopen(name, "w");
  CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static bardo_status try_open(const char *options, bardo_world *world) {
  return bardo_open(options, strlen(options), world);
}

static bardo_world open_world(const char *options) {
  bardo_world world;
  CHECK(try_open(options, &world) == BARDO_OK);
  return world;
}

static bardo_status submit(bardo_world world, const char *command) {
  return bardo_submit(world, command, strlen(command));
}

static const char *poll_until(bardo_world world, const char *words) {
  size_t length;
  do {
    CHECK(bardo_poll(world, PATIENCE_MS, &line, &length) == BARDO_OK && length == strlen(line));
  } while (!strstr(line, words));
  return line;
}

static const char *ask(bardo_world world, const char *command) {
  CHECK(submit(world, command) == BARDO_OK);
  return poll_until(world, "{\"reply\":");
}

static void misuse(void) {
  bardo_world world = 7;
  CHECK(bardo_abi_version() == BARDO_ABI_VERSION && *bardo_version());
  FAILS(bardo_open(NULL, 0, &world), BARDO_INVALID_ARGUMENT, "`options` is NULL");
  CHECK(world == 0);
  FAILS(try_open("{}", NULL), BARDO_INVALID_ARGUMENT, "`world` is NULL");
  FAILS(bardo_open("{}", SIZE_MAX, &world), BARDO_TOO_LARGE, "over 1048576");
  FAILS(bardo_open("{}", sizeof "{}", &world), BARDO_INVALID_ARGUMENT, "without the NUL");
  FAILS(try_open("{\"db\":\"\xe9\"}", &world), BARDO_INVALID_ARGUMENT, "not UTF-8");
  FAILS(try_open("{\"mod\":[]}", &world), BARDO_INVALID_ARGUMENT, "`mods`");
  FAILS(try_open("{\"config\":{\"sede\":1}}", &world), BARDO_OPEN_FAILED, "`seed`");
  FAILS(try_open("{\"mods\":[\"no\\u0000ne\"]}", &world), BARDO_OPEN_FAILED, "no");

  world = open_world("{}");
  FAILS(bardo_submit(world, NULL, 1), BARDO_INVALID_ARGUMENT, "`command` is NULL");
  FAILS(bardo_submit(world, "{}", MOST_BYTES + 1), BARDO_TOO_LARGE, "send less");
  FAILS(bardo_poll(world, 0, NULL, NULL), BARDO_INVALID_ARGUMENT, "`line` is NULL");
  CHECK(bardo_poll(world, 0, &line, NULL) == BARDO_EMPTY && !line);
  CHECK(!!strstr(ask(world, ""), "invalid-json"));
  CHECK(!!strstr(ask(world, "{\"op\":\"join\",\"player\":\"\xff\"}"), "invalid-json"));
  CHECK(
      !!strstr(ask(world, "{\"op\":\"join\",\"player\":\"\\u0000\",\"name\":\"\xc3\"}"), "alive"));

  // No courier runs here, so the player would be in transit for ever.
  const char *journey = "{\"op\":\"send-player\",\"player\":\"\\u0000\",\"to\":\"arena\"}";
  CHECK(!!strstr(ask(world, journey), "unknown-world"));

  CHECK(submit(world, "{\"op\":\"tick\",\"id\":\"last\"}") == BARDO_OK);
  CHECK(bardo_stop(world) == BARDO_OK && bardo_stop(world) == BARDO_OK);
  FAILS(submit(world, "{}"), BARDO_STOPPED, "was stopped");
  const char *last = poll_until(world, "\"last\"");
  CHECK(bardo_poll(world, PATIENCE_MS, &line, NULL) == BARDO_ENDED);
  CHECK(bardo_close(world) == BARDO_OK && strstr(last, "\"ok\":true"));
  FAILS(bardo_close(world), BARDO_UNKNOWN_WORLD, "is not open");
  FAILS(submit(world, "{}"), BARDO_UNKNOWN_WORLD, "is not open");
  FAILS(bardo_poll(0, 0, &line, NULL), BARDO_UNKNOWN_WORLD, "is not open");
}

static void *give_coins(void *world) {
  for (int i = 0; i < EACH; i++) CHECK(submit(*(bardo_world *)world, COIN) == BARDO_OK);
  return NULL;
}

static void *poll_to_the_end(void *world) {
  bardo_status status;
  while ((status = bardo_poll(*(bardo_world *)world, PATIENCE_MS, &line, NULL)) == BARDO_OK) {
    CHECK(line[0] == '{');
  }
  CHECK(status == BARDO_ENDED || status == BARDO_UNKNOWN_WORLD);
  return NULL;
}

// The close comes while another thread polls, and while commands still wait.
static void threads(void) {
  const char *options = "{\"db\":\"threads.db\"}";
  bardo_world world = open_world(options), second;
  FAILS(try_open(options, &second), BARDO_OPEN_FAILED, "in use");
  ask(world, "{\"op\":\"join\",\"player\":\"a\"}");
  pthread_t poller, givers[THREADS];
  CHECK(pthread_create(&poller, NULL, poll_to_the_end, &world) == 0);
  for (int i = 0; i < THREADS; i++) CHECK(!pthread_create(&givers[i], NULL, give_coins, &world));
  for (int i = 0; i < THREADS; i++) pthread_join(givers[i], NULL);
  CHECK(bardo_close(world) == BARDO_OK && pthread_join(poller, NULL) == 0);

  second = open_world(options);
  CHECK(second != world && strstr(ask(second, "{\"op\":\"ledger\"}"), "\"given\":1000,"));
  CHECK(bardo_close(second) == BARDO_OK);
}

// Each reply echoes an id of 60 kB, so both queues fill.
static int fill(bardo_world world) {
  static char command[61000];
  for (int sent = 0; sent < 1000; sent++) {
    snprintf(command, sizeof command, "{\"op\":\"tick\",\"id\":\"%060000d\"}", sent);
    if (submit(world, command) == BARDO_BUSY) return sent;
  }
  return 0;
}

static void no_polling(void) {
  bardo_world world = open_world("{}");
  int sent = fill(world);
  CHECK(sent > 0 && strstr(bardo_last_error(), "poll, then"));
  for (int i = 0; i < sent; i++) {
    CHECK(strtol(poll_until(world, "reply") + strlen("{\"reply\":\""), NULL, 10) == i);
  }
  CHECK(fill(world) > 0 && bardo_close(world) == BARDO_OK);
}

// SIGXFSZ has its default action here, which ends the process.
static void full_disk(void) {
  bardo_world world = open_world("{\"db\":\"full.db\"}");
  struct rlimit usual;
  CHECK(getrlimit(RLIMIT_FSIZE, &usual) == 0);
  CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, usual.rlim_max}) == 0);
  int is_refused = !!strstr(ask(world, "{\"op\":\"join\",\"player\":\"a\"}"), "storage-failed");
  bardo_status closed = bardo_close(world);
  CHECK(setrlimit(RLIMIT_FSIZE, &usual) == 0 && is_refused);
  FAILS(closed, BARDO_STORAGE_FAILED, "took no writes");
}

static void mods(void) {
  bardo_world world;
  write_file("mode.lua", "function player_death() while true do end end");
  // So has SIGPIPE, and this compiler reads nothing.
  const char *deaf = "{\"mods\":[\"mode.lua\"],\"compiler\":\"false\",\"cache_dir\":\"empty\"}";
  FAILS(try_open(deaf, &world), BARDO_OPEN_FAILED, "compiler");

  char options[8192];
  write_file("world.toml", "[[mods]]\nname = 'm'\npath = 'mode.lua'");
  snprintf(
      options, sizeof options,
      "{\"config\":\"world.toml\",\"clock\":\"manual\",\"compiler\":\"%s\",\"cache_dir\":\"own\"}",
      getenv("BARDO"));
  world = open_world(options);
  ask(world, "{\"op\":\"join\",\"player\":\"a\"}");
  CHECK(submit(world, "{\"op\":\"death\",\"player\":\"a\"}") == BARDO_OK);
  poll_until(world, "mod-fault");
  poll_until(world, "\"committed\":true");

  write_file("mode.lua", "function start() print('mended') end");
  CHECK(submit(world, "{\"op\":\"reload\",\"mod\":\"m\"}") == BARDO_OK);
  poll_until(world, "mended");
  poll_until(world, "\"ok\":true");
  CHECK(!!strstr(ask(world, "{\"op\":\"respawn\",\"player\":\"a\",\"at\":3000}"),
                 "\"granted\":true"));
  CHECK(bardo_close(world) == BARDO_OK);

  snprintf(options, sizeof options,
           "{\"config\":{\"mods\":[{\"name\":\"m\",\"path\":\"mode.lua\",\"sha256\":\"%064d\"}]}}",
           0);
  FAILS(try_open(options, &world), BARDO_OPEN_FAILED, "0000000");
}

// Overwrites up to three bytes, and may cut the end off. Returns the length.
static size_t damage(char *text, const char *good, unsigned long long *dice) {
  static const char SOME[] = "0123456789-e.\"\\{}[],:\n\xff";
  size_t length = strlen(good);
  memcpy(text, good, length + 1);
  for (int i = 0; i < 3; i++) {
    *dice = (*dice * 6364136223846793005ULL) + 1442695040888963407ULL;
    size_t roll = (size_t)(*dice >> 33);
    if (roll % 64 == 0) return roll / 64 % length;
    if (roll % 3 == 0) text[roll / 64 % length] = SOME[roll / 65536 % sizeof SOME];
  }
  return length;
}

// As the host's other fuzzing, this goes on for $BARDO_FUZZ_SECONDS. The options name no file.
static void damaged(void) {
  const char *options =
      "{\"clock\":\"manual\",\"config\":{\"seed\":12,\"limits\":{\"events\":100}}}";
  const char *const commands[] = {"{\"op\":\"join\",\"player\":\"a\",\"id\":[1.5]}", COIN,
                                  "{\"op\":\"death\",\"player\":\"a\",\"at\":3000}"};
  const char *seconds = getenv("BARDO_FUZZ_SECONDS");
  time_t end = time(NULL) + (seconds ? strtol(seconds, NULL, 10) : 0);
  unsigned long long dice = 1;
  char text[256];
  int opened = 0;
  for (int round = 0; round < 200 || time(NULL) < end; round++) {
    bardo_world world;
    bardo_status status = bardo_open(text, damage(text, options, &dice), &world);
    if (status == BARDO_INVALID_ARGUMENT || status == BARDO_OPEN_FAILED) continue;
    CHECK(status == BARDO_OK);
    for (int i = 0; i < 30; i++) {
      CHECK(bardo_submit(world, text, damage(text, commands[i % 3], &dice)) == BARDO_OK);
      CHECK(!strstr(poll_until(world, "{\"reply\":"), "\"internal\""));
    }
    CHECK(bardo_close(world) == BARDO_OK);
    opened++;
  }
  CHECK(opened > 0);
}

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*run)(void);
  } tests[] = {{"misuse", misuse},       {"threads", threads}, {"no_polling", no_polling},
               {"full_disk", full_disk}, {"mods", mods},       {"damaged", damaged}};
  int ran = 0;
  for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
    int is_named = argc == 1;
    for (int arg = 1; arg < argc; arg++) is_named |= strcmp(argv[arg], tests[i].name) == 0;
    if (!is_named) continue;
    tests[i].run();
    printf("%s: ok\n", tests[i].name);
    ran++;
  }
  CHECK(ran >= argc - 1);
  return EXIT_SUCCESS;
}
