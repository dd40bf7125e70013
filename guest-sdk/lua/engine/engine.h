// What the engine's files share.
#pragma once

#include <interpreter.h>
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

typedef interpreter_string_t Text;
typedef bardo_gamemode_types_life_t Life;
typedef bardo_gamemode_types_vec3_t Vec3;
typedef bardo_gamemode_types_spawn_t Spawn;
typedef bardo_gamemode_items_stack_t Stack;

// Registry slots, after the two that Lua keeps there.
enum { LIFE_METATABLE = LUA_RIDX_LAST + 1, LIST_METATABLE };

// memory.c
void *allocate(void *unused, void *block, size_t old_size, size_t new_size);
void *resize_for_bindings(void *block, size_t size);

// events.c. The host raises `start` first on every instance, which creates this.
extern lua_State *script;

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
enum { MOST_FIELDS = 9 };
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
void push_list(lua_State *L, size_t length);
void push_life(lua_State *L, const Life *maybe_life);
void push_vec3(lua_State *L, const Vec3 *position);
void push_spawn(lua_State *L, const Spawn *point);
void push_stack(lua_State *L, const Stack *stack);
void push_data(lua_State *L, const Text *maybe_json);
bool has_metatable(lua_State *L, int index, int registry_slot);
Text to_text(lua_State *L, int index, const char *what);
double to_number(lua_State *L, int index, const char *what);
uint32_t to_u32(lua_State *L, int index, const char *what);
uint64_t to_player_id(lua_State *L, int index);
Life to_life(lua_State *L, int index);
Vec3 to_vec3(lua_State *L, int index);
interpreter_option_string_t to_data(lua_State *L, int index);
_Noreturn void wrong_type(lua_State *L, int index, const char *what, const char *expected);
int push_refusal(lua_State *L, const char *const *codes, int count, int tag, Text *other);

// Returns `nil, "code"`. `codes` lists an error's cases in WIT order, without the last, `other`.
#define REFUSE(L, codes, error) \
  push_refusal(L, codes, COUNT(codes), (error).tag, &(error).val.other)
#define ACCEPT(L) (lua_pushboolean(L, true), 1)

// json_encode.c and json_decode.c. A null is nil, except in a list, where it is `JSON_NULL`.
#define JSON_NULL NULL
#define JSON_MAX_DEPTH 256
Text push_json_text(lua_State *L, int index);
void push_json_value(lua_State *L, const Text *json);

// api_*.c
Spawn to_spawn(lua_State *L, int index);
int emit(lua_State *L, Text name, int data_index, int audience_index);
extern const luaL_Reg respawn_methods[], player_methods[], item_methods[];
extern const luaL_Reg env_functions[], json_functions[], player_functions[], item_functions[];
extern const luaL_Reg storage_functions[], timer_functions[], show_functions[];

// libraries.c
void open_libraries(lua_State *L);

// scripts.c
void open_require(lua_State *L);
void push_entry_script(lua_State *L);

// handler_names.c
void check_handler_names(lua_State *L, const Shape *handlers);
