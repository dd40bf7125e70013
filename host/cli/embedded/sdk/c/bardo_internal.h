// What the SDK's files share. `bardo build` generates gamemode.h from wit/.
#ifndef BARDO_INTERNAL_H
#define BARDO_INTERNAL_H

#include <gamemode.h>

#include "bardo.h"

typedef gamemode_string_t wire_text;

// Memory that lasts until the handler returns. It is zeroed, and has one more zero at its end.
void *bardo_scratch(size_t size);
// Whether this is the start of such memory.
bool bardo_is_scratch(const void *start);
// Forgets where `bardo_json_item` last was, since that memory is about to be freed.
void bardo_json_end_call(void);

// The host writes into scratch memory, so its text already ends in a NUL.
static inline const char *from_text(wire_text text) { return (const char *)text.ptr; }

static inline const char *from_option(gamemode_option_string_t text) {
  return text.is_some ? from_text(text.val) : NULL;
}

static inline gamemode_option_string_t to_option(const char *text) {
  gamemode_option_string_t option = {.is_some = text != NULL};
  gamemode_string_set(&option.val, text ? text : "");
  return option;
}

static inline bardo_life from_life(bardo_gamemode_types_life_t life) {
  return (bardo_life){life.player, life.number};
}

static inline bardo_vec3 from_vec3(bardo_gamemode_types_vec3_t position) {
  return (bardo_vec3){position.x, position.y, position.z};
}

static inline bardo_gamemode_types_vec3_t to_vec3(bardo_vec3 position) {
  return (bardo_gamemode_types_vec3_t){position.x, position.y, position.z};
}

static inline bardo_spawn from_spawn(const bardo_gamemode_types_spawn_t *point) {
  return (bardo_spawn){from_vec3(point->position), point->heading, point->interior,
                       from_option(point->data)};
}

static inline bardo_gamemode_types_spawn_t to_spawn(const bardo_spawn *point) {
  return (bardo_gamemode_types_spawn_t){to_vec3(point->position), point->heading, point->interior,
                                        to_option(point->data)};
}

static inline bardo_stack from_stack(const bardo_gamemode_items_stack_t *stack) {
  return (bardo_stack){from_text(stack->item), stack->quantity, from_option(stack->data)};
}

#endif
