// The table `bardo` and a life's methods: the generated bindings, and the few that are Lua's own.
#include <string.h>

#include "engine.h"

uint32_t api_level;

int call_storage_get(lua_State *L) {
  Text key = to_text(L, 1, "key");
  interpreter_option_string_t value;
  bardo_gamemode_storage_error_t error;
  if (!bardo_gamemode_storage_get(&key, &value, &error)) return refuse_storage(L, &error);
  push_data(L, OPTIONAL(value));
  interpreter_option_string_free(&value);
  return 1;
}

int call_storage_set(lua_State *L) {
  Text key = to_text(L, 1, "key");
  interpreter_option_string_t value = to_data(L, 2);
  bardo_gamemode_storage_error_t error;
  bool ok = value.is_some ? bardo_gamemode_storage_set(&key, &value.val, &error)
                          : bardo_gamemode_storage_remove(&key, &error);
  return ok ? ACCEPT(L) : refuse_storage(L, &error);
}

int call_log(lua_State *L) {
  static const char *const levels[] = {"debug", "info", "warn", "error", NULL};
  int level = luaL_checkoption(L, 1, NULL, levels);
  luaL_checkany(L, 2);
  size_t length = 0;
  const char *message = luaL_tolstring(L, 2, &length);
  log_text((bardo_gamemode_env_level_t)level, message, length);
  return 0;
}

static int json_encode(lua_State *L) {
  luaL_checkany(L, 1);
  push_json_text(L, 1);
  return 1;
}

static int json_decode(lua_State *L) {
  Text json = to_text(L, 1, "JSON");
  push_json_value(L, &json);
  return 1;
}

static int json_list(lua_State *L) {
  push_list(L, 0);
  return 1;
}

static int life_equals(lua_State *L) {
  bool both = has_metatable(L, 1, LIFE_METATABLE) && has_metatable(L, 2, LIFE_METATABLE);
  lua_pushboolean(L, both && to_life(L, 1).player == to_life(L, 2).player &&
                         to_life(L, 1).number == to_life(L, 2).number);
  return 1;
}

static int life_to_string(lua_State *L) {
  Life life = to_life(L, 1);
  lua_pushfstring(L, "life %I of player %I", (lua_Integer)life.number, (lua_Integer)life.player);
  return 1;
}

static void add_module(lua_State *L, const char *name, const luaL_Reg *functions) {
  lua_newtable(L);
  luaL_setfuncs(L, functions, 0);
  lua_setfield(L, -2, name);
}

// A script sees nothing of a later level than its own, so it runs as it did before that came.
static void add_bindings(lua_State *L, int methods, int bardo) {
  for (const Binding *it = bindings; it->name; it++) {
    if (it->level > api_level) continue;
    if (strcmp(it->module, "life") == 0) {
      lua_pushvalue(L, methods);
    } else if (*it->module) {
      luaL_getsubtable(L, bardo, it->module);
    } else {
      lua_pushvalue(L, bardo);
    }
    lua_pushcfunction(L, it->function);
    lua_setfield(L, -2, it->name);
    lua_pop(L, 1);
  }
}

int open_bardo(lua_State *L) {
  static const luaL_Reg metamethods[] = {
      {"__eq", life_equals}, {"__tostring", life_to_string}, {NULL, NULL}};
  static const luaL_Reg json_functions[] = {
      {"encode", json_encode}, {"decode", json_decode}, {"list", json_list}, {NULL, NULL}};
  lua_newtable(L);
  int methods = lua_gettop(L);
  luaL_newlib(L, metamethods);
  lua_pushvalue(L, methods);
  lua_setfield(L, -2, "__index");
  lua_rawseti(L, LUA_REGISTRYINDEX, LIFE_METATABLE);
  lua_newtable(L);
  lua_rawseti(L, LUA_REGISTRYINDEX, LIST_METATABLE);

  lua_newtable(L);
  add_bindings(L, methods, lua_gettop(L));
  add_module(L, "show", show_functions);
  add_module(L, "json", json_functions);
  lua_getfield(L, -1, "json");
  lua_pushlightuserdata(L, JSON_NULL);
  lua_setfield(L, -2, "null");
  lua_pop(L, 1);
  return 1;
}

// Adds the mend to an error that comes of calling a function of a later level.
const char *with_level_hint(lua_State *L, const char *message) {
  const char *called = strstr(message, "attempt to call a nil value (");
  for (const Binding *it = bindings; called && it->name; it++) {
    if (it->level <= api_level) continue;
    const char *kind = strcmp(it->module, "life") == 0 ? "method" : "field";
    if (strstr(called, lua_pushfstring(L, "(%s '%s')", kind, it->name))) {
      return lua_pushfstring(L,
                             "%s; Bardo's '%s' needs `api = \"1.%d\"` in gamemode.toml, or after "
                             "`--!` on a loose script's first line",
                             message, it->name, (int)it->level);
    }
    lua_pop(L, 1);
  }
  return message;
}
