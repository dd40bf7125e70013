// What the mods show to every player, laid over the map as a game would lay it over its view.

import { byId, make, setText } from "./dom.js";
import { count, countdown } from "./format.js";

/** @param {string} text */
function note(text) {
  return make("li", "", make("small", "", text));
}

/** @param {View} view */
export function showScreen({ at, screen }) {
  const { chat, announcement, hud, is_hud_cut, scoreboard } = screen;
  setText("announcement", announcement?.text ?? "");
  byId("chat").replaceChildren(...chat.map(({ text }) => make("li", "", make("bdi", "", text))));

  const lines = hud.map(({ text, ends_at }) => {
    const left = ends_at === null ? [] : [make("time", "", countdown(ends_at - at))];
    return make("li", "", make("bdi", "", text ?? ""), ...left);
  });
  if (is_hud_cut) lines.push(note("older lines are only in the log"));
  byId("hud").replaceChildren(...lines);

  const rows = scoreboard.rows.map(([name, score]) =>
    make("li", "", make("bdi", "", name), make("span", "", String(score))),
  );
  if (scoreboard.more_rows > 0) rows.push(note(`and ${count(scoreboard.more_rows, "more row")}`));
  if (rows.length > 0 && scoreboard.title)
    rows.unshift(make("li", "heading", make("bdi", "", scoreboard.title)));
  byId("scoreboard").replaceChildren(...rows);
}
