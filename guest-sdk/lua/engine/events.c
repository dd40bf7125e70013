// Loading the script, and calling its handlers: the global functions that are named as the exports.
#include <string.h>

#include "engine.h"

// Slots at the bottom of the main stack.
enum { ON_ERROR = 1, GLOBALS };

lua_State *script;

// The message handler: it runs where the error was raised, so the stack is still there.
static int report_error(lua_State *L) {
  const char *message = with_advice(L, with_level_hint(L, luaL_tolstring(L, 1, NULL)));
  luaL_traceback(L, L, NULL, 1);
  const char *backtrace = luaL_gsub(L, lua_tostring(L, -1), "\t", "");
  fail(message, backtrace + strlen("stack traceback:\n"));
}

// For errors that get no message handler, such as running out of memory.
static int report_bare_error(lua_State *L) {
  fail(lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "error in the Lua engine", "");
}

static void report_warning(void *unused, const char *piece, int continues) {
  (void)unused;
  if (piece[0] == '@' && !continues) return;
  output_write(piece, strlen(piece));
  if (!continues) output_flush();
}

void call_handler(int arguments, int results) {
  restart_sampling();
  if (lua_pcall(script, arguments, results, ON_ERROR) != LUA_OK) report_bare_error(script);
  output_flush();
}

// Pushes the handler if the script has it. A raw read, for scripts that forbid unknown globals.
bool push_handler(int handler) { return push_function_field(script, GLOBALS, &handlers, handler); }

static void load_script(void) {
  script = lua_newstate(allocate, NULL);
  if (!script) fail("not enough memory", "");
  lua_atpanic(script, report_bare_error);
  lua_setwarnf(script, report_warning, NULL);
  lua_pushcfunction(script, report_error);
  lua_pushglobaltable(script);
  api_level = bardo_gamemode_sdk_api_level();
  open_libraries(script);
  start_collector(script);
  push_entry_script(script);
  call_handler(0, 0);
  check_handler_names(script);
}

// A script of 1.0 may gain a handler at any time, so only later ones are given up.
static void declare_lacks(void) {
  for (int handler = 0; handler < HANDLER_COUNT; handler++) {
    const Level *it = &handler_levels[handler];
    if (it->level == 0 || it->level > api_level) continue;
    if (push_handler(handler)) {
      lua_pop(script, 1);
    } else {
      Text name;
      interpreter_string_set(&name, it->wit_name);
      bardo_gamemode_sdk_lacks(&name);
    }
  }
}

void exports_bardo_gamemode_start_events_start(Text *settings) {
  if (!script) load_script();
  if (push_handler(ON_START)) {
    push_json_value(script, settings);
    call_handler(1, 0);
  }
  declare_lacks();
  interpreter_string_free(settings);
}

static void push_death_details(const bardo_gamemode_types_death_t *death) {
  static Shape shape = SHAPE("a death", "position", "interior", "at_ms");
  push_vec3(script, &death->position);
  lua_pushinteger(script, death->interior);
  lua_pushinteger(script, (lua_Integer)death->at_ms);
  pack_fields(script, &shape);
}

void exports_bardo_gamemode_death_events_player_death(bardo_gamemode_types_death_t *death) {
  if (push_handler(ON_PLAYER_DEATH)) {
    bool wants_details = visible_arguments(script) >= 5;
    push_life(script, &death->victim);
    push_life(script, OPTIONAL(death->killer));
    push_text(script, &death->weapon);
    push_text(script, &death->body_part);
    if (wants_details) push_death_details(death);
    call_handler(wants_details ? 5 : 4, 0);
  }
  bardo_gamemode_types_death_free(death);
}

// Runs `reader` on the answer on top of the stack as a protected call, since a bad one is an error.
void read_answer(int handler, lua_CFunction reader, void *answer) {
  lua_pushcfunction(script, reader);
  lua_insert(script, -2);
  lua_pushlightuserdata(script, answer);
  if (lua_pcall(script, 2, 0, 0) == LUA_OK) return;
  const char *message = lua_tostring(script, -1);
  // The handler has returned, so its first line stands for the `return`.
  lua_Debug function = {0};
  if (push_handler(handler)) lua_getinfo(script, ">S", &function);
  fail(lua_pushfstring(script, "%s:%d: %s gave a bad answer: %s", function.short_src,
                       function.linedefined, handlers.names[handler], message),
       "");
}
