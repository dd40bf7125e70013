// Lua values as JSON text. Whatever would not come back the same is an error.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine.h"

enum { NUMERAL_BYTES = 24 };

// luaL_Buffer needs the top of the stack, which the walk uses, so the text grows in a userdata.
typedef struct {
  lua_State *L;
  int slot;
  char *bytes;
  size_t length, capacity;
} Writer;

static void write_value(Writer *out, int index, int depth);

static void write_bytes(Writer *out, const char *bytes, size_t length) {
  if (length > out->capacity - out->length) {
    out->capacity = out->capacity * 2 + length;
    out->bytes = memcpy(lua_newuserdatauv(out->L, out->capacity, 0), out->bytes, out->length);
    lua_replace(out->L, out->slot);
  }
  memcpy(out->bytes + out->length, bytes, length);
  out->length += length;
}

static void write_word(Writer *out, const char *word) { write_bytes(out, word, strlen(word)); }

// Splits the number within one word into fours, pairs and digits. The products stand for divisions.
static void put_eight_digits(char *at, uint64_t digits) {
  uint64_t word = digits / 10000 | digits % 10000 << 32;
  uint64_t hundreds = (word * 10486 >> 20) & 0x0000007f0000007f;
  word = hundreds | (word - hundreds * 100) << 16;
  uint64_t tens = (word * 103 >> 10) & 0x000f000f000f000f;
  word = tens | (word - tens * 10) << 8 | 0x3030303030303030;
  memcpy(at, &word, sizeof word);
}

// Writes backwards from `end`, and returns where the digits begin.
static char *put_digits(char *end, uint64_t digits) {
  for (; digits >= 100000000; digits /= 100000000) put_eight_digits(end -= 8, digits % 100000000);
  do {
    *--end = (char)('0' + digits % 10);
  } while ((digits /= 10) > 0);
  return end;
}

static void write_integer(Writer *out, lua_Integer value) {
  char text[NUMERAL_BYTES];
  char *end = text + sizeof text;
  char *at = put_digits(end, value < 0 ? 0U - (lua_Unsigned)value : (lua_Unsigned)value);
  if (value < 0) *--at = '-';
  write_bytes(out, at, (size_t)(end - at));
}

static void drop_zeros(Decimal *number, int count, uint64_t power) {
  if (number->digits % power != 0) return;
  number->digits /= power;
  number->exponent += count;
}

// The fewest digits that read back the same, laid out as by `%g`.
static void write_float(Writer *out, double value) {
  if (!isfinite(value)) luaL_error(out->L, "JSON has no number for %f", value);
  bool is_whole = value == floor(value);
  if (is_whole && fabs(value) < 0x1p53) {
    write_integer(out, (lua_Integer)value);
    return;
  }
  Decimal number = float_to_decimal(fabs(value));
  if (number.digits % 10 == 0) {
    drop_zeros(&number, 8, 100000000);
    drop_zeros(&number, 4, 10000);
    drop_zeros(&number, 2, 100);
    drop_zeros(&number, 1, 10);
  }
  char text[2 * NUMERAL_BYTES];
  char *end = text + NUMERAL_BYTES;
  char *at = put_digits(end, number.digits);
  int count = (int)(end - at);
  int magnitude = count + number.exponent - 1;
  if (is_whole && count > 15 && magnitude < 17) {
    write_integer(out, (lua_Integer)value);
    return;
  }
  bool is_scientific = is_whole || magnitude < -4;
  int before_point = is_scientific ? 1 : magnitude + 1;
  if (before_point <= 0) {
    for (; before_point < 0; before_point++) *--at = '0';
    *--at = '.';
    *--at = '0';
  } else if (before_point < count) {
    at = memmove(at - 1, at, (size_t)before_point);
    at[before_point] = '.';
  }
  if (is_scientific) {
    *end++ = 'e';
    *end++ = magnitude < 0 ? '-' : '+';
    *end = '0';
    end += abs(magnitude) < 100 ? 2 : 3;
    put_digits(end, (uint64_t)abs(magnitude));
  }
  if (value < 0) *--at = '-';
  write_bytes(out, at, (size_t)(end - at));
}

