// Uses every import and export, and reports what it sees. The other languages do the same.
#include <assert.h>
#include <bardo.h>
#include <bardo_vocabulary.h>
#include <math.h>
#include <string.h>

static const bardo_spawn POINT = {{1.5, 2, -3}, 450, 7, "{\"shield\":true}"};

// Each of these gives JSON.
static const char *text(const char *value) { return bardo_json_quote(value); }
static const char *data(const char *json) { return json ? json : "null"; }
static const char *flag(bool value) { return value ? "true" : "false"; }
static const char *real(double value) { return bardo_format("%.17g", value); }
static const char *whole(uint64_t value) { return bardo_format("%llu", value); }
static const char *code(bardo_refusal refusal) { return text(bardo_refusal_code(refusal)); }

static const char *life(bardo_life value) {
  return bardo_format("{\"player\":%s,\"number\":%s}", whole(value.player), whole(value.number));
}

static const char *vec3(bardo_vec3 at) {
  return bardo_format("{\"x\":%s,\"y\":%s,\"z\":%s}", real(at.x), real(at.y), real(at.z));
}

static const char *append(const char *list, const char *item) {
  return bardo_format("%.*s%s%s]", (int)strlen(list) - 1, list, list[1] == ']' ? "" : ",", item);
}

static void note(const char *name, const char *const *values) {
  const char *list = "[]";
  for (; *values; values++) list = append(list, *values);
  bardo_emit(name, list, BARDO_TO_SERVER);
}

#define NOTE(name, ...) note(name, (const char *[]){__VA_ARGS__, NULL})

static bool is(const char *a, const char *b) { return strcmp(a, b) == 0; }

static void start(const char *settings) {
  const char *greeting = bardo_json_text(bardo_json_field(settings, "greeting"), NULL);
  NOTE("start", text(greeting), whole(bardo_now_ms()));
  bardo_log(BARDO_DEBUG, "debug");
  bardo_log(BARDO_INFO, "info");
  bardo_log(BARDO_WARN, "warn");
  bardo_log(BARDO_ERROR, "error");
}

static bardo_player info(bardo_life of) {
  bardo_player player;
  bardo_players_get(of.player, &player);
  return player;
}

static bardo_join_choice player_join(bardo_life joined, bool returning, bardo_spawn *point) {
  static const char *const states[] = {"waiting", "alive", "dead", "respawning"};
  bardo_player player = info(joined);
  NOTE("join", life(joined), flag(returning), text(player.key), text(player.name),
       text(player.team), text(states[player.state]), flag(player.online));
  *point = POINT;
  if (is(player.key, "held")) return BARDO_JOIN_HOLD;
  return is(player.key, "placed") ? BARDO_JOIN_AT : BARDO_JOIN_USUAL;
}

static void player_leave(bardo_life left) {
  bardo_player player = info(left);
  NOTE("leave", life(player.life), flag(player.online), vec3(player.position),
       whole(player.interior));
}

static void player_spawn(bardo_life player, const bardo_spawn *point, bardo_spawn_cause cause) {
  static const char *const causes[] = {"join", "respawn", "forced"};
  NOTE("spawn", life(player), vec3(point->position), real(point->heading), whole(point->interior),
       data(point->data), text(causes[cause]));
}

static bardo_loss loss_for(const bardo_death *death) {
  static const bardo_vec3 position = {4, 0, 4};
  static const uint32_t first = 0;
  if (is(death->weapon, "top") && death->killer) {
    return (bardo_loss){.keep = BARDO_KEEP_TOP,
                        .keep_count = 1,
                        .rest = BARDO_REST_PILE,
                        .position = &position,
                        .lifetime_ms = 5000,
                        .looters = BARDO_LOOTERS_ONLY,
                        .looter_count = 1,
                        .looter_ids = &death->killer->player};
  }
  if (is(death->weapon, "stacks")) {
    return (bardo_loss){.keep = BARDO_KEEP_STACKS,
                        .keep_count = 1,
                        .keep_stacks = &first,
                        .looters = BARDO_LOOTERS_EVERYONE};
  }
  bool destroy = is(death->weapon, "destroy");
  return destroy ? (bardo_loss){.keep = BARDO_KEEP_TOP, .rest = BARDO_REST_DESTROY}
                 : (bardo_loss){.keep = BARDO_KEEP_EVERYTHING};
}

