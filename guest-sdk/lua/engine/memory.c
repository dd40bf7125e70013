// The heap. Most of Lua's blocks are small and short-lived, and it says how large a block was when
// it frees one, so free lists by size need no headers and a few instructions. Free neighbours are
// joined only when that spares growing. The C library's allocator would round every block up to a
// power of two and never join any, which wastes half of a mod's memory.
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "engine.h"

#include <lgc.h>
#include <lstate.h>

// Sizes are rounded up to a class: by grains when small, and then in 8 steps to each doubling.
enum { GRAIN = 8, SMALL_CLASSES = 32, STEPS = 8, CLASSES = SMALL_CLASSES + 23 * STEPS + 1 };
enum { LARGEST_SMALL = SMALL_CLASSES * GRAIN, LARGEST = 1 << 30, PAGE = 65536 };
// Most scripts stay under this, and so need no heap for exceptions until they throw.
enum { SMALL_HEAP = 4 * PAGE };
// Joining needs a bit for each grain, and that room is kept free above the heap.
enum { WORD_BITS = 32, BYTES_PER_WORD = WORD_BITS * GRAIN, HEAP_PER_MAP = 8 * GRAIN };

typedef struct FreeBlock {
  struct FreeBlock *next;
} FreeBlock;

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name for the end of static data.
extern char __heap_base[];

static FreeBlock *free_blocks[CLASSES];
static size_t heap_bytes;
// The free stretch that new blocks are cut from.
static char *stretch;
static size_t stretch_left;
// When joining did not help, it is not tried again before the heap has this size.
static size_t next_join_at;

static size_t class_of(size_t size) {
  if (size <= LARGEST_SMALL) return (size + GRAIN - 1) / GRAIN;
  size_t doublings = 23 - (size_t)__builtin_clz(size - 1);
  return SMALL_CLASSES + (doublings - 1) * STEPS + ((size - 1) >> (doublings + 5)) + 1;
}

static size_t size_of(size_t size_class) {
  if (size_class <= SMALL_CLASSES) return size_class * GRAIN;
  size_t step = size_class - SMALL_CLASSES - 1;
  return (STEPS + 1 + step % STEPS) << (step / STEPS + 5);
}

static void return_block(void *block, size_t size_class) {
  ((FreeBlock *)block)->next = free_blocks[size_class];
  free_blocks[size_class] = block;
}

// Lists what is left of the stretch, and makes this the new one.
static void set_stretch(char *start, size_t size) {
  while (stretch_left > 0) {
    size_t size_class = stretch_left < LARGEST ? class_of(stretch_left + 1) - 1 : class_of(LARGEST);
    return_block(stretch, size_class);
    stretch += size_of(size_class);
    stretch_left -= size_of(size_class);
  }
  stretch = start;
  stretch_left = size;
}

static bool stretch_from_list(size_t least_class) {
  for (size_t size_class = least_class; size_class < CLASSES; size_class++) {
    FreeBlock *block = free_blocks[size_class];
    if (!block) continue;
    free_blocks[size_class] = block->next;
    set_stretch((char *)block, size_of(size_class));
    return true;
  }
  return false;
}

// A yield and a caught error are wasm exceptions. The host makes their heap at the first throw,
// under the same limit as this one, which never shrinks. So one is thrown while there is still
// room.
static __attribute__((noinline)) void throw_once(void) {
  static bool has_thrown;
  jmp_buf here;
  if (has_thrown) return;
  has_thrown = true;
  if (setjmp(here) == 0) longjmp(here, 1);
}

static bool stretch_from_growth(size_t size) {
  if (heap_bytes + size > SMALL_HEAP) throw_once();
  char *end = __heap_base + heap_bytes;
  size_t kept = stretch + stretch_left == end ? stretch_left : 0;
  uint64_t wanted = (uint64_t)heap_bytes + size - kept + BYTES_PER_WORD;
  uint64_t pages = ((uintptr_t)__heap_base + wanted + wanted / HEAP_PER_MAP) / PAGE + 1;
  size_t had = __builtin_wasm_memory_size(0);
  if (pages < had) pages = had;
  if (pages >= PAGE || __builtin_wasm_memory_grow(0, (size_t)pages - had) == SIZE_MAX) return false;
  size_t room = (size_t)pages * PAGE - (uintptr_t)__heap_base;
  size_t grown = room / (BYTES_PER_WORD + sizeof(uint32_t)) * BYTES_PER_WORD;
  stretch_left -= kept;
  set_stretch(end - kept, kept + grown - heap_bytes);
  heap_bytes = grown;
  return true;
}

