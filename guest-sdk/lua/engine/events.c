// The exports. Each looks up the script's global function of the same name and calls it.
#include <string.h>

#include "engine.h"

typedef exports_bardo_gamemode_grave_events_grave_t Grave;

// Slots at the bottom of the main stack.
enum { ON_ERROR = 1, GLOBALS };

enum { BALLAST_BYTES = 40000 };

enum {
  START,
  PLAYER_DEATH,
  PLAYER_JOIN,
  PLAYER_LEAVE,
  PLAYER_SPAWN,
  TIMER,
  GAME_EVENT,
  GRAVE_LOOTED,
  GRAVE_EXPIRED
};
static Shape handlers =
    SHAPE("a script", "start", "player_death", "player_join", "player_leave", "player_spawn",
          "timer", "game_event", "grave_looted", "grave_expired");

lua_State *script;

// The message handler: it runs where the error was raised, so the stack is still there.
static int report_error(lua_State *L) {
  const char *message = luaL_tolstring(L, 1, NULL);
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

static void call_handler(int arguments, int results) {
  restart_sampling();
  if (lua_pcall(script, arguments, results, ON_ERROR) != LUA_OK) report_bare_error(script);
  output_flush();
}

// Pushes the handler if the script has it. A raw read, for scripts that forbid unknown globals.
static bool push_handler(int handler) {
  return push_function_field(script, GLOBALS, &handlers, handler);
}

static void load_script(void) {
  script = lua_newstate(allocate, NULL);
  if (!script) fail("not enough memory", "");
  lua_atpanic(script, report_bare_error);
  lua_setwarnf(script, report_warning, NULL);
  lua_pushcfunction(script, report_error);
  lua_pushglobaltable(script);
  // The collector runs whenever the heap has doubled, and marks the libraries each time. An unused
  // block makes that rarer for a small script, and costs a large one nothing.
  lua_newuserdatauv(script, BALLAST_BYTES, 0);
  open_libraries(script);
  push_entry_script(script);
  call_handler(0, 0);
  check_handler_names(script, &handlers);
}

void exports_bardo_gamemode_start_events_start(Text *settings) {
  if (!script) load_script();
  if (push_handler(START)) {
    push_json_value(script, settings);
    call_handler(1, 0);
  }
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
  if (push_handler(PLAYER_DEATH)) {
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

// Runs as a protected call, since a bad answer is an error.
static int read_join_choice(lua_State *L) {
  exports_bardo_gamemode_player_events_join_choice_t *choice = lua_touserdata(L, 2);
  const char *word = lua_type(L, 1) == LUA_TSTRING ? lua_tostring(L, 1) : "";
  if (lua_istable(L, 1)) {
    choice->tag = EXPORTS_BARDO_GAMEMODE_PLAYER_EVENTS_JOIN_CHOICE_AT;
    choice->val.at = to_spawn(L, 1);
    // The bindings free the answer's text.
    Text *data = OPTIONAL(choice->val.at.data);
    if (data) interpreter_string_dup_n(data, (const char *)data->ptr, data->len);
  } else if (strcmp(word, "hold") == 0) {
    choice->tag = EXPORTS_BARDO_GAMEMODE_PLAYER_EVENTS_JOIN_CHOICE_HOLD;
  } else if (!lua_isnil(L, 1) && strcmp(word, "usual") != 0) {
    luaL_error(L, "return nothing, \"hold\" or a point");
  }
  return 0;
}

// The handler has returned, so its first line stands for the `return`.
static void report_bad_join_choice(void) {
  const char *message = lua_tostring(script, -1);
  lua_Debug handler = {0};
  if (push_handler(PLAYER_JOIN)) lua_getinfo(script, ">S", &handler);
  fail(lua_pushfstring(script, "%s:%d: player_join gave a bad answer: %s", handler.short_src,
                       handler.linedefined, message),
       "");
}

void exports_bardo_gamemode_player_events_player_join(
    Life *player, bool returning, exports_bardo_gamemode_player_events_join_choice_t *ret) {
  ret->tag = EXPORTS_BARDO_GAMEMODE_PLAYER_EVENTS_JOIN_CHOICE_USUAL;
  if (!push_handler(PLAYER_JOIN)) return;
  push_life(script, player);
  lua_pushboolean(script, returning);
  call_handler(2, 1);
  lua_pushcfunction(script, read_join_choice);
  lua_insert(script, -2);
  lua_pushlightuserdata(script, ret);
  if (lua_pcall(script, 2, 0, 0) != LUA_OK) report_bad_join_choice();
}

void exports_bardo_gamemode_player_events_player_leave(Life *player) {
  if (!push_handler(PLAYER_LEAVE)) return;
  push_life(script, player);
  call_handler(1, 0);
}

void exports_bardo_gamemode_player_events_player_spawn(
    Life *player, Spawn *point, exports_bardo_gamemode_player_events_spawn_cause_t cause) {
  static const char *const causes[] = {"join", "respawn", "forced"};
  if (push_handler(PLAYER_SPAWN)) {
    push_life(script, player);
    push_spawn(script, point);
    lua_pushstring(script, causes[cause]);
    call_handler(3, 0);
  }
  bardo_gamemode_types_spawn_free(point);
}

void exports_bardo_gamemode_timer_events_timer(Text *name, Text *maybe_data) {
  if (push_handler(TIMER)) {
    push_text(script, name);
    push_data(script, maybe_data);
    call_handler(2, 0);
  }
  interpreter_string_free(name);
  if (maybe_data) interpreter_string_free(maybe_data);
}

void exports_bardo_gamemode_game_events_game_event(Text *name, Life *maybe_player,
                                                   Text *maybe_data) {
  if (push_handler(GAME_EVENT)) {
    bool wants_data = visible_arguments(script) >= 3;
    push_text(script, name);
    push_life(script, maybe_player);
    push_data(script, wants_data ? maybe_data : NULL);
    call_handler(3, 0);
  }
  interpreter_string_free(name);
  if (maybe_data) interpreter_string_free(maybe_data);
}

static void push_grave(const Grave *grave) {
  lua_createtable(script, 0, 5);
  set_text(script, "id", &grave->id);
  lua_pushboolean(script, grave->pile);
  lua_setfield(script, -2, "pile");
  push_life(script, &grave->owner);
  lua_setfield(script, -2, "owner");
  push_vec3(script, &grave->position);
  lua_setfield(script, -2, "position");
  set_integer(script, "interior", grave->interior);
}

void exports_bardo_gamemode_grave_events_grave_looted(
    Grave *grave, Life *looter, exports_bardo_gamemode_grave_events_list_stack_t *taken) {
  if (push_handler(GRAVE_LOOTED)) {
    push_grave(grave);
    push_life(script, looter);
    push_list(script, taken->len);
    for (size_t i = 0; i < taken->len; i++) {
      push_stack(script, &taken->ptr[i]);
      lua_rawseti(script, -2, (lua_Integer)i + 1);
    }
    call_handler(3, 0);
  }
  exports_bardo_gamemode_grave_events_grave_free(grave);
  exports_bardo_gamemode_grave_events_list_stack_free(taken);
}

void exports_bardo_gamemode_grave_events_grave_expired(Grave *grave) {
  if (push_handler(GRAVE_EXPIRED)) {
    push_grave(grave);
    call_handler(1, 0);
  }
  exports_bardo_gamemode_grave_events_grave_free(grave);
}
