// What the engine's files share.
#pragma once

#include <interpreter.h>
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include "generated/api.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

typedef interpreter_string_t Text;
typedef bardo_gamemode_types_life_t Life;
typedef bardo_gamemode_types_vec3_t Vec3;
typedef bardo_gamemode_types_spawn_t Spawn;
typedef bardo_gamemode_items_stack_t Stack;
typedef bardo_gamemode_holders_holder_t Holder;
typedef exports_bardo_gamemode_player_events_join_choice_t JoinChoice;

// Registry slots, after the two that Lua keeps there.
enum { LIFE_METATABLE = LUA_RIDX_LAST + 1, LIST_METATABLE };

// memory.c
void *allocate(void *unused, void *block, size_t old_size, size_t new_size);
void *resize_for_bindings(void *block, size_t size);

// collector.c
void start_collector(lua_State *L);
void step_collector(lua_State *L);
void leave_collector_to_script(lua_State *L);

// events.c. The host raises `start` first on every instance, which creates this.
extern lua_State *script;
bool push_handler(int handler);
void call_handler(int arguments, int results);
void read_answer(int handler, lua_CFunction reader, void *answer);

// decimals.c. The value is `digits` times ten to the `exponent`.
typedef struct {
  uint64_t digits;
  int exponent;
} Decimal;
double decimal_to_float(Decimal decimal);
Decimal float_to_decimal(double value);

// output.c
size_t valid_utf8_prefix(const char *text, size_t length);
void output_write(const char *text, size_t length);
void output_format(const char *format, const char *text);
void output_flush(void);
void log_text(bardo_gamemode_env_level_t level, const char *text, size_t length);
_Noreturn void fail(const char *message, const char *backtrace);

// position.c
extern uint32_t steps_to_sample;
void restart_sampling(void);
void sample_position(lua_State *L);

// shapes.c
enum { MOST_FIELDS = HANDLER_COUNT };
typedef struct {
  const char *what;
  int count;
  const char *names[MOST_FIELDS];
  // Filled in at first use.
  struct Table *template;
  struct TString *keys[MOST_FIELDS];
  uint8_t nodes[MOST_FIELDS];
} Shape;
#define SHAPE(name, ...)                                                                    \
  {                                                                                         \
    .what = (name), .count = COUNT(((const char *[]){__VA_ARGS__})), .names = {__VA_ARGS__} \
  }
void pack_fields(lua_State *L, Shape *shape);
int unpack_fields(lua_State *L, int index, Shape *shape);
bool push_function_field(lua_State *L, int index, Shape *shape, int field);
int visible_arguments(lua_State *L);
bool peek_integer(lua_State *L, int index, Shape *shape, int field, uint64_t *integer);

// values.c
#define OPTIONAL(option) ((option).is_some ? &(option).val : NULL)
void push_text(lua_State *L, const Text *text);
void set_text(lua_State *L, const char *field, const Text *maybe_text);
void set_integer(lua_State *L, const char *field, lua_Integer value);
void push_u64(lua_State *L, uint64_t value);
void push_list(lua_State *L, size_t length);
void push_life(lua_State *L, const Life *maybe_life);
void push_vec3(lua_State *L, const Vec3 *position);
void push_spawn(lua_State *L, const Spawn *point);
void push_spawn_point(lua_State *L, const bardo_gamemode_env_spawn_point_t *point);
void push_stack(lua_State *L, const Stack *stack);
void push_carried_stack(lua_State *L, const bardo_gamemode_items_carried_stack_t *carried);
void push_data(lua_State *L, const Text *maybe_json);
bool has_metatable(lua_State *L, int index, int registry_slot);
Text to_text(lua_State *L, int index, const char *what);
void copy_text(Text *text);
bool to_boolean(lua_State *L, int index, const char *what);
uint8_t to_word(lua_State *L, int index, const char *what, const char *const *words);
void *make_room_for_list(lua_State *L, int index, const char *what, size_t size, size_t *length);
int push_item(lua_State *L, int list, size_t at);
double to_number(lua_State *L, int index, const char *what);
uint32_t to_u32(lua_State *L, int index, const char *what);
uint64_t to_u64(lua_State *L, int index, const char *what);
uint64_t to_player_id(lua_State *L, int index);
Life to_life(lua_State *L, int index);
Vec3 to_vec3(lua_State *L, int index);
interpreter_option_string_t to_data(lua_State *L, int index);
_Noreturn void wrong_type(lua_State *L, int index, const char *what, const char *expected);
// Returns `nil, "code"`. `codes` lists an error's cases in WIT order, without the last, `other`.
int push_refusal(lua_State *L, const char *const *codes, int count, int tag, Text *other);
#define ACCEPT(L) (lua_pushboolean(L, true), 1)

// json_encode.c and json_decode.c. A null is nil, except in a list, where it is `JSON_NULL`.
#define JSON_NULL NULL
#define JSON_MAX_DEPTH 256
Text push_json_text(lua_State *L, int index);
void push_json_value(lua_State *L, const Text *json);

// points.c and choices.c
Spawn to_spawn(lua_State *L, int index);
Stack to_stack(lua_State *L, int index);
bardo_gamemode_items_keep_t to_keep(lua_State *L, int index);
bardo_gamemode_items_looters_t to_looters(lua_State *L, int index);
bardo_gamemode_env_audience_t to_audience(lua_State *L, int index);
Holder to_holder(lua_State *L, int index);
JoinChoice to_join_choice(lua_State *L, int index);

// generated/. A level is the number after the dot in the manifest's `api`.
typedef struct {
  // Empty for `bardo` itself, and "life" for a method.
  const char *module;
  const char *name;
  lua_CFunction function;
  uint32_t level;
} Binding;
typedef struct {
  const char *wit_name;
  uint32_t level;
} Level;
extern const Binding bindings[];
extern Shape handlers;
extern const Level handler_levels[];

// api.c and show.c
extern uint32_t api_level;
int open_bardo(lua_State *L);
const char *with_level_hint(lua_State *L, const char *message);
extern const luaL_Reg show_functions[];

// libraries.c
void open_libraries(lua_State *L);

// time_and_chance.c
void bind_time_and_chance_to_world(lua_State *L);

// old_names.c
void add_old_names(lua_State *L);
const char *with_advice(lua_State *L, const char *message);

// streams.c
int open_io(lua_State *L);

// require.c
void open_require(lua_State *L);

// scripts.c
bool has_script(const char *name);
int load_script_file(lua_State *L, const char *name, const char *mode);
void push_entry_script(lua_State *L);

// handler_names.c
void check_handler_names(lua_State *L);