static void write_string(Writer *out, int index) {
  static const char hex[] = "0123456789abcdef";
  Text text = to_text(out->L, index, "a string in JSON");
  size_t written = 0;
  write_word(out, "\"");
  for (size_t i = 0; i < text.len; i++) {
    uint8_t byte = text.ptr[i];
    if (byte >= ' ' && byte != '"' && byte != '\\') continue;
    write_bytes(out, (const char *)text.ptr + written, i - written);
    written = i + 1;
    if (byte < ' ') {
      write_bytes(out, (char[]){'\\', 'u', '0', '0', hex[byte >> 4], hex[byte & 15]}, 6);
    } else {
      write_bytes(out, (char[]){'\\', (char)byte}, 2);
    }
  }
  write_bytes(out, (const char *)text.ptr + written, text.len - written);
  write_word(out, "\"");
}

// How many items a table has if its keys are 1 to n, or 0 if they are all strings.
static lua_Integer list_length(lua_State *L, int index) {
  lua_Integer length = (lua_Integer)lua_rawlen(L, index);
  lua_Integer items = 0;
  bool mixed = false;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    if (lua_isinteger(L, -2) && lua_tointeger(L, -2) >= 1 && lua_tointeger(L, -2) <= length) {
      items++;
    } else if (length > 0 || lua_type(L, -2) != LUA_TSTRING) {
      mixed = true;
    }
  }
  if (mixed || items != length) {
    luaL_error(L,
               "a table in JSON needs keys 1 to n or string keys only; use tostring(id) as a key");
  }
  return length;
}

static void write_table(Writer *out, int index, int depth) {
  lua_State *L = out->L;
  if (depth >= JSON_MAX_DEPTH) luaL_error(L, "a table in JSON holds itself, or is nested too deep");
  luaL_checkstack(L, 6, NULL);
  lua_Integer length = list_length(L, index);
  if (length > 0) {
    for (lua_Integer i = 1; i <= length; i++) {
      write_word(out, i == 1 ? "[" : ",");
      lua_rawgeti(L, index, i);
      write_value(out, lua_gettop(L), depth + 1);
      lua_pop(L, 1);
    }
    write_word(out, "]");
    return;
  }
  bool empty = true;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    write_word(out, empty ? "{" : ",");
    write_string(out, -2);
    write_word(out, ":");
    write_value(out, lua_gettop(L), depth + 1);
    empty = false;
  }
  if (!empty) {
    write_word(out, "}");
  } else {
    write_word(out, has_metatable(L, index, LIST_METATABLE) ? "[]" : "{}");
  }
}

static void write_value(Writer *out, int index, int depth) {
  lua_State *L = out->L;
  int type = lua_type(L, index);
  if (type == LUA_TTABLE) {
    write_table(out, index, depth);
  } else if (type == LUA_TSTRING) {
    write_string(out, index);
  } else if (lua_isinteger(L, index)) {
    write_integer(out, lua_tointeger(L, index));
  } else if (type == LUA_TNUMBER) {
    write_float(out, lua_tonumber(L, index));
  } else if (type == LUA_TBOOLEAN) {
    write_word(out, lua_toboolean(L, index) ? "true" : "false");
  } else if (type == LUA_TNIL ||
             (type == LUA_TLIGHTUSERDATA && lua_touserdata(L, index) == JSON_NULL)) {
    write_word(out, "null");
  } else {
    luaL_error(L, "a %s cannot be kept or sent; use tables, strings, numbers and booleans",
               lua_typename(L, type));
  }
}

Text push_json_text(lua_State *L, int index) {
  char first_bytes[256];
  lua_pushnil(L);
  Writer out = {L, lua_gettop(L), first_bytes, 0, sizeof first_bytes};
  write_value(&out, index, 0);
  const char *text = lua_pushlstring(L, out.bytes, out.length);
  lua_replace(L, out.slot);
  return (Text){(uint8_t *)text, out.length};
}
