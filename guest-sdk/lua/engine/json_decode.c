// JSON text as Lua values. An object of just `player` and `number` is a life, with its methods.
#include <string.h>

#include "engine.h"

// Far beyond any float, and far from overflowing.
enum { EXPONENT_LIMIT = 1 << 30 };
enum { SHORT_LIST = 16 };

typedef struct {
  lua_State *L;
  const char *start, *at, *end;
} Reader;

static void read_value(Reader *in, int depth);

static _Noreturn void malformed(Reader *in, const char *expected) {
  luaL_error(in->L, "bad JSON at byte %d: expected %s", (int)(in->at - in->start) + 1, expected);
  __builtin_unreachable();
}

// The next byte, or 0 at the end.
static char peek(const Reader *in) { return in->at < in->end ? *in->at : '\0'; }

static bool eat(Reader *in, char byte) {
  if (peek(in) != byte) return false;
  in->at++;
  return true;
}

static void skip_space(Reader *in) {
  while (peek(in) == ' ' || peek(in) == '\n' || peek(in) == '\r' || peek(in) == '\t') in->at++;
}

static bool eat_token(Reader *in, char byte) {
  skip_space(in);
  return eat(in, byte);
}

static bool eat_word(Reader *in, const char *word) {
  size_t length = strlen(word);
  if ((size_t)(in->end - in->at) < length || memcmp(in->at, word, length) != 0) return false;
  in->at += length;
  return true;
}

// Takes eight bytes in one word, if all are digits, and joins them in pairs, fours and eights.
static inline bool append_eight_digits(const char *at, uint64_t *digits) {
  uint64_t word = 0;
  memcpy(&word, at, sizeof word);
  word ^= 0x3030303030303030;
  if ((word | (word + 0x7676767676767676)) & 0x8080808080808080) return false;
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
  *digits = *digits * 100000000 + (uint32_t)(word * 10000 + (word >> 32));
  return true;
}

// Appends digits while they fit, and returns how many did not.
static inline int read_digits(Reader *in, uint64_t *value) {
  const char *at = in->at;
  uint64_t digits = *value;
  int dropped = 0;
  while (in->end - at >= 8 && digits < 100000000000 && append_eight_digits(at, &digits)) at += 8;
  for (; at < in->end && *at >= '0' && *at <= '9'; at++) {
    if (digits < UINT64_MAX / 10) {
      digits = digits * 10 + (uint64_t)(*at - '0');
    } else {
      dropped++;
    }
  }
  if (at == in->at) malformed(in, "a value");
  in->at = at;
  *value = digits;
  return dropped;
}

static int read_exponent(Reader *in) {
  bool negative = !eat(in, '+') && eat(in, '-');
  uint64_t digits = 0;
  read_digits(in, &digits);
  int exponent = digits < EXPONENT_LIMIT ? (int)digits : EXPONENT_LIMIT;
  return negative ? -exponent : exponent;
}

// For a numeral so long, and so near halfway between two floats, that its last digits decide.
static void push_long_numeral(Reader *in, const char *first) {
  const char *numeral = lua_pushlstring(in->L, first, (size_t)(in->at - first));
  if (!lua_stringtonumber(in->L, numeral)) malformed(in, "a shorter number");
  lua_remove(in->L, -2);
}

static void read_number(Reader *in) {
  const char *first = in->at;
  bool negative = eat(in, '-');
  Decimal number = {0, 0};
  int dropped = eat(in, '0') ? 0 : read_digits(in, &number.digits);
  const char *whole_end = in->at;
  if (eat(in, '.')) {
    dropped += read_digits(in, &number.digits);
    number.exponent = (int)(whole_end + 1 - in->at);
  }
  if (eat(in, 'e') || eat(in, 'E')) number.exponent += read_exponent(in);
  if (in->at == whole_end && !dropped && number.digits <= (uint64_t)LUA_MAXINTEGER + negative) {
    lua_pushinteger(in->L, (lua_Integer)(negative ? 0 - number.digits : number.digits));
    return;
  }
  number.exponent += dropped;
  double value = decimal_to_float(number);
  if (dropped && value != decimal_to_float((Decimal){number.digits + 1, number.exponent})) {
    push_long_numeral(in, first);
  } else {
    lua_pushnumber(in->L, negative ? -value : value);
  }
}

static long read_code_unit(Reader *in) {
  static const char hex[] = "0123456789abcdefABCDEF";
  long unit = 0;
  for (int i = 0; i < 4; i++, in->at++) {
    const char *found = memchr(hex, peek(in), sizeof hex - 1);
    if (!found) malformed(in, "four hex digits");
    long digit = found - hex;
    unit = unit * 16 + (digit < 16 ? digit : digit - 6);
  }
  return unit;
}