// Each free block flips the bit of its first grain and the one after its last. Where two touch, the
// flips cancel, so the bits that remain are the ends of the joined stretches.
static void join_free_blocks(void) {
  uint32_t *map = (uint32_t *)(__heap_base + heap_bytes);
  size_t words = heap_bytes / BYTES_PER_WORD;
  set_stretch(NULL, 0);
  memset(map, 0, words * sizeof *map);
  for (size_t size_class = 1; size_class < CLASSES; size_class++) {
    size_t grains = size_of(size_class) / GRAIN;
    for (FreeBlock *block = free_blocks[size_class]; block; block = block->next) {
      size_t first = (size_t)((char *)block - __heap_base) / GRAIN;
      size_t after = first + grains;
      map[first / WORD_BITS] ^= 1U << first % WORD_BITS;
      if (after / WORD_BITS < words) map[after / WORD_BITS] ^= 1U << after % WORD_BITS;
    }
    free_blocks[size_class] = NULL;
  }
  char *start = NULL;
  for (size_t word = 0; word < words; word++) {
    for (uint32_t bits = map[word]; bits; bits &= bits - 1) {
      char *edge = __heap_base + word * BYTES_PER_WORD + (size_t)__builtin_ctz(bits) * GRAIN;
      if (start) set_stretch(start, (size_t)(edge - start));
      start = start ? NULL : edge;
    }
  }
  if (start) set_stretch(start, (size_t)((char *)map - start));
}

static bool stretch_from_joining(size_t size_class) {
  join_free_blocks();
  return stretch_left >= size_of(size_class) || stretch_from_list(size_class);
}

static bool is_mostly_free(void) {
  return script && heap_bytes >= next_join_at && heap_bytes / 2 > gettotalbytes(G(script)) + PAGE;
}

// Finds a stretch for a block of this class, by the cheapest means that works.
static __attribute__((noinline)) bool find_stretch(size_t size_class) {
  // Small blocks are left for their own sizes.
  if (stretch_from_list(size_class > SMALL_CLASSES ? size_class : SMALL_CLASSES + 1)) return true;
  if (is_mostly_free()) {
    if (stretch_from_joining(size_class)) return true;
    next_join_at = heap_bytes + heap_bytes / 4;
  }
  if (stretch_from_growth(size_of(size_class)) || stretch_from_list(size_class)) return true;
  // Lua would collect for its own blocks, but not for a buffer's or the host's.
  if (script && !G(script)->gcstopem) luaC_fullgc(script, true);
  return stretch_from_joining(size_class) || stretch_from_growth(size_of(size_class));
}

static void *take_block(size_t size) {
  if (size > LARGEST) return NULL;
  size_t size_class = class_of(size);
  FreeBlock *block = free_blocks[size_class];
  if (block) {
    free_blocks[size_class] = block->next;
    return block;
  }
  size = size_of(size_class);
  if (stretch_left < size && !find_stretch(size_class)) return NULL;
  stretch += size;
  stretch_left -= size;
  return stretch - size;
}

void *allocate(void *unused, void *block, size_t old_size, size_t new_size) {
  (void)unused;
  if (!block) return new_size ? take_block(new_size) : NULL;
  void *moved = NULL;
  if (new_size > 0) {
    if (new_size <= LARGEST && class_of(new_size) == class_of(old_size)) return block;
    moved = take_block(new_size);
    if (!moved) return NULL;
    memcpy(moved, block, old_size < new_size ? old_size : new_size);
  }
  return_block(block, class_of(old_size));
  return moved;
}

// The bindings do not say how large a block was, so theirs begin with their size.
void *resize_for_bindings(void *block, size_t size) {
  size_t *header = block ? (size_t *)((char *)block - GRAIN) : NULL;
  if (size > LARGEST) return NULL;
  header = allocate(NULL, header, header ? *header : 0, size ? size + GRAIN : 0);
  if (!header) return NULL;
  *header = size + GRAIN;
  return (char *)header + GRAIN;
}
