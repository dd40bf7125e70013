// What a gamemode can say to any game, and hear from it. All of it is `static`, so it adds no name
// to a program that does not include it.
#ifndef BARDO_VOCABULARY_H
#define BARDO_VOCABULARY_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bardo.h"

// ---- Text for players. Each function is a `bardo_emit`, and takes its `to`.

// A line in the chat.
static inline bardo_refusal bardo_show_chat(const char *text, uint64_t to) {
  return bardo_emit("bardo:chat", bardo_format("{\"text\":%s}", bardo_json_quote(text)), to);
}

// Large text, for a few seconds.
static inline bardo_refusal bardo_show_announce(const char *text, uint64_t to) {
  return bardo_emit("bardo:announce", bardo_format("{\"text\":%s}", bardo_json_quote(text)), to);
}

// A line that stays on the screen until the same `id` replaces it. A NULL `text` clears it.
static inline bardo_refusal bardo_show_hud(const char *id, const char *text, uint64_t to) {
  const char *field = text ? bardo_format(",\"text\":%s", bardo_json_quote(text)) : "";
  return bardo_emit("bardo:hud", bardo_format("{\"id\":%s%s}", bardo_json_quote(id), field), to);
}

// Such a line with the time left after its text. It clears itself after the delay.
static inline bardo_refusal bardo_show_countdown(const char *id, const char *text,
                                                 uint32_t delay_ms, uint64_t to) {
  const char *data =
      bardo_format("{\"id\":%s,\"text\":%s,\"ends_at\":%" PRIu64 "}", bardo_json_quote(id),
                   bardo_json_quote(text), bardo_now_ms() + delay_ms);
  return bardo_emit("bardo:hud", data, to);
}

typedef struct {
  const char *name;
  double score;
} bardo_score_row;

// Replaces the scoreboard with these rows, in this order. No rows hides it. `title` may be NULL.
// A score that is not finite is BARDO_INVALID_DATA.
static inline bardo_refusal bardo_show_scoreboard(const char *title, const bardo_score_row *rows,
                                                  size_t count, uint64_t to) {
  char *data = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&data, &size);
  if (!out) return BARDO_OVER_LIMIT;
  (void)fputs("{\"rows\":[", out);
  for (size_t i = 0; i < count; i++) {
    (void)fprintf(out, "%s{\"name\":%s,\"score\":%.17g}", i ? "," : "",
                  bardo_json_quote(rows[i].name), rows[i].score);
  }
  (void)fprintf(out, "]%s%s}", title ? ",\"title\":" : "", title ? bardo_json_quote(title) : "");
  bardo_refusal refusal = fclose(out) ? BARDO_OVER_LIMIT : bardo_emit("bardo:scoreboard", data, to);
  free(data);
  return refusal;
}

// ---- What players type, which a game sends as the event `command`

typedef struct {
  const char *name;  // In lower case, without the slash.
  const char *text;  // All that follows the name.
  const char *args;  // The words after the name, as JSON: read them with `bardo_command_arg`.
} bardo_command;

// A word after the command's name, from 0; NULL past the last.
static inline const char *bardo_command_arg(const bardo_command *command, size_t index) {
  return bardo_json_text(bardo_json_item(command->args, index), NULL);
}

// Takes the arguments of `game_event`. False for another event, or one of another shape.
static inline bool bardo_command_read(const char *event, const char *data, bardo_command *command) {
  if (strcmp(event, "command") != 0) return false;
  command->name = bardo_json_text(bardo_json_field(data, "name"), NULL);
  command->text = bardo_json_text(bardo_json_field(data, "text"), "");
  command->args = bardo_json_field(data, "args");
  return command->name != NULL;
}

#endif