static void note_victim(bardo_life victim, bardo_vec3 position) {
  static const char *const zones[] = {"none", "safe", "wilderness"};
  const char *cause = NULL;
  bool in_duel = false;
  bool skulled = false;
  bardo_killed_by(victim, &cause);
  bardo_in_duel(victim.player, &in_duel);
  bardo_is_skulled(victim.player, &skulled);
  NOTE("victim", text(cause), flag(in_duel), flag(skulled),
       text(zones[bardo_items_zone_at(position)]));
  const bardo_carried_stack *held = NULL;
  size_t count = 0;
  bardo_carried(victim.player, &held, &count);
  for (; count > 0; count--, held++) {
    NOTE("carried", text(held->stack.item), whole(held->stack.quantity), data(held->stack.data),
         text(held->slot), whole(bardo_items_value(held->stack.item)));
  }
}

static void player_death(const bardo_death *death) {
  bardo_life victim = death->victim;
  NOTE("death", life(victim), death->killer ? life(*death->killer) : "null", text(death->weapon),
       text(death->body_part), vec3(death->position), whole(death->interior), whole(death->at_ms));
  if (is(death->weapon, "void")) {
    NOTE("eliminate", code(bardo_eliminate(victim)));
    return;
  }
  note_victim(victim, death->position);
  bardo_loss loss = loss_for(death);
  const char *first = code(bardo_set_item_loss(victim, &loss));
  NOTE("loss", first, code(bardo_set_item_loss(victim, &loss)));
  NOTE("hold", code(bardo_hold_respawn(victim)),
       code(bardo_timers_set("wake", 1000, life(victim))));
}

static bardo_life read_life(const char *json) {
  return (bardo_life){(uint64_t)bardo_json_number(bardo_json_field(json, "player"), 0),
                      (uint64_t)bardo_json_number(bardo_json_field(json, "number"), 0)};
}

static void timer(const char *name, const char *json) {
  bardo_life victim = read_life(json);
  bardo_spawn nowhere = {.position = {NAN, 8, 7}};
  NOTE("timer", text(name), code(bardo_release_respawn(victim)));
  NOTE("decide", code(bardo_set_respawn(victim, BARDO_DEFAULT_DELAY, &nowhere)));
  NOTE("decide", code(bardo_set_respawn(victim, 4000000, NULL)));
  NOTE("decide", code(bardo_set_respawn(victim, 2000, &(bardo_spawn){.position = {9, 8, 7}})));
  NOTE("decide", code(bardo_set_respawn(victim, BARDO_DEFAULT_DELAY, NULL)));
}

static const char *stored(const char *key) {
  const char *value = NULL;
  bardo_storage_get(key, &value);
  return data(value);
}

static const char *keys_after(const char *after) {
  const char *const *keys = NULL;
  size_t count = 0;
  bardo_storage_keys("k:", after, &keys, &count);
  const char *list = "[]";
  for (size_t i = 0; i < count; i++) list = append(list, text(keys[i]));
  return list;
}

static const char *remaining(const char *name) {
  int64_t remaining_ms = 0;
  bardo_timers_remaining_ms(name, &remaining_ms);
  return remaining_ms < 0 ? "null" : whole((uint64_t)remaining_ms);
}

static void use_storage(bardo_life player) {
  static const char *const keys[] = {"k:a", "k:b", "k:c", "other"};
  for (size_t i = 0; i < 4; i++) bardo_storage_set(keys[i], life(player));
  const char *removed = code(bardo_storage_remove("k:b"));
  NOTE("remove", removed, stored("k:b"));
  NOTE("keys", keys_after(NULL), keys_after("k:c"));
  NOTE("stored", text(info(read_life(stored("k:a"))).key));
  bardo_timers_set("never", 500, NULL);
  const char *before = remaining("never");
  NOTE("remaining", before, code(bardo_timers_cancel("never")));
  NOTE("remaining", remaining("never"));
}

static void use_items(uint64_t id) {
  NOTE("give", code(bardo_give(id, (bardo_stack){"gem", 5, "{\"cut\":2}"})));
  NOTE("take", code(bardo_take(id, (bardo_stack){"gem", 2, "{\"cut\":2}"})));
  NOTE("take", code(bardo_take(id, (bardo_stack){"gem", 1, NULL})));
  NOTE("give", code(bardo_give(id, (bardo_stack){"gem", 0, NULL})));
  const char *skull = code(bardo_set_skulled(id, true));
  const char *team = code(bardo_set_team(id, "red"));
  NOTE("mark", skull, team, code(bardo_set_team(id, NULL)));
}

