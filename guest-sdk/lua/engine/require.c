// `require` and `package`, over the gamemode's files. Where a function has an upvalue, it is
// `package`.
#include <string.h>

#include "engine.h"

// Pushes the first of these `;`-separated paths, and moves on to the next.
static const char *push_next_path(lua_State *L, const char **paths) {
  size_t length = strcspn(*paths, ";");
  const char *path = lua_pushlstring(L, *paths, length);
  *paths += length + ((*paths)[length] == ';');
  return path;
}

static int search_path(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  const char *patterns = luaL_checkstring(L, 2);
  const char *separator = luaL_optstring(L, 3, ".");
  const char *slash = luaL_optstring(L, 4, "/");
  if (*separator) name = luaL_gsub(L, name, separator, slash);
  const char *paths = luaL_gsub(L, patterns, "?", name);
  for (const char *next = paths; *next; lua_pop(L, 1)) {
    if (has_script(push_next_path(L, &next))) return 1;
  }
  const char *tried = luaL_gsub(L, paths, ";", "'\n\tno file '");
  luaL_pushfail(L);
  lua_pushfstring(L, "no file '%s'", tried);
  return 2;
}

static int search_preload(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  lua_getfield(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  if (lua_getfield(L, -1, name) == LUA_TNIL) return 0;
  lua_pushliteral(L, ":preload:");
  return 2;
}

static int search_files(lua_State *L) {
  const char *name = luaL_gsub(L, luaL_checkstring(L, 1), ".", "/");
  lua_getfield(L, lua_upvalueindex(1), "path");
  const char *paths = luaL_gsub(L, luaL_optstring(L, -1, ""), "?", name);
  for (const char *next = paths; *next; lua_pop(L, 2)) {
    int status = load_script_file(L, push_next_path(L, &next), NULL);
    if (status == LUA_ERRFILE) continue;
    if (status != LUA_OK) return lua_error(L);
    lua_insert(L, -2);
    return 2;
  }
  lua_pushfstring(L, "no %s in the gamemode's folder (links are not followed)",
                  luaL_gsub(L, paths, ";", " or "));
  return 1;
}

// Pushes the loader that the first of `package.searchers` finds, and the value that goes with it.
static void find_loader(lua_State *L, const char *name) {
  int searchers = lua_gettop(L) + 1;
  if (lua_getfield(L, lua_upvalueindex(1), "searchers") != LUA_TTABLE) {
    luaL_error(L, "'package.searchers' must be a table");
  }
  lua_pushfstring(L, "module '%s' not found", name);
  const char *gap = ": ";
  for (int i = 1; lua_rawgeti(L, searchers, i) != LUA_TNIL; i++) {
    lua_pushstring(L, name);
    lua_call(L, 1, 2);
    if (lua_isfunction(L, -2)) {
      lua_rotate(L, searchers, 2);
      lua_pop(L, 2);
      return;
    }
    if (lua_isstring(L, -2)) {
      lua_pushfstring(L, "%s%s%s", lua_tostring(L, -3), gap, lua_tostring(L, -2));
      lua_replace(L, -4);
      gap = "; ";
    }
    lua_pop(L, 2);
  }
  luaL_error(L, "%s", lua_tostring(L, -2));
}

static int require_module(lua_State *L) {
  enum { NAME = 1, LOADED, LOADER, PATH };
  const char *name = luaL_checkstring(L, NAME);
  lua_settop(L, NAME);
  lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_getfield(L, LOADED, name);
  if (lua_toboolean(L, -1)) return 1;
  lua_pop(L, 1);

  find_loader(L, name);
  lua_pushvalue(L, LOADER);
  lua_pushvalue(L, NAME);
  lua_pushvalue(L, PATH);
  lua_call(L, 2, 1);
  if (lua_isnil(L, -1) && lua_getfield(L, LOADED, name) == LUA_TNIL) lua_pushboolean(L, true);
  lua_pushvalue(L, -1);
  lua_setfield(L, LOADED, name);
  lua_pushvalue(L, PATH);
  return 2;
}

void open_require(lua_State *L) {
  static const char *const texts[][2] = {
      {"path", "?.lua;?/init.lua"}, {"cpath", ""}, {"config", "/\n;\n?\n!\n-\n"}};
  lua_createtable(L, 0, 7);
  for (int i = 0; i < COUNT(texts); i++) {
    lua_pushstring(L, texts[i][1]);
    lua_setfield(L, -2, texts[i][0]);
  }
  lua_pushcfunction(L, search_path);
  lua_setfield(L, -2, "searchpath");

  lua_createtable(L, 2, 0);
  lua_pushcfunction(L, search_preload);
  lua_rawseti(L, -2, 1);
  lua_pushvalue(L, -2);
  lua_pushcclosure(L, search_files, 1);
  lua_rawseti(L, -2, 2);
  lua_setfield(L, -2, "searchers");

  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_pushvalue(L, -2);
  lua_setfield(L, -2, LUA_LOADLIBNAME);
  lua_setfield(L, -2, "loaded");
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  lua_setfield(L, -2, "preload");
  lua_pushvalue(L, -1);
  lua_setglobal(L, LUA_LOADLIBNAME);
  lua_pushcclosure(L, require_module, 1);
  lua_setglobal(L, "require");
}
