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

// Each export ends with this, and `start` begins with the other.
void bardo_end_call(void);
void bardo_begin(void);
// Tells the host of each handler since 1.0 that the gamemode has left out.
void bardo_declare_handlers(void);
void bardo_declare(const char *handler, uint32_t level, bool is_defined);

// The host writes into scratch memory, so its text already ends in a NUL.
static inline const char *from_text(wire_text text) { return (const char *)text.ptr; }

static inline wire_text to_text(const char *text) {
  wire_text made;
  gamemode_string_set(&made, text ? text : "");
  return made;
}

// The bindings free an answer's text, once the host has read it.
static inline void copy_text(wire_text *text) {
  if (text->len > 0) gamemode_string_dup_n(text, from_text(*text), text->len);
}

// bardo_by_hand.c. They are linked beside the author's own functions, so their names need a prefix.
#define to_audience bardo_wire_audience
#define to_loss bardo_wire_loss
#define to_new_pile bardo_wire_new_pile
#define to_holder bardo_wire_holder
bardo_gamemode_env_audience_t to_audience(const bardo_audience *to);
bardo_gamemode_items_loss_t to_loss(const bardo_loss *loss);
bardo_gamemode_holders_new_pile_t to_new_pile(const bardo_new_pile *pile);
bardo_gamemode_holders_holder_t to_holder(const bardo_holder *holder);

#include "generated/convert.h"

#endif
