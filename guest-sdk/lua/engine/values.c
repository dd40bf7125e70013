// The contract's values as Lua values, and back. A value of the wrong type is a Lua error that
// names it; whether a well-typed value is allowed is the host's answer.
#include <string.h>

#include "engine.h"

static Shape life_shape = SHAPE("a life", "player", "number");

void push_text(lua_State *L, const Text *text) {
  lua_pushlstring(L, (const char *)text->ptr, text->len);
}

void set_text(lua_State *L, const char *field, const Text *maybe_text) {
  if (!maybe_text) return;
  push_text(L, maybe_text);
  lua_setfield(L, -2, field);
}

void set_integer(lua_State *L, const char *field, lua_Integer value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, field);
}

// Only an item's value can be too large for Lua, and it only needs to stay the largest.
void push_u64(lua_State *L, uint64_t value) {
  lua_pushinteger(L, value > LUA_MAXINTEGER ? LUA_MAXINTEGER : (lua_Integer)value);
}

static void push_coordinates(lua_State *L, const Vec3 *position) {
  lua_pushnumber(L, position->x);
  lua_pushnumber(L, position->y);
  lua_pushnumber(L, position->z);
}

static void set_data(lua_State *L, const Text *maybe_json) {
  if (!maybe_json) return;
  push_json_value(L, maybe_json);
  lua_setfield(L, -2, "data");
}

void push_data(lua_State *L, const Text *maybe_json) {
  if (maybe_json) {
    push_json_value(L, maybe_json);
  } else {
    lua_pushnil(L);
  }
}

void push_life(lua_State *L, const Life *maybe_life) {
  if (!maybe_life) {
    lua_pushnil(L);
    return;
  }
  lua_pushinteger(L, (lua_Integer)maybe_life->player);
  lua_pushinteger(L, (lua_Integer)maybe_life->number);
  pack_fields(L, &life_shape);
  lua_rawgeti(L, LUA_REGISTRYINDEX, LIFE_METATABLE);
  lua_setmetatable(L, -2);
}

void push_vec3(lua_State *L, const Vec3 *position) {
  static Shape shape = SHAPE("a position", "x", "y", "z");
  push_coordinates(L, position);
  pack_fields(L, &shape);
}

void push_spawn(lua_State *L, const Spawn *point) {
  static Shape shape = SHAPE("a point", "x", "y", "z", "heading", "interior");
  push_coordinates(L, &point->position);
  lua_pushnumber(L, point->heading);
  lua_pushinteger(L, point->interior);
  pack_fields(L, &shape);
  set_data(L, OPTIONAL(point->data));
}

void push_spawn_point(lua_State *L, const bardo_gamemode_env_spawn_point_t *point) {
  push_spawn(L, &point->point);
  set_text(L, "team", OPTIONAL(point->team));
}

void push_stack(lua_State *L, const Stack *stack) {
  lua_createtable(L, 0, 4);
  set_text(L, "item", &stack->item);
  set_integer(L, "quantity", stack->quantity);
  set_data(L, OPTIONAL(stack->data));
}

void push_carried_stack(lua_State *L, const bardo_gamemode_items_carried_stack_t *carried) {
  push_stack(L, &carried->stack);
  set_text(L, "slot", OPTIONAL(carried->slot));
}

_Noreturn void wrong_type(lua_State *L, int index, const char *what, const char *expected) {
  luaL_error(L, "%s must be %s, not %s", what, expected, luaL_typename(L, index));
  __builtin_unreachable();
}

// The text lives as long as the value stays on the stack.
Text to_text(lua_State *L, int index, const char *what) {
  size_t length = 0;
  const char *text = lua_tolstring(L, index, &length);
  if (!text) wrong_type(L, index, what, "a string");
  if (valid_utf8_prefix(text, length) < length) {
    luaL_error(L, "%s is not UTF-8; cut text with utf8.offset, not by bytes", what);
  }
  return (Text){(uint8_t *)text, length};
}

// The bindings free an answer's text, which must outlast the stack.
void copy_text(Text *text) { interpreter_string_dup_n(text, (const char *)text->ptr, text->len); }

bool to_boolean(lua_State *L, int index, const char *what) {
  if (!lua_isboolean(L, index)) wrong_type(L, index, what, "true or false");
  return lua_toboolean(L, index);
}

// Which of `words`, which end in NULL, the value is.
uint8_t to_word(lua_State *L, int index, const char *what, const char *const *words) {
  const char *word = lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : "";
  for (uint8_t at = 0; words[at]; at++) {
    if (strcmp(word, words[at]) == 0) return at;
  }
  lua_pushfstring(L, "\"%s\"", *words);
  for (words++; *words; words++) {
    lua_pushfstring(L, words[1] ? ", \"%s\"" : " or \"%s\"", *words);
    lua_concat(L, 2);
  }
  return (uint8_t)luaL_error(L, "%s must be %s", what, lua_tostring(L, -1));
}