static void use_world(void) {
  const bardo_life *lives = NULL;
  size_t count = 0;
  bardo_players_all(&lives, &count);
  const char *list = "[]";
  for (size_t i = 0; i < count; i++) list = append(list, life(lives[i]));
  bardo_life ann;
  bardo_life nobody;
  bardo_players_find("ann", &ann);
  NOTE("players", list, life(ann), code(bardo_players_find("nobody", &nobody)));
  NOTE("chance", real(bardo_random()));
  for (const bardo_spawn_point *at = bardo_spawn_points(&count); count > 0; count--, at++) {
    NOTE("point", real(at->point.position.x), real(at->point.heading), text(at->team));
  }
}

static void use_show(uint64_t id) {
  const char *chat = code(bardo_show_chat("a \"é\"\n", id));
  NOTE("show", chat, code(bardo_show_announce("Go", BARDO_TO_ALL)));
  const char *hud = code(bardo_show_hud("a", "Lap 1", BARDO_TO_ALL));
  NOTE("show", hud, code(bardo_show_hud("a", NULL, id)));
  NOTE("show", code(bardo_show_countdown("b", "Back in", 1500, id)));
  const bardo_score_row rows[] = {{"A\"", 3}, {"B", -0.1}};
  const char *full = code(bardo_show_scoreboard("Kills", rows, 2, BARDO_TO_ALL));
  NOTE("show", full, code(bardo_show_scoreboard(NULL, NULL, 0, id)));
}

static void use_command(const char *event, const char *json) {
  bardo_command command;
  if (!bardo_command_read(event, json, &command)) return;
  NOTE("command", bardo_json_quote(command.name), bardo_json_quote(command.text),
       bardo_json_quote(bardo_command_arg(&command, 0)),
       bardo_json_quote(bardo_command_arg(&command, 1)));
}

static void use_messages(bardo_life player) {
  const char *team = code(bardo_set_secret_team(player.player, "spy"));
  const char *whisper = code(bardo_emit_to_team("spy", "whisper", "{\"n\":1}"));
  const char *full = code(bardo_publish("ping", &player, "{\"n\":\"é\"}"));
  uint32_t version = 0;
  bardo_storage_version(&version);
  NOTE("talk", team, whisper, full, code(bardo_publish("ping", NULL, NULL)), whole(version));
}

static const char *move_gems(bardo_holder from, bardo_holder to, uint32_t quantity,
                             const char **pile) {
  bardo_stack gems = {"gem", quantity, "{\"cut\":2}"};
  return code(bardo_items_transfer(&from, &to, &gems, 1, pile));
}

static void note_graves(uint64_t id) {
  const bardo_grave_info *it = NULL;
  size_t count = 0;
  for (bardo_items_graves(NULL, NULL, &it, &count); count > 0; count--, it++) {
    NOTE("grave", text(it->id), flag(it->pile), it->owner ? life(*it->owner) : "null",
         vec3(it->position), whole(it->interior), whole(*it->expires_at_ms), flag(it->pending),
         text(it->contents->item), whole(it->contents->quantity), data(it->contents->data));
  }
  size_t later = 0;
  bardo_items_graves(&id, NULL, &it, &count);
  bardo_items_graves(NULL, "gravestone_1", &it, &later);
  NOTE("pages", whole(count), whole(later));
}

static void use_holders(uint64_t id) {
  bardo_holder own = {.player = id};
  bardo_holder hand = {.player = id, .slot = "hand"};
  bardo_new_pile near = {
      .position = {1, 0, 1}, .lifetime_ms = 5000, .looters = BARDO_LOOTERS_EVERYONE};
  bardo_new_pile far = {{2, 0, 2}, 4, 9000, BARDO_LOOTERS_ONLY, 1, &id};
  const char *pile = NULL;
  const char *other = NULL;
  const char *held = move_gems(own, hand, 1, &other);
  move_gems(hand, (bardo_holder){.pile = &near}, 1, &pile);
  const char *greedy = move_gems((bardo_holder){.grave = pile}, own, 2, &other);
  const char *lost = move_gems(own, (bardo_holder){.grave = "x"}, 1, &other);
  bardo_items_drop_pile(&(bardo_stack){"bread", 2, NULL}, 1, &far, &other);
  NOTE("move", held, text(pile), greedy, lost, text(other));
  note_graves(id);
}

