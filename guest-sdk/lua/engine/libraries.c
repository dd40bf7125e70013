// The globals that a script starts with.
#include "engine.h"

// Upvalue 1 is Lua's own `math.randomseed`, which with no argument would use an address.
static int world_randomseed(lua_State *L) {
  if (lua_isnone(L, 1)) lua_pushinteger(L, (lua_Integer)(bardo_gamemode_env_random() * 0x1p53));
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  lua_call(L, lua_gettop(L) - 1, 2);
  return 2;
}

// Seeded in `start`, whose draw stands, so the instance after a fault does not repeat this one.
static void bind_random_to_world(lua_State *L) {
  lua_getglobal(L, LUA_MATHLIBNAME);
  lua_getfield(L, -1, "randomseed");
  lua_pushcclosure(L, world_randomseed, 1);
  lua_pushvalue(L, -1);
  lua_call(L, 0, 0);
  lua_setfield(L, -2, "randomseed");
  lua_pop(L, 1);
}

static int world_clock(lua_State *L) {
  lua_pushnumber(L, (lua_Number)bardo_gamemode_env_now_ms() / 1000);
  return 1;
}

static void keep_only_clocks_in_os(lua_State *L) {
  static const char *const absent[] = {"execute", "exit",      "getenv", "remove",
                                       "rename",  "setlocale", "tmpname"};
  lua_getglobal(L, LUA_OSLIBNAME);
  lua_pushcfunction(L, world_clock);
  lua_setfield(L, -2, "clock");
  for (int i = 0; i < COUNT(absent); i++) {
    lua_pushnil(L);
    lua_setfield(L, -2, absent[i]);
  }
  lua_pop(L, 1);
}

static int io_write_to_log(lua_State *L) {
  for (int i = 1; i <= lua_gettop(L); i++) {
    size_t length = 0;
    const char *text = luaL_checklstring(L, i, &length);
    output_write(text, length);
  }
  return 0;
}

static int open_io(lua_State *L) {
  static const luaL_Reg functions[] = {{"write", io_write_to_log}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}

void open_libraries(lua_State *L) {
  static const luaL_Reg libraries[] = {
      {LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
      {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
      {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8},
      {LUA_OSLIBNAME, luaopen_os},     {LUA_DBLIBNAME, luaopen_debug},
      {LUA_IOLIBNAME, open_io},        {"bardo", open_bardo},
  };
  for (int i = 0; i < COUNT(libraries); i++) {
    luaL_requiref(L, libraries[i].name, libraries[i].func, true);
    lua_pop(L, 1);
  }
  bind_random_to_world(L);
  keep_only_clocks_in_os(L);
  open_require(L);
}