// The room is a userdata on the stack, which an error on the way cannot leak.
void *make_room_for_list(lua_State *L, int index, const char *what, size_t size, size_t *length) {
  if (!lua_istable(L, index)) wrong_type(L, index, what, "a list");
  *length = lua_rawlen(L, index);
  if (*length == 0 && (lua_pushnil(L), lua_next(L, index))) {
    luaL_error(L, "%s must be a list; put this table inside another", what);
  }
  if (*length > SIZE_MAX / size) luaL_error(L, "%s is too long a list", what);
  return lua_newuserdatauv(L, *length * size, 0);
}

// Returns where on the stack the item is. It stays there, which keeps its text alive.
int push_item(lua_State *L, int list, size_t at) {
  luaL_checkstack(L, LUA_MINSTACK, "too long a list");
  lua_rawgeti(L, list, (lua_Integer)at + 1);
  return lua_gettop(L);
}

double to_number(lua_State *L, int index, const char *what) {
  if (lua_isinteger(L, index)) return (double)lua_tointeger(L, index);
  int is_number = 0;
  double value = lua_tonumberx(L, index, &is_number);
  if (!is_number) wrong_type(L, index, what, "a number");
  return value;
}

// Rounds down, since `/` makes a float of every duration.
uint32_t to_u32(lua_State *L, int index, const char *what) {
  double value = to_number(L, index, what);
  if (!(value >= 0 && value <= UINT32_MAX)) {
    luaL_error(L, "%s must be from 0 to 4294967295, not %f", what, value);
  }
  return (uint32_t)value;
}

uint64_t to_u64(lua_State *L, int index, const char *what) {
  double value = to_number(L, index, what);
  if (!(value >= 0 && value < 0x1p64)) luaL_error(L, "%s must be 0 or more, not %f", what, value);
  return lua_isinteger(L, index) ? (uint64_t)lua_tointeger(L, index) : (uint64_t)value;
}

Life to_life(lua_State *L, int index) {
  Life life = {0, 0};
  if (!lua_istable(L, index) || !peek_integer(L, index, &life_shape, 0, &life.player) ||
      !peek_integer(L, index, &life_shape, 1, &life.number)) {
    luaL_error(L, "expected a life, not this %s; call methods with a colon: victim:hold_respawn()",
               luaL_typename(L, index));
  }
  return life;
}

// A player id, or any life of that player.
uint64_t to_player_id(lua_State *L, int index) {
  if (lua_istable(L, index)) return to_life(L, index).player;
  int is_integer = 0;
  lua_Integer id = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &is_integer) : 0;
  if (!is_integer) wrong_type(L, index, "a player", "a life or a player id");
  return (uint64_t)id;
}

Vec3 to_vec3(lua_State *L, int index) {
  if (!lua_istable(L, index)) wrong_type(L, index, "a position", "a table of x, y and z");
  if (lua_getfield(L, index, "x") == LUA_TNIL) {
    luaL_error(L, "a position needs named fields: { x = 1, y = 2, z = 3 }");
  }
  lua_getfield(L, index, "y");
  lua_getfield(L, index, "z");
  Vec3 position = {to_number(L, -3, "x"), to_number(L, -2, "y"), to_number(L, -1, "z")};
  lua_pop(L, 3);
  return position;
}

// Leaves the JSON on the stack, which keeps it alive.
interpreter_option_string_t to_data(lua_State *L, int index) {
  if (lua_isnoneornil(L, index)) return (interpreter_option_string_t){.is_some = false};
  return (interpreter_option_string_t){.is_some = true, .val = push_json_text(L, index)};
}

int push_refusal(lua_State *L, const char *const *codes, int count, int tag, Text *other) {
  lua_pushnil(L);
  if (tag < count) {
    lua_pushstring(L, codes[tag]);
  } else {
    push_text(L, other);
    interpreter_string_free(other);
  }
  return 2;
}

// An empty table would become `{}` in JSON, so an empty list carries a mark.
void push_list(lua_State *L, size_t length) {
  lua_createtable(L, (int)length, 0);
  if (length > 0) return;
  lua_rawgeti(L, LUA_REGISTRYINDEX, LIST_METATABLE);
  lua_setmetatable(L, -2);
}

bool has_metatable(lua_State *L, int index, int registry_slot) {
  if (!lua_getmetatable(L, index)) return false;
  lua_rawgeti(L, LUA_REGISTRYINDEX, registry_slot);
  bool same = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return same;
}