// Half a surrogate pair becomes U+FFFD.
static long read_code_point(Reader *in) {
  long unit = read_code_unit(in);
  if (unit < 0xd800 || unit > 0xdfff) return unit;
  const char *after = in->at;
  long low = unit < 0xdc00 && eat_word(in, "\\u") ? read_code_unit(in) : 0;
  if (low >= 0xdc00 && low <= 0xdfff) return 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00);
  in->at = after;
  return 0xfffd;
}

static void read_escape(Reader *in, luaL_Buffer *text) {
  static const char letters[] = "\"\\/bfnrt";
  static const char meanings[] = "\"\\/\b\f\n\r\t";
  if (eat(in, 'u')) {
    lua_pushfstring(in->L, "%U", read_code_point(in));
    luaL_addvalue(text);
    return;
  }
  const char *letter = memchr(letters, peek(in), sizeof letters - 1);
  if (!letter) malformed(in, "an escape");
  luaL_addchar(text, meanings[letter - letters]);
  in->at++;
}

static void read_text(Reader *in) {
  const char *first = in->at;
  const char *at = first;
  while (at < in->end && (uint8_t)*at >= ' ' && *at != '"' && *at != '\\') at++;
  in->at = at;
  if (eat(in, '"')) {
    lua_pushlstring(in->L, first, (size_t)(at - first));
    return;
  }
  luaL_Buffer text;
  luaL_buffinit(in->L, &text);
  luaL_addlstring(&text, first, (size_t)(at - first));
  while (!eat(in, '"')) {
    if ((uint8_t)peek(in) < ' ') malformed(in, "a closing quote");
    if (eat(in, '\\')) {
      read_escape(in, &text);
    } else {
      luaL_addchar(&text, *in->at++);
    }
  }
  luaL_pushresult(&text);
}

static void read_item(Reader *in, int depth) {
  read_value(in, depth + 1);
  if (!lua_isnil(in->L, -1)) return;
  lua_pop(in->L, 1);
  lua_pushlightuserdata(in->L, JSON_NULL);
}

// The first items wait on the stack, so that a short list is made at its size and never grows.
static void read_list(Reader *in, int depth) {
  if (eat_token(in, ']')) {
    push_list(in->L, 0);
    return;
  }
  int length = 0;
  bool more = true;
  for (; more && length < SHORT_LIST; length++, more = eat_token(in, ',')) read_item(in, depth);
  lua_createtable(in->L, length, 0);
  lua_insert(in->L, -length - 1);
  for (int index = length; index > 0; index--) lua_rawseti(in->L, -index - 1, index);
  for (; more; more = eat_token(in, ',')) {
    read_item(in, depth);
    lua_rawseti(in->L, -2, ++length);
  }
  if (!eat(in, ']')) malformed(in, "',' or ']'");
}

static void restore_life(lua_State *L) {
  lua_getfield(L, -1, "player");
  lua_getfield(L, -2, "number");
  bool is_life = lua_isinteger(L, -1) && lua_isinteger(L, -2);
  lua_pop(L, 2);
  if (!is_life) return;
  lua_rawgeti(L, LUA_REGISTRYINDEX, LIFE_METATABLE);
  lua_setmetatable(L, -2);
}

static void read_object(Reader *in, int depth) {
  lua_newtable(in->L);
  if (eat_token(in, '}')) return;
  int fields = 0;
  do {
    if (!eat_token(in, '"')) malformed(in, "a key");
    read_text(in);
    if (!eat_token(in, ':')) malformed(in, "':'");
    read_value(in, depth + 1);
    lua_rawset(in->L, -3);
    fields++;
  } while (eat_token(in, ','));
  if (!eat(in, '}')) malformed(in, "',' or '}'");
  if (fields == 2) restore_life(in->L);
}

static void read_value(Reader *in, int depth) {
  if (depth > JSON_MAX_DEPTH) malformed(in, "less nesting");
  luaL_checkstack(in->L, 6, NULL);
  if (eat_token(in, '"')) {
    read_text(in);
  } else if (eat(in, '{')) {
    read_object(in, depth);
  } else if (eat(in, '[')) {
    read_list(in, depth);
  } else if (eat_word(in, "true")) {
    lua_pushboolean(in->L, true);
  } else if (eat_word(in, "false")) {
    lua_pushboolean(in->L, false);
  } else if (eat_word(in, "null")) {
    lua_pushnil(in->L);
  } else {
    read_number(in);
  }
}

void push_json_value(lua_State *L, const Text *json) {
  const char *text = (const char *)json->ptr;
  Reader in = {L, text, text, text + json->len};
  read_value(&in, 0);
  skip_space(&in);
  if (in.at != in.end) malformed(&in, "the end");
}