static void use_combat(bardo_life victim) {
  const bardo_attacker *all = NULL;
  size_t count = 0;
  bardo_attackers(victim, &all, &count);
  for (const bardo_attacker *it = all; it < all + count; it++) {
    NOTE("attacker", life(it->life), real(it->damage), text(it->weapon), whole(it->last_at_ms));
  }
  const char *first = code(bardo_kill(victim, &all->life, "void"));
  NOTE("kill", first, code(bardo_kill(victim, NULL, NULL)));
}

static void game_event(const char *name, const bardo_life *player, const char *json) {
  if (is(name, "storage") && player) {
    use_storage(*player);
  } else if (is(name, "items") && player) {
    use_items(player->player);
  } else if (is(name, "revive") && player) {
    const char *first = code(bardo_spawn_now(*player, &POINT));
    NOTE("revive", first, code(bardo_spawn_now(*player, NULL)));
  } else if (is(name, "talk") && player) {
    use_messages(*player);
  } else if (is(name, "move") && player) {
    use_holders(player->player);
  } else if (is(name, "combat") && player) {
    use_combat(*player);
  } else if (is(name, "release")) {
    NOTE("release", code(bardo_release_all()));
  } else if (is(name, "charge") && player) {
    NOTE("charge", code(bardo_take(player->player, (bardo_stack){"coins", 5, NULL})));
  } else if (is(name, "world")) {
    use_world();
  } else if (player && is(name, "show")) {
    use_show(player->player);
  } else if (is(name, "command")) {
    use_command(name, json);
  } else if (is(name, "echo")) {
    NOTE("echo", code(bardo_emit("echo", json, player ? player->player : BARDO_TO_ALL)));
  } else {
    bardo_storage_set("k:lost", "true");
    assert(is(name, "on purpose"));
  }
}

static void grave_looted(const bardo_grave *grave, bardo_life looter, const bardo_stack *taken,
                         size_t count) {
  NOTE("looted", text(grave->id), flag(grave->pile), life(grave->owner), vec3(grave->position),
       whole(grave->interior), life(looter));
  for (; count > 0; count--, taken++) {
    NOTE("taken", text(taken->item), whole(taken->quantity), data(taken->data));
  }
}

static void grave_expired(const bardo_grave *grave) {
  NOTE("expired", text(grave->id), flag(grave->pile));
}

static void death_settled(bardo_life victim, const char *grave) {
  NOTE("settled", life(victim), text(grave));
}

static bool choose_spawn(bardo_life victim, const char *wish, bardo_spawn *point) {
  NOTE("choose", life(victim), data(wish));
  *point = POINT;
  return !is(data(wish), "\"anywhere\"");
}

static void team_changed(bardo_life player, const char *old_team, const char *new_team) {
  NOTE("team", life(player), text(old_team), text(new_team));
}

static void message(const char *sender, const char *topic, const bardo_life *player,
                    const char *json) {
  NOTE("message", text(sender), text(topic), player ? life(*player) : "null", data(json));
}

static void pile_looted(const char *pile, bardo_life looter, const bardo_stack *taken,
                        size_t count) {
  assert(count == 1);
  NOTE("pile", text(pile), life(looter), text(taken->item), whole(taken->quantity));
}

static void pile_expired(const char *pile) { NOTE("gone", text(pile)); }

static void order_short(bardo_life player, const bardo_stack *stacks, size_t count, bool adding) {
  assert(count == 1);
  NOTE("short", life(player), text(stacks->item), whole(stacks->quantity), flag(adding));
}

const bardo_handlers bardo_gamemode = {
    .start = start,
    .player_death = player_death,
    .player_join = player_join,
    .player_leave = player_leave,
    .player_spawn = player_spawn,
    .timer = timer,
    .game_event = game_event,
    .grave_looted = grave_looted,
    .grave_expired = grave_expired,
    .death_settled = death_settled,
    .choose_spawn = choose_spawn,
    .team_changed = team_changed,
    .message = message,
    .pile_looted = pile_looted,
    .pile_expired = pile_expired,
    .order_short = order_short,
};
