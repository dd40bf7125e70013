// Spawn points as scripts write them, and `set_respawn`, whose options hold one.
#include "engine.h"

// `team` is there so that a configured spawn point can be passed as it is.
enum { AT_X, AT_Y, AT_Z, AT_HEADING, AT_INTERIOR, AT_DATA, AT_POSITION, AT_TEAM, AT_DELAY };
#define POINT_FIELDS "x", "y", "z", "heading", "interior", "data", "position", "team"
static Shape point_shape = SHAPE("a point", POINT_FIELDS);
static Shape decision_shape = SHAPE("a respawn", POINT_FIELDS, "delay_ms");

static bool names_a_point(lua_State *L, int fields) {
  for (int field = AT_X; field <= AT_POSITION; field++) {
    if (!lua_isnil(L, fields + field)) return true;
  }
  return false;
}

static Spawn spawn_from_fields(lua_State *L, int fields) {
  Spawn point = {0};
  if (!lua_isnil(L, fields + AT_POSITION)) {
    point.position = to_vec3(L, fields + AT_POSITION);
  } else if (lua_isnil(L, fields + AT_X)) {
    luaL_error(L, "a point needs x, y and z; heading, interior and data are parts of a point");
  } else {
    point.position.x = to_number(L, fields + AT_X, "a point's x");
    point.position.y = to_number(L, fields + AT_Y, "a point's y");
    point.position.z = to_number(L, fields + AT_Z, "a point's z");
  }
  if (!lua_isnil(L, fields + AT_HEADING)) {
    point.heading = to_number(L, fields + AT_HEADING, "heading");
  }
  if (!lua_isnil(L, fields + AT_INTERIOR)) {
    point.interior = to_u32(L, fields + AT_INTERIOR, "interior");
  }
  point.data = to_data(L, fields + AT_DATA);
  return point;
}

Spawn to_spawn(lua_State *L, int index) {
  return spawn_from_fields(L, unpack_fields(L, index, &point_shape));
}

int call_set_respawn(lua_State *L) {
  Life victim = to_life(L, 1);
  interpreter_option_u32_t delay = {.is_some = false};
  bardo_gamemode_respawn_option_spawn_t point = {.is_some = false};
  if (!lua_isnoneornil(L, 2)) {
    int fields = unpack_fields(L, 2, &decision_shape);
    delay.is_some = !lua_isnil(L, fields + AT_DELAY);
    if (delay.is_some) {
      // What no u32 holds goes as the largest, which the host refuses as `invalid-delay`.
      double delay_ms = to_number(L, fields + AT_DELAY, "delay_ms");
      delay.val = delay_ms >= 0 && delay_ms <= UINT32_MAX ? (uint32_t)delay_ms : UINT32_MAX;
    }
    point.is_some = names_a_point(L, fields);
    if (point.is_some) point.val = spawn_from_fields(L, fields);
  }
  bardo_gamemode_respawn_error_t error;
  bool ok = bardo_gamemode_respawn_set_respawn(&victim, OPTIONAL(delay), OPTIONAL(point), &error);
  return ok ? ACCEPT(L) : refuse_respawn(L, &error);
}
