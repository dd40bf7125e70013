// The values that have a shape of their own in Lua: stacks, and the contract's variants.
#include <string.h>

#include "engine.h"

// `slot` is there so that a carried stack can be passed as it is.
Stack to_stack(lua_State *L, int index) {
  static Shape shape = SHAPE("a stack", "item", "quantity", "data", "slot");
  int fields = unpack_fields(L, index, &shape);
  Stack stack = {.item = to_text(L, fields, "a stack's item"), .quantity = 1};
  if (!lua_isnil(L, fields + 1)) {
    // What is no whole u32 goes as 0, which the host refuses as `invalid-item`.
    double quantity = to_number(L, fields + 1, "quantity");
    bool fits = quantity >= 0 && quantity <= UINT32_MAX && quantity == (uint32_t)quantity;
    stack.quantity = fits ? (uint32_t)quantity : 0;
  }
  stack.data = to_data(L, fields + 2);
  return stack;
}

static bool is_word(lua_State *L, int index, const char *word) {
  return lua_type(L, index) == LUA_TSTRING && strcmp(lua_tostring(L, index), word) == 0;
}

// Lists are built in a userdata, which an error on the way cannot leak.
bardo_gamemode_items_keep_t to_keep(lua_State *L, int index) {
  bardo_gamemode_items_keep_t keep = {.tag = BARDO_GAMEMODE_ITEMS_KEEP_EVERYTHING};
  if (lua_type(L, index) == LUA_TNUMBER) {
    keep.tag = BARDO_GAMEMODE_ITEMS_KEEP_TOP;
    keep.val.top = to_u32(L, index, "keep");
  } else if (lua_istable(L, index)) {
    size_t count = lua_rawlen(L, index);
    uint32_t *stacks = lua_newuserdatauv(L, count * sizeof *stacks, 0);
    for (size_t i = 0; i < count; i++) {
      lua_rawgeti(L, index, (lua_Integer)i + 1);
      stacks[i] = to_u32(L, -1, "an index in keep");
      if (stacks[i]-- == 0) luaL_error(L, "the indexes in keep count from 1, not 0");
      lua_pop(L, 1);
    }
    keep.tag = BARDO_GAMEMODE_ITEMS_KEEP_STACKS;
    keep.val.stacks = (interpreter_list_u32_t){stacks, count};
  } else if (!is_word(L, index, "everything")) {
    luaL_error(L, "keep must be \"everything\", a number of units or a list of stack indexes");
  }
  return keep;
}

bardo_gamemode_items_looters_t to_looters(lua_State *L, int index) {
  bardo_gamemode_items_looters_t looters = {.tag = BARDO_GAMEMODE_ITEMS_LOOTERS_USUAL};
  if (is_word(L, index, "everyone")) {
    looters.tag = BARDO_GAMEMODE_ITEMS_LOOTERS_EVERYONE;
  } else if (lua_istable(L, index) && !has_metatable(L, index, LIFE_METATABLE)) {
    size_t count = lua_rawlen(L, index);
    uint64_t *players = lua_newuserdatauv(L, count * sizeof *players, 0);
    for (size_t i = 0; i < count; i++) {
      lua_rawgeti(L, index, (lua_Integer)i + 1);
      players[i] = to_player_id(L, lua_gettop(L));
      lua_pop(L, 1);
    }
    looters.tag = BARDO_GAMEMODE_ITEMS_LOOTERS_ONLY;
    looters.val.only = (bardo_gamemode_items_list_player_id_t){players, count};
  } else if (!lua_isnil(L, index) && !is_word(L, index, "usual")) {
    luaL_error(L, "looters must be \"usual\", \"everyone\" or a list of players");
  }
  return looters;
}

bardo_gamemode_env_audience_t to_audience(lua_State *L, int index) {
  bardo_gamemode_env_audience_t to = {.tag = BARDO_GAMEMODE_ENV_AUDIENCE_ALL};
  if (lua_istable(L, index) || lua_type(L, index) == LUA_TNUMBER) {
    to.tag = BARDO_GAMEMODE_ENV_AUDIENCE_PLAYER;
    to.val.player = to_player_id(L, index);
    return to;
  }
  const char *word = luaL_optstring(L, index, "all");
  if (strcmp(word, "server") == 0) {
    to.tag = BARDO_GAMEMODE_ENV_AUDIENCE_SERVER;
  } else if (strcmp(word, "all") != 0) {
    luaL_error(L, "emit to \"all\", \"server\", a life or a player id, not \"%s\"", word);
  }
  return to;
}

Holder to_holder(lua_State *L, int index) {
  enum { PLAYER, SLOT, GRAVE, PILE };
  static Shape shape = SHAPE("a holder", "player", "slot", "grave", "pile");
  Holder holder = {.tag = BARDO_GAMEMODE_HOLDERS_HOLDER_PLAYER};
  if (has_metatable(L, index, LIFE_METATABLE)) {
    holder.val.player = to_player_id(L, index);
    return holder;
  }
  int fields = unpack_fields(L, index, &shape);
  bool has_player = !lua_isnil(L, fields + PLAYER);
  bool has_slot = !lua_isnil(L, fields + SLOT);
  bool has_grave = !lua_isnil(L, fields + GRAVE);
  bool has_pile = !lua_isnil(L, fields + PILE);
  if (has_player + has_grave + has_pile != 1 || (has_slot && !has_player)) {
    luaL_error(L, "a holder has one of player (perhaps with slot), grave and pile");
  }
  if (has_pile) {
    holder.tag = BARDO_GAMEMODE_HOLDERS_HOLDER_PILE;
    holder.val.pile = to_new_pile(L, fields + PILE);
  } else if (has_grave) {
    holder.tag = BARDO_GAMEMODE_HOLDERS_HOLDER_GRAVE;
    holder.val.grave = to_text(L, fields + GRAVE, "a grave's id");
  } else if (has_slot) {
    holder.tag = BARDO_GAMEMODE_HOLDERS_HOLDER_SLOT;
    holder.val.slot.player = to_player_id(L, fields + PLAYER);
    holder.val.slot.name = to_text(L, fields + SLOT, "a slot");
  } else {
    holder.val.player = to_player_id(L, fields + PLAYER);
  }
  return holder;
}

JoinChoice to_join_choice(lua_State *L, int index) {
  JoinChoice choice = {.tag = EXPORTS_BARDO_GAMEMODE_PLAYER_EVENTS_JOIN_CHOICE_USUAL};
  if (lua_istable(L, index)) {
    choice.tag = EXPORTS_BARDO_GAMEMODE_PLAYER_EVENTS_JOIN_CHOICE_AT;
    choice.val.at = to_spawn(L, index);
  } else if (is_word(L, index, "hold")) {
    choice.tag = EXPORTS_BARDO_GAMEMODE_PLAYER_EVENTS_JOIN_CHOICE_HOLD;
  } else if (!lua_isnil(L, index) && !is_word(L, index, "usual")) {
    luaL_error(L, "return nothing, \"hold\" or a point");
  }
  return choice;
}
