// What every call of a handler has: its memory, its beginning and end, and its faults.
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bardo_internal.h"

typedef struct scratch_block {
  struct scratch_block *older;
  alignas(max_align_t) char bytes[];
} scratch_block;

static scratch_block *newest_block;

static _Noreturn void fail(const char *message, const char *backtrace) {
  wire_text texts[] = {to_text(message), to_text(backtrace)};
  (void)fflush(stdout);
  bardo_gamemode_env_fail(&texts[0], &texts[1]);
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

void bardo_end_call(void) {
  (void)fflush(stdout);
  bardo_json_end_call();
  while (newest_block) {
    scratch_block *block = newest_block;
    newest_block = block->older;
    free(block);
  }
}

void bardo_begin(void) {
  srand((unsigned)(bardo_random() * 0x1p32));
  bardo_declare_handlers();
}

void bardo_declare(const char *handler, uint32_t level, bool is_defined) {
  bool is_in_level = level <= bardo_gamemode_sdk_api_level();
  if (is_defined && !is_in_level) {
    fail(bardo_format("the handler `%s` needs `api = \"1.%u\"` in gamemode.toml", handler, level),
         "");
  }
  wire_text name = to_text(handler);
  if (!is_defined && is_in_level) bardo_gamemode_sdk_lacks(&name);
}
