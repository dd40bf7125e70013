// `os` and `math.random`, which get the world's clock and seed and nothing of a machine.
#include "engine.h"

#include <ldebug.h>
#include <lstate.h>

// The instruction that last read the present time, and what it got.
static const Instruction *clock_reader;
static lua_Number clock_reading;

static int note_reading(lua_State *L) {
  const CallInfo *caller = L->ci->previous;
  clock_reader = isLua(caller) ? caller->u.l.savedpc : NULL;
  clock_reading = lua_tonumber(L, -1);
  return 1;
}

// Upvalue 1 is the function that this stands in for, which tells the present if it has no argument.
static int noted_time(lua_State *L) {
  bool is_present = lua_isnoneornil(L, 1);
  lua_tocfunction(L, lua_upvalueindex(1))(L);
  return is_present ? note_reading(L) : 1;
}

static void note_readings_of(lua_State *L, const char *library, const char *function) {
  lua_getglobal(L, library);
  lua_getfield(L, -1, function);
  lua_pushcclosure(L, noted_time, 1);
  lua_setfield(L, -2, function);
  lua_pop(L, 1);
}

static int world_clock(lua_State *L) {
  lua_pushnumber(L, (lua_Number)bardo_gamemode_env_now_ms() / 1000);
  return note_reading(L);
}

typedef enum { OWN_SEED, FROM_CLOCK, JUST_THE_CLOCK } Seed;

// A seed is from the clock if the caller read that on the same line, or earlier with this result.
static Seed classify_seed(lua_State *L) {
  const CallInfo *caller = L->ci->previous;
  if (!isLua(caller)) return OWN_SEED;
  const Proto *code = ci_func(caller)->p;
  if ((uintptr_t)clock_reader <= (uintptr_t)code->code ||
      (uintptr_t)clock_reader > (uintptr_t)(code->code + code->sizecode)) {
    return OWN_SEED;
  }
  bool is_reading = lua_isnumber(L, 1) && lua_tonumber(L, 1) == clock_reading;
  if (luaG_getfuncline(code, pcRel(clock_reader, code)) !=
      luaG_getfuncline(code, pcRel(caller->u.l.savedpc, code))) {
    return is_reading ? FROM_CLOCK : OWN_SEED;
  }
  // `math.randomseed(os.time())` and no more: nothing ran between the two calls.
  return is_reading && caller->u.l.savedpc == clock_reader + 1 ? JUST_THE_CLOCK : FROM_CLOCK;
}

static void warn_of_seed_from_clock(lua_State *L) {
  static bool has_warned;
  if (has_warned) return;
  has_warned = true;
  luaL_where(L, 1);
  lua_pushliteral(L,
                  "math.randomseed with the time gives every world the same picks, since a world's "
                  "clock starts at 0; remove the call, as math.random is seeded already");
  lua_concat(L, 2);
  log_text(BARDO_GAMEMODE_ENV_LEVEL_WARN, lua_tostring(L, -1), (size_t)lua_rawlen(L, -1));
  lua_pop(L, 1);
}

// Upvalue 1 is Lua's own `math.randomseed`, which with no argument would use an address.
static int world_randomseed(lua_State *L) {
  Seed seed = lua_isnone(L, 1) ? OWN_SEED : classify_seed(L);
  if (seed == JUST_THE_CLOCK && api_level >= 1) {
    lua_settop(L, 0);
  } else if (seed != OWN_SEED) {
    warn_of_seed_from_clock(L);
  }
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

void bind_time_and_chance_to_world(lua_State *L) {
  bind_random_to_world(L);
  keep_only_clocks_in_os(L);
  note_readings_of(L, LUA_OSLIBNAME, "time");
  note_readings_of(L, "bardo", "now_ms");
}
