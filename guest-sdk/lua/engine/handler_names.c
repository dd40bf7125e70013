// A handler with a mistyped name would never run, so the script is refused at load instead.
#include <ctype.h>
#include <string.h>

#include "engine.h"

enum { LONGEST_NAME = 32 };

// Lower case with no underscores and no `on`, so that `onPlayerDeath` reads as `player_death`.
static int simplify(const char *name, char simple[LONGEST_NAME]) {
  int length = 0;
  if (tolower((uint8_t)name[0]) == 'o' && name[1] == 'n') name += 2;
  for (; *name && length < LONGEST_NAME; name++) {
    if (*name != '_') simple[length++] = (char)tolower((uint8_t)*name);
  }
  return length;
}

// Whether `edits` insertions, deletions, changes or swaps of neighbours turn one into the other.
static bool within_edits(const char *a, int a_length, const char *b, int b_length, int edits) {
  for (; a_length > 0 && b_length > 0 && *a == *b; a_length--, b_length--) a++, b++;
  if (a_length == 0 || b_length == 0) return a_length + b_length <= edits;
  if (edits-- == 0) return false;
  bool swapped = a_length > 1 && b_length > 1 && a[0] == b[1] && a[1] == b[0];
  return within_edits(a + 1, a_length - 1, b, b_length, edits) ||
         within_edits(a, a_length, b + 1, b_length - 1, edits) ||
         within_edits(a + 1, a_length - 1, b + 1, b_length - 1, edits) ||
         (swapped && within_edits(a + 2, a_length - 2, b + 2, b_length - 2, edits));
}

static bool resembles(const char *name, const char *handler) {
  char a[LONGEST_NAME];
  char b[LONGEST_NAME];
  int a_length = simplify(name, a);
  int b_length = simplify(handler, b);
  return within_edits(a, a_length, b, b_length, b_length > 5 ? 2 : 1);
}

static int global_type(lua_State *L, int globals, const char *name) {
  lua_pushstring(L, name);
  int type = lua_rawget(L, globals);
  lua_pop(L, 1);
  return type;
}

// The handlers are in the order of their levels.
static bool is_in_level(int handler) {
  return handler < HANDLER_COUNT && handler_levels[handler].level <= api_level;
}

static bool is_handler(const char *name) {
  int handler = 0;
  while (is_in_level(handler) && strcmp(name, handlers.names[handler]) != 0) handler++;
  return is_in_level(handler);
}

// The global function `name` is on top of the stack.
static void check_function(lua_State *L, int globals, const char *name) {
  if (is_handler(name)) return;
  for (int i = 0; is_in_level(i); i++) {
    const char *handler = handlers.names[i];
    if (global_type(L, globals, handler) != LUA_TNIL || !resembles(name, handler)) continue;
    lua_Debug function;
    lua_getinfo(L, ">S", &function);
    fail(lua_pushfstring(L, "%s:%d: '%s' is no handler; rename it to '%s', or make it local",
                         function.short_src, function.linedefined, name, handler),
         "");
  }
}

void check_handler_names(lua_State *L) {
  lua_pushglobaltable(L);
  int globals = lua_gettop(L);
  for (lua_pushnil(L); lua_next(L, globals); lua_pop(L, 1)) {
    if (lua_type(L, -2) == LUA_TSTRING && lua_isfunction(L, -1) && !lua_iscfunction(L, -1)) {
      check_function(L, globals, lua_tostring(L, -2));
    }
  }
  bool has_handler = false;
  for (int i = 0; is_in_level(i); i++) {
    has_handler |= global_type(L, globals, handlers.names[i]) == LUA_TFUNCTION;
  }
  lua_pop(L, 1);
  if (has_handler) return;
  static const char warning[] = "the script has no handler; define `player_death`, without `local`";
  log_text(BARDO_GAMEMODE_ENV_LEVEL_WARN, warning, sizeof warning - 1);
}
