// `io`, which has no files: only a way to write to the log.
#include "engine.h"

static void write_arguments(lua_State *L, int first) {
  for (int i = first; i <= lua_gettop(L); i++) {
    size_t length = 0;
    const char *text = luaL_checklstring(L, i, &length);
    output_write(text, length);
  }
}

static int io_write_to_log(lua_State *L) {
  write_arguments(L, 1);
  return 0;
}

// For `flush` and `setvbuf` too: a line goes to the log when it ends, or when the handler does.
static int return_stream(lua_State *L) {
  lua_settop(L, 1);
  return 1;
}

static int stream_write(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  write_arguments(L, 2);
  return return_stream(L);
}

int open_io(lua_State *L) {
  static const luaL_Reg functions[] = {{"write", io_write_to_log}, {NULL, NULL}};
  static const luaL_Reg methods[] = {
      {"write", stream_write}, {"flush", return_stream}, {"setvbuf", return_stream}, {NULL, NULL}};
  luaL_newlib(L, functions);
  // Libraries take the streams as they load, and know a file by its metatable.
  lua_newtable(L);
  lua_createtable(L, 0, 1);
  luaL_newlib(L, methods);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -1);
  lua_setfield(L, -3, "stdout");
  lua_setfield(L, -2, "stderr");
  return 1;
}
