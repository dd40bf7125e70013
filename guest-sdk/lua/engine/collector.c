// The collector's mode. A small heap is mostly the libraries, which the generational mode does not
// mark again, so it can afford to leave little garbage. On a large heap that mode can cost more,
// and all at once, so there it ends for good.
#include "engine.h"

#include <lgc.h>
#include <lstate.h>

#undef luaC_step

enum { MOST_GENERATIONAL_BYTES = 1 << 17 };

static bool is_ours;

void start_collector(lua_State *L) {
  is_ours = true;
  luaC_changemode(L, KGC_GEN);
}

// Not from a finalizer, which runs in the middle of a collection.
void leave_collector_to_script(lua_State *L) {
  if (!is_ours || G(L)->gcstp & GCSTPGC) return;
  is_ours = false;
  luaC_changemode(L, KGC_INC);
}

void step_collector(lua_State *L) {
  if (gettotalbytes(G(L)) > MOST_GENERATIONAL_BYTES) leave_collector_to_script(L);
  luaC_step(L);
}
