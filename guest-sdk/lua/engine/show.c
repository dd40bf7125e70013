// `bardo.show`: the emits of the standard vocabulary. Each function gathers its data in a table.
#include "engine.h"

// Pushes the data's table above the arguments, absent ones included.
static void begin_data(lua_State *L, int arguments) {
  lua_settop(L, arguments);
  lua_createtable(L, 0, 2);
}

static void add_text(lua_State *L, const char *field, int index, const char *what) {
  Text text = to_text(L, index, what);
  set_text(L, field, &text);
}

// The audience is the last argument, just under the table.
static int emit_data(lua_State *L, const char *name) {
  int data = lua_gettop(L);
  bardo_gamemode_env_audience_t to = to_audience(L, data - 1);
  Text json = push_json_text(L, data);
  Text text;
  interpreter_string_set(&text, name);
  bardo_gamemode_env_error_t error;
  return bardo_gamemode_env_emit(&text, &json, &to, &error) ? ACCEPT(L) : refuse_env(L, &error);
}

static int show_text(lua_State *L, const char *name) {
  begin_data(L, 2);
  add_text(L, "text", 1, "the text");
  return emit_data(L, name);
}

static int show_chat(lua_State *L) { return show_text(L, "bardo:chat"); }

static int show_announce(lua_State *L) { return show_text(L, "bardo:announce"); }

static void begin_line(lua_State *L, int arguments) {
  begin_data(L, arguments);
  add_text(L, "id", 1, "a line's id");
  if (!lua_isnil(L, 2)) add_text(L, "text", 2, "the text");
}

static int show_hud(lua_State *L) {
  begin_line(L, 3);
  return emit_data(L, "bardo:hud");
}

static int show_countdown(lua_State *L) {
  begin_line(L, 4);
  uint32_t delay_ms = to_u32(L, 3, "a countdown's delay");
  set_integer(L, "ends_at", (lua_Integer)(bardo_gamemode_env_now_ms() + delay_ms));
  return emit_data(L, "bardo:hud");
}

// Replaces the row on top of the stack with just its name and score.
static void trim_row(lua_State *L) {
  if (!lua_istable(L, -1)) wrong_type(L, -1, "a row", "a table of name and score");
  int row = lua_gettop(L);
  lua_getfield(L, row, "name");
  lua_getfield(L, row, "score");
  lua_createtable(L, 0, 2);
  add_text(L, "name", row + 1, "a row's name");
  if (lua_type(L, row + 2) != LUA_TNUMBER) wrong_type(L, row + 2, "a row's score", "a number");
  lua_pushvalue(L, row + 2);
  lua_setfield(L, -2, "score");
  lua_replace(L, row);
  lua_settop(L, row);
}

static int show_scoreboard(lua_State *L) {
  begin_data(L, 3);
  if (!lua_isnil(L, 1)) add_text(L, "title", 1, "the title");
  if (!lua_isnil(L, 2) && !lua_istable(L, 2)) wrong_type(L, 2, "the rows", "a list");
  size_t count = lua_rawlen(L, 2);
  if (count == 0 && lua_istable(L, 2) && (lua_pushnil(L), lua_next(L, 2))) {
    luaL_error(L, "the rows must be a list: { { name = \"Ann\", score = 3 } }");
  }
  push_list(L, count);
  for (size_t i = 1; i <= count; i++) {
    lua_rawgeti(L, 2, (lua_Integer)i);
    trim_row(L);
    lua_rawseti(L, -2, (lua_Integer)i);
  }
  lua_setfield(L, -2, "rows");
  return emit_data(L, "bardo:scoreboard");
}

const luaL_Reg show_functions[] = {
    {"chat", show_chat},           {"announce", show_announce},     {"hud", show_hud},
    {"countdown", show_countdown}, {"scoreboard", show_scoreboard}, {NULL, NULL},
};
