// The names that authors bring from Lua 5.1, and those of the machine that a gamemode lacks.
#include <string.h>

#include "engine.h"

static int table_getn(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_pushinteger(L, (lua_Integer)lua_rawlen(L, 1));
  return 1;
}

// Only those that mean the same in 5.4. Libraries take `setfenv` and its like for a sign of 5.1.
void add_old_names(lua_State *L) {
  lua_getglobal(L, "load");
  lua_setglobal(L, "loadstring");
  lua_getglobal(L, LUA_TABLIBNAME);
  lua_getfield(L, -1, "unpack");
  lua_setglobal(L, "unpack");
  lua_pushcfunction(L, table_getn);
  lua_setfield(L, -2, "getn");
  lua_pop(L, 1);
}

// An uncaught error's message, with the mend if it came of using one of these. It may push a
// string.
const char *with_advice(lua_State *L, const char *message) {
  static const char *const missing[][2] = {
      {"global 'unpack'", "in Lua 5.4 use table.unpack"},
      {"global 'loadstring'", "in Lua 5.4 use load"},
      {"global 'setfenv'", "in Lua 5.4 use load's fourth argument, or a local _ENV"},
      {"global 'getfenv'", "in Lua 5.4 use _ENV"},
      {"global 'module'", "in Lua 5.4 a module returns its table"},
      {"global 'gcinfo'", "in Lua 5.4 use collectgarbage(\"count\")"},
      {"global 'newproxy'", "in Lua 5.4 use a table with a metatable"},
      {"global 'bit'", "in Lua 5.4 use the operators & | ~ << >>"},
      {"global 'bit32'", "in Lua 5.4 use the operators & | ~ << >>"},
      {"field 'getn'", "in Lua 5.4 table.getn(list) is #list"},
      {"field 'maxn'", "in Lua 5.4 replace table.maxn with #list, or a loop over pairs"},
      {"field 'foreach'", "in Lua 5.4 replace table.foreach with a loop over pairs"},
      {"field 'foreachi'", "in Lua 5.4 replace table.foreachi with a loop over ipairs"},
      {"field 'mod'", "in Lua 5.4 math.mod is math.fmod"},
      {"field 'gfind'", "in Lua 5.4 string.gfind is string.gmatch"},
      {"method 'gfind'", "in Lua 5.4 string.gfind is string.gmatch"},
      {"field 'open'", "there is no io.open: keep data in bardo.storage, or in a .lua file"},
      {"field 'getenv'", "there is no os.getenv: take options from the settings of start"},
  };
  const char *name = strstr(message, " a nil value (");
  for (int i = 0; name && i < COUNT(missing); i++) {
    if (strstr(name, missing[i][0])) return lua_pushfstring(L, "%s; %s", message, missing[i][1]);
  }
  return message;
}
