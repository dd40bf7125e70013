// The whole engine as one translation unit, so that the compiler can inline the Lua API and drop
// the parts of libc that would import WASI.

#define LUA_CORE
#define LUA_LIB
#define LUA_COMPAT_5_3
#define lvm_c
#define ltable_c

// A fixed hash seed keeps the order of `pairs` the same in every run.
#define luai_makeseed(L) 0x42617264u
#define l_randomizePivot() 0x6f4c7561u

#define lua_writestring(text, length) output_write((text), (length))
#define lua_writeline() output_write("\n", 1)
#define lua_writestringerror(format, text) output_format((format), (text))

// The os library gets the world's clock, and nothing of a machine.
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#define time(unused) ((time_t)(bardo_gamemode_env_now_ms() / 1000))
#define getenv(name) ((void)(name), (const char *)NULL)
#define remove(path) ((void)(path), -1)
#define rename(from, to) ((void)(from), (void)(to), -1)
#define exit(status) ((void)(status), abort())
#define setlocale(category, name) ((void)(category), (void)(name), "C")

#include <luaconf.h>
#undef LUAI_FUNC
#undef LUAI_DDEC
#undef LUAI_DDEF
#undef LUA_API
#define LUAI_FUNC static
#define LUAI_DDEC(declaration)
#define LUAI_DDEF static
#define LUA_API static

#include "engine.h"

#include <lmem.h>
#undef luaM_error
#define luaM_error(L) (sample_position(L), luaD_throw((L), LUA_ERRMEM))

// clang-format off
#include <lzio.c>
#include <lctype.c>
#include <lopcodes.c>
#include <lmem.c>
#include <ldump.c>
#include <lstate.c>
#include <lgc.c>
#define luaC_step step_collector
#include <llex.c>
#include <lcode.c>
#include <lparser.c>
#include <ldebug.c>
#include <lfunc.c>
#include <lobject.c>
#include <ltm.c>
#include <lstring.c>
#include <ltable.c>
#include <ldo.c>

// For position.c. Every loop in the interpreter reads one of these operands or makes a call.
#define STEP() (l_unlikely(--steps_to_sample == 0) ? (savepc(L), sample_position(L)) : (void)0)
#undef GETARG_sJ
#undef GETARG_Bx
#define GETARG_sJ(i) (STEP(), getarg(i, POS_sJ, SIZE_sJ) - OFFSET_sJ)
#define GETARG_Bx(i) (STEP(), getarg(i, POS_Bx, SIZE_Bx))
#define luaD_precall(...) (STEP(), luaD_precall(__VA_ARGS__))
#define luaD_pretailcall(...) (STEP(), luaD_pretailcall(__VA_ARGS__))
#include <lvm.c>
#undef luaD_precall
#undef luaD_pretailcall

// The parser would give some errors to the message handler. The engine's ends the call, where `load`
// must return them.
static int parse_unhandled(lua_State *L, ZIO *input, const char *name, const char *mode) {
  ptrdiff_t handler = L->errfunc;
  L->errfunc = 0;
  int status = luaD_protectedparser(L, input, name, mode);
  L->errfunc = handler;
  return status;
}
#define luaD_protectedparser parse_unhandled
#include <lapi.c>

// scripts.c has the `luaL_loadfilex` that `dofile` and `loadfile` get.
#define luaL_loadfilex unused_loadfilex
#include <lauxlib.c>
#undef luaL_loadfilex

// A script that steers the collector finds it in Lua's usual mode.
#define lua_gc(L, ...) (o == LUA_GCCOUNT ? (void)0 : leave_collector_to_script(L), lua_gc(L, __VA_ARGS__))
#include <lbaselib.c>
#undef lua_gc
#include <lcorolib.c>
#include <lmathlib.c>
#include <loslib.c>
#include <lstrlib.c>
#include <ltablib.c>
#include <lutf8lib.c>
// `debug.debug` finds its standard input at an end.
#define fgets(buffer, size, stream) ((void)(buffer), (char *)NULL)
#include <ldblib.c>
#undef remove

// In place of lundump.c: Lua does not verify bytecode, so none is ever loaded.
LClosure *luaU_undump(lua_State *L, ZIO *input, const char *name) {
  (void)input;
  (void)name;
  luaO_pushfstring(L, "compiled Lua cannot be loaded; use its source text");
  luaD_throw(L, LUA_ERRSYNTAX);
}

// memory.c has all of the heap.
#define realloc(block, size) resize_for_bindings((block), (size))
#define free(block) ((void)resize_for_bindings((block), 0))
#include <interpreter.c>

#include "api.c"
#include "choices.c"
#include "decimals.c"
#include "events.c"
#include "generated/calls.c"
#include "generated/handlers.c"
#include "generated/types.c"
#include "handler_names.c"
#include "json_decode.c"
#include "json_encode.c"
#include "libraries.c"
#include "memory.c"
#include "old_names.c"
#include "output.c"
#include "points.c"
#include "position.c"
#include "require.c"
#include "scripts.c"
#include "shapes.c"
#include "show.c"
#include "streams.c"
#include "time_and_chance.c"
#include "values.c"
// Last, since it takes back a name of Lua's.
#include "collector.c"
// clang-format on
