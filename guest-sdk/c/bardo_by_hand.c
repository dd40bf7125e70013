// The values, calls and handler that have a shape of their own in C.
#include "bardo_internal.h"

bardo_gamemode_env_audience_t to_audience(const bardo_audience *to) {
  bardo_gamemode_env_audience_t made = {BARDO_GAMEMODE_ENV_AUDIENCE_PLAYER, .val.player = *to};
  if (*to == BARDO_TO_ALL) made.tag = BARDO_GAMEMODE_ENV_AUDIENCE_ALL;
  if (*to == BARDO_TO_SERVER) made.tag = BARDO_GAMEMODE_ENV_AUDIENCE_SERVER;
  return made;
}

static bardo_gamemode_items_looters_t to_looters(bardo_looters looters, const uint64_t *ids,
                                                 uint32_t count) {
  return (bardo_gamemode_items_looters_t){(uint8_t)looters, .val.only = {(uint64_t *)ids, count}};
}

bardo_gamemode_items_loss_t to_loss(const bardo_loss *loss) {
  bardo_gamemode_items_loss_t made = {
      .keep = {(uint8_t)loss->keep, .val.top = loss->keep_count},
      .rest = (uint8_t)loss->rest,
      .position.is_some = loss->position != NULL,
      .lifetime_ms = {loss->lifetime_ms > 0, loss->lifetime_ms},
      .looters = to_looters(loss->looters, loss->looter_ids, loss->looter_count),
  };
  if (loss->keep == BARDO_KEEP_STACKS) {
    made.keep.val.stacks = (gamemode_list_u32_t){(uint32_t *)loss->keep_stacks, loss->keep_count};
  }
  if (loss->position) made.position.val = to_vec3(loss->position);
  return made;
}

bardo_gamemode_holders_new_pile_t to_new_pile(const bardo_new_pile *pile) {
  return (bardo_gamemode_holders_new_pile_t){
      .position = to_vec3(&pile->position),
      .interior = pile->interior,
      .lifetime_ms = {pile->lifetime_ms > 0, pile->lifetime_ms},
      .looters = to_looters(pile->looters, pile->looter_ids, pile->looter_count),
  };
}

bardo_gamemode_holders_holder_t to_holder(const bardo_holder *holder) {
  typedef bardo_gamemode_holders_holder_t made;
  if (holder->pile) {
    return (made){BARDO_GAMEMODE_HOLDERS_HOLDER_PILE, .val.pile = to_new_pile(holder->pile)};
  }
  if (holder->grave) {
    return (made){BARDO_GAMEMODE_HOLDERS_HOLDER_GRAVE, .val.grave = to_text(holder->grave)};
  }
  if (holder->slot) {
    return (made){BARDO_GAMEMODE_HOLDERS_HOLDER_SLOT,
                  .val.slot = {holder->player, to_text(holder->slot)}};
  }
  return (made){BARDO_GAMEMODE_HOLDERS_HOLDER_PLAYER, .val.player = holder->player};
}

bardo_refusal bardo_set_respawn(bardo_life victim, int64_t delay_ms, const bardo_spawn *point) {
  // What no u32 holds goes as the largest, which the host refuses as `invalid-delay`.
  uint32_t delay = delay_ms >= 0 && delay_ms <= UINT32_MAX ? (uint32_t)delay_ms : UINT32_MAX;
  bardo_gamemode_types_life_t life = to_life(&victim);
  bardo_gamemode_types_spawn_t at = {};
  if (point) at = to_spawn(point);
  bardo_gamemode_respawn_error_t error;
  bool is_done = bardo_gamemode_respawn_set_respawn(
      &life, delay_ms == BARDO_DEFAULT_DELAY ? NULL : &delay, point ? &at : NULL, &error);
  return is_done ? BARDO_OK : respawn_refusal(&error);
}

bardo_refusal bardo_storage_set(const char *key, const char *value) {
  if (!value) return bardo_storage_remove(key);
  wire_text texts[] = {to_text(key), to_text(value)};
  bardo_gamemode_storage_error_t error;
  bool is_done = bardo_gamemode_storage_set(&texts[0], &texts[1], &error);
  return is_done ? BARDO_OK : storage_refusal(&error);
}

bardo_refusal bardo_timers_remaining_ms(const char *name, int64_t *remaining_ms) {
  wire_text text = to_text(name);
  gamemode_option_u32_t remaining = {.is_some = false};
  bardo_gamemode_timers_error_t error;
  bool is_done = bardo_gamemode_timers_remaining_ms(&text, &remaining, &error);
  *remaining_ms = remaining.is_some ? (int64_t)remaining.val : -1;
  return is_done ? BARDO_OK : timers_refusal(&error);
}

void exports_bardo_gamemode_player_events_player_join(
    bardo_gamemode_types_life_t *player, bool returning,
    exports_bardo_gamemode_player_events_join_choice_t *answer) {
  bardo_spawn point = {.data = NULL};
  answer->tag = BARDO_JOIN_USUAL;
  if (bardo_gamemode.player_join) {
    answer->tag = (uint8_t)bardo_gamemode.player_join(from_life(player), returning, &point);
  }
  if (answer->tag == BARDO_JOIN_AT) {
    answer->val.at = to_spawn(&point);
    if (point.data) copy_text(&answer->val.at.data.val);
  }
  bardo_end_call();
}
