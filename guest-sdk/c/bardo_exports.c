// Passes the component's exports on to the author's handlers, and owns the memory of each call.
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bardo_internal.h"

typedef bardo_gamemode_types_life_t wire_life;

typedef struct scratch_block {
  struct scratch_block *older;
  alignas(max_align_t) char bytes[];
} scratch_block;

static scratch_block *newest_block;

static _Noreturn void fail(const char *message, const char *backtrace) {
  gamemode_option_string_t texts[] = {to_option(message), to_option(backtrace)};
  (void)fflush(stdout);
  bardo_gamemode_env_fail(&texts[0].val, &texts[1].val);
  abort();
}

// The build renames libc's `__assert_fail`, which `assert` calls, to this.
_Noreturn void bardo_assert_fail(const char *test, const char *file, int line,
                                 const char *function) {
  fail(bardo_format("%s:%d: assertion failed: %s", file, line, test),
       bardo_format("%s:%d: in %s", file, line, function));
}

void *bardo_scratch(size_t size) {
  scratch_block *block = size < SIZE_MAX / 2 ? calloc(1, sizeof *block + size + 1) : NULL;
  if (!block) fail("out of memory", "");
  block->older = newest_block;
  newest_block = block;
  return block->bytes;
}

bool bardo_is_scratch(const void *start) {
  const scratch_block *block = newest_block;
  while (block && block->bytes != start) block = block->older;
  return block != NULL;
}

// The host asks here for the memory of every string and list that it passes in.
__attribute__((export_name("cabi_realloc"))) void *cabi_realloc(void *old, size_t old_size,
                                                                size_t align, size_t size) {
  (void)align;
  void *fresh = bardo_scratch(size);
  return old ? memcpy(fresh, old, old_size < size ? old_size : size) : fresh;
}

static void end_call(void) {
  (void)fflush(stdout);
  bardo_json_end_call();
  while (newest_block) {
    scratch_block *block = newest_block;
    newest_block = block->older;
    free(block);
  }
}

static const char *from_maybe_text(const wire_text *text) { return text ? from_text(*text) : NULL; }

void exports_bardo_gamemode_start_events_start(wire_text *settings) {
  srand((unsigned)(bardo_random() * 0x1p32));
  if (bardo_gamemode.start) bardo_gamemode.start(from_text(*settings));
  end_call();
}

void exports_bardo_gamemode_death_events_player_death(bardo_gamemode_types_death_t *death) {
  bardo_life killer = death->killer.is_some ? from_life(death->killer.val) : (bardo_life){0, 0};
  bardo_death details = {
      .victim = from_life(death->victim),
      .killer = death->killer.is_some ? &killer : NULL,
      .weapon = from_text(death->weapon),
      .body_part = from_text(death->body_part),
      .position = from_vec3(death->position),
      .interior = death->interior,
      .at_ms = death->at_ms,
  };
  if (bardo_gamemode.player_death) bardo_gamemode.player_death(&details);
  end_call();
}

void exports_bardo_gamemode_player_events_player_join(
    wire_life *player, bool returning, exports_bardo_gamemode_player_events_join_choice_t *ret) {
  bardo_spawn point = {.data = NULL};
  ret->tag = BARDO_JOIN_USUAL;
  if (bardo_gamemode.player_join) {
    ret->tag = (uint8_t)bardo_gamemode.player_join(from_life(*player), returning, &point);
  }
  if (ret->tag == BARDO_JOIN_AT) {
    // The bindings free the answer's text, once the host has read it.
    ret->val.at = to_spawn(&point);
    if (point.data) ret->val.at.data.val.ptr = (uint8_t *)strdup(point.data);
  }
  end_call();
}

void exports_bardo_gamemode_player_events_player_leave(wire_life *player) {
  if (bardo_gamemode.player_leave) bardo_gamemode.player_leave(from_life(*player));
  end_call();
}

void exports_bardo_gamemode_player_events_player_spawn(
    wire_life *player, bardo_gamemode_types_spawn_t *point,
    exports_bardo_gamemode_player_events_spawn_cause_t cause) {
  bardo_spawn at = from_spawn(point);
  if (bardo_gamemode.player_spawn) {
    bardo_gamemode.player_spawn(from_life(*player), &at, (bardo_spawn_cause)cause);
  }
  end_call();
}

void exports_bardo_gamemode_timer_events_timer(wire_text *name, wire_text *maybe_data) {
  if (bardo_gamemode.timer) bardo_gamemode.timer(from_text(*name), from_maybe_text(maybe_data));
  end_call();
}

void exports_bardo_gamemode_game_events_game_event(wire_text *name, wire_life *maybe_player,
                                                   wire_text *maybe_data) {
  bardo_life player = maybe_player ? from_life(*maybe_player) : (bardo_life){0, 0};
  if (bardo_gamemode.game_event) {
    bardo_gamemode.game_event(from_text(*name), maybe_player ? &player : NULL,
                              from_maybe_text(maybe_data));
  }
  end_call();
}

static bardo_grave from_grave(const exports_bardo_gamemode_grave_events_grave_t *grave) {
  return (bardo_grave){from_text(grave->id), grave->pile, from_life(grave->owner),
                       from_vec3(grave->position), grave->interior};
}

void exports_bardo_gamemode_grave_events_grave_looted(
    exports_bardo_gamemode_grave_events_grave_t *grave, wire_life *looter,
    exports_bardo_gamemode_grave_events_list_stack_t *taken) {
  bardo_grave looted = from_grave(grave);
  bardo_stack *stacks = bardo_scratch(taken->len * sizeof *stacks);
  for (size_t i = 0; i < taken->len; i++) stacks[i] = from_stack(&taken->ptr[i]);
  if (bardo_gamemode.grave_looted) {
    bardo_gamemode.grave_looted(&looted, from_life(*looter), stacks, taken->len);
  }
  end_call();
}

void exports_bardo_gamemode_grave_events_grave_expired(
    exports_bardo_gamemode_grave_events_grave_t *grave) {
  bardo_grave expired = from_grave(grave);
  if (bardo_gamemode.grave_expired) bardo_gamemode.grave_expired(&expired);
  end_call();
}
