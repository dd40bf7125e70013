// A C++ gamemode, which tries the C SDK's JSON readers on awkward text.
#include <bardo.h>

#include <cassert>
#include <string>

static std::string text(const char *json) { return bardo_json_text(json, "fallback"); }

// Reading this from its start for each item would take far more than a call's fuel.
static void walk_a_long_list() {
  std::string own = "[[0]";
  for (int i = 1; i < 2000; i++) own += ",[" + std::to_string(i) + "]";
  own += "]";
  const auto number = [](const char *list, size_t index) {
    return bardo_json_number(bardo_json_item(bardo_json_item(list, index), 0), -1);
  };
  const char *list = bardo_format("%s", own.c_str());
  for (size_t i = 0; i < 2000; i++) assert(number(list, i) == static_cast<double>(i));
  assert(number(list, 2000) == -1 && number(list, 20) == 20);

  // The same address, with the first two items made into one.
  assert(number(own.c_str(), 30) == 30);
  own.replace(0, 8, "[[0,  1]");
  assert(number(own.c_str(), 30) == 31);
}

static void game_event(const char *, const bardo_life *, const char *) {
  const char *json = R"( { "a\"" : {"b": "}],:"} , "b" : [ -1.5e1 , [2, 3], true, "x" ] } )";
  const char *list = bardo_json_field(json, "b");
  assert(text(bardo_json_field(bardo_json_field(json, "a\""), "b")) == "}],:");
  assert(bardo_json_number(bardo_json_item(list, 0), 0) == -15);
  assert(bardo_json_number(bardo_json_item(list, 1), 7) == 7);
  assert(bardo_json_bool(bardo_json_item(list, 2), false));
  assert(text(bardo_json_item(list, 3)) == "x");
  assert(!bardo_json_item(list, 4) && !bardo_json_item("[ ]", 0) && !bardo_json_item(json, 0));
  assert(!bardo_json_field(json, "c") && !bardo_json_field("{}", "") &&
         !bardo_json_field(nullptr, ""));

  assert(text(R"("\u00e9\ud83d\ude00\n\/\ud83d")") == "é😀\n/\uFFFD");
  assert(text(bardo_json_quote("\"\\\x01é")) == "\"\\\x01é");
  for (const char *cut : {"\"", "\"a\\", "{\"a", "{\"a\":", "[\"", ""}) {
    assert(text(cut) == "fallback" && !bardo_json_field(cut, "b") && !bardo_json_item(cut, 1));
  }
  walk_a_long_list();
  bardo_emit("checked", nullptr, BARDO_TO_SERVER);
}

const bardo_handlers bardo_gamemode = {.game_event = game_event};
