// The functions of `bardo` itself, and `bardo.json`.
#include <string.h>

#include "engine.h"

static const char *const env_codes[] = {"unknown-player", "invalid-data", "denied", "over-limit"};

static int env_now_ms(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)bardo_gamemode_env_now_ms());
  return 1;
}

static int env_random(lua_State *L) {
  lua_pushnumber(L, bardo_gamemode_env_random());
  return 1;
}

static int env_spawn_points(lua_State *L) {
  bardo_gamemode_env_list_spawn_point_t points;
  bardo_gamemode_env_spawn_points(&points);
  push_list(L, points.len);
  for (size_t i = 0; i < points.len; i++) {
    push_spawn(L, &points.ptr[i].point);
    set_text(L, "team", OPTIONAL(points.ptr[i].team));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  bardo_gamemode_env_list_spawn_point_free(&points);
  return 1;
}

static int env_log(lua_State *L) {
  static const char *const levels[] = {"debug", "info", "warn", "error", NULL};
  int level = luaL_checkoption(L, 1, NULL, levels);
  luaL_checkany(L, 2);
  size_t length = 0;
  const char *message = luaL_tolstring(L, 2, &length);
  log_text((bardo_gamemode_env_level_t)level, message, length);
  return 0;
}

static bardo_gamemode_env_audience_t to_audience(lua_State *L, int index) {
  bardo_gamemode_env_audience_t to = {.tag = BARDO_GAMEMODE_ENV_AUDIENCE_ALL};
  if (lua_istable(L, index) || lua_type(L, index) == LUA_TNUMBER) {
    to.tag = BARDO_GAMEMODE_ENV_AUDIENCE_PLAYER;
    to.val.player = to_player_id(L, index);
    return to;
  }
  const char *word = luaL_optstring(L, index, "all");
  if (strcmp(word, "server") == 0) {
    to.tag = BARDO_GAMEMODE_ENV_AUDIENCE_SERVER;
  } else if (strcmp(word, "all") != 0) {
    luaL_error(L, "emit to \"all\", \"server\", a life or a player id, not \"%s\"", word);
  }
  return to;
}

int emit(lua_State *L, Text name, int data_index, int audience_index) {
  bardo_gamemode_env_audience_t to = to_audience(L, audience_index);
  interpreter_option_string_t data = to_data(L, data_index);
  bardo_gamemode_env_error_t error;
  bool ok = bardo_gamemode_env_emit(&name, OPTIONAL(data), &to, &error);
  return ok ? ACCEPT(L) : REFUSE(L, env_codes, error);
}

static int env_emit(lua_State *L) { return emit(L, to_text(L, 1, "an event's name"), 2, 3); }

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

const luaL_Reg env_functions[] = {
    {"now_ms", env_now_ms}, {"random", env_random}, {"spawn_points", env_spawn_points},
    {"log", env_log},       {"emit", env_emit},     {NULL, NULL},
};

const luaL_Reg json_functions[] = {
    {"encode", json_encode},
    {"decode", json_decode},
    {"list", json_list},
    {NULL, NULL},
};
