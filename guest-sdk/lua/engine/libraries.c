// The globals that a script starts with.
#include "engine.h"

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
  bind_time_and_chance_to_world(L);
  if (api_level >= 1) add_old_names(L);
  open_require(L);
}
