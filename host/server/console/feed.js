// The kill feed.

import { button, byId, keyed, make, show } from "./dom.js";
import { clock, grouped } from "./format.js";
import { nameOf } from "./parts.js";

const ROWS_PER_PAGE = 100;
const MAX_DEATHS = 1000;

/** The latest first. @type {Death[]} */
let deaths = [];
let wanted = ROWS_PER_PAGE;

/** @param {Death} death */
function row({ seq, life, at, victim, killer, killed_by, weapon, body_part }) {
  const words = [weapon, body_part].filter((word) => word && word !== "unknown");
  const how = make("small", "", words.join(" · "));
  const cause = killer ? nameOf(killer) : make("bdi", "arrow", killed_by);
  [how.title, cause.title] = [words.join(" · "), cause.title || killed_by];
  const time = make("time", "", clock(at));
  const element = make("li", "", time, cause, make("span", "arrow", "→"), nameOf(victim), how);
  if (seq === 0) element.append(make("span", "tag", "before the restart"));
  return keyed(life, element);
}

function draw() {
  show(byId("feed"), deaths.slice(0, wanted).map(row));
  const showOlder = () => {
    wanted += ROWS_PER_PAGE;
    draw();
  };
  const rest =
    deaths.length > wanted
      ? [`The latest ${grouped(wanted)}`, button("Show older", showOlder)]
      : ["Older deaths are in each player's history."].filter(() => deaths.length === MAX_DEATHS);
  show(byId("feed-more"), rest);
}

export function clearFeed() {
  [deaths, wanted] = [[], ROWS_PER_PAGE];
  draw();
}

/** @param {Death[]} latest */
export function addToFeed(latest) {
  if (latest.length === 0) return;
  deaths = [...latest.toReversed(), ...deaths].slice(0, MAX_DEATHS);
  draw();
}
