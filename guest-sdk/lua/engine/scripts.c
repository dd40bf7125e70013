// Loading the gamemode's files: the entry script, `dofile` and `loadfile`.
#include <string.h>

#include "engine.h"

// Skips a byte order mark and a `#!` line, but not its newline, so that lines keep their numbers.
static size_t preamble_length(const interpreter_list_u8_t *source) {
  size_t at = source->len >= 3 && memcmp(source->ptr, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  if (at < source->len && source->ptr[at] == '#') {
    while (at < source->len && source->ptr[at] != '\n') at++;
  }
  return at;
}

static const char *without_dot(const char *name) {
  return strncmp(name, "./", 2) == 0 ? name + 2 : name;
}

static bool read_script(const char *name, interpreter_list_u8_t *source) {
  Text path = {(uint8_t *)name, strlen(name)};
  return valid_utf8_prefix(name, path.len) == path.len &&
         bardo_gamemode_sources_read(&path, source);
}

bool has_script(const char *name) {
  interpreter_list_u8_t source;
  if (!read_script(without_dot(name), &source)) return false;
  interpreter_list_u8_free(&source);
  return true;
}

// As `luaL_loadfilex`, for a path from the gamemode's folder.
int load_script_file(lua_State *L, const char *name, const char *mode) {
  name = without_dot(name);
  interpreter_list_u8_t source;
  if (!read_script(name, &source)) {
    lua_pushfstring(L, "no file '%s' in the gamemode", name);
    return LUA_ERRFILE;
  }
  size_t skipped = preamble_length(&source);
  const char *chunk_name = lua_pushfstring(L, "@%s", name);
  int status = luaL_loadbufferx(L, (const char *)source.ptr + skipped, source.len - skipped,
                                chunk_name, mode);
  lua_remove(L, -2);
  interpreter_list_u8_free(&source);
  return status;
}

// The length of the folder that holds `path[..length]`, with its slash.
static size_t folder_length(const char *path, size_t length) {
  while (length > 0 && path[length - 1] != '/') length--;
  return length;
}

// Pushes the path that `name` has when it is read from the folder of the calling script.
static const char *push_path_beside_caller(lua_State *L, const char *name) {
  lua_Debug frame;
  const char *caller = "";
  for (int level = 1; !*caller && lua_getstack(L, level, &frame); level++) {
    lua_getinfo(L, "S", &frame);
    if (frame.source[0] == '@') caller = frame.source + 1;
  }
  size_t length = folder_length(caller, strlen(caller));
  for (name = without_dot(name); length > 0 && strncmp(name, "../", 3) == 0; name += 3) {
    length = folder_length(caller, length - 1);
  }
  lua_pushlstring(L, caller, length);
  lua_pushstring(L, name);
  lua_concat(L, 2);
  return lua_tostring(L, -1);
}

// For `dofile` and `loadfile`: a path starts at the gamemode's folder, or else at the caller's.
int luaL_loadfilex(lua_State *L, const char *filename, const char *mode) {
  const char *name = filename ? filename : "stdin";
  int status = load_script_file(L, name, mode);
  if (status != LUA_ERRFILE) return status;
  status = load_script_file(L, push_path_beside_caller(L, name), mode);
  if (status != LUA_ERRFILE) lua_copy(L, -1, -3);
  lua_pop(L, 2);
  return status;
}

void push_entry_script(lua_State *L) {
  Text entry;
  bardo_gamemode_sources_entry(&entry);
  push_text(L, &entry);
  interpreter_string_free(&entry);
  if (load_script_file(L, lua_tostring(L, -1), NULL) != LUA_OK) fail(lua_tostring(L, -1), "");
  lua_remove(L, -2);
}
