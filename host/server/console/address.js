// Each page's address: `#WORLD`, or `#WORLD/PAGE/NAME?PLACE`, where PLACE says how far its lists
// are paged.

/** @param {string} text */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** For an address that names none. */
let usualWorld = "";

/** @param {string} name */
export function setUsualWorld(name) {
  usualWorld = name;
}

/** @returns {Address} */
export function here() {
  const [path, ...query] = location.hash.slice(1).split("?");
  const [world, page = "", ...name] = path.split("/").map(decode);
  const place = new URLSearchParams(query.join("?"));
  return { world: world || usualWorld, page, name: name.join("/"), place };
}

/**
 * A page of the world that is shown.
 * @param {"player" | "players" | "graves" | "mod" | ""} page
 * @param {string} [name]
 */
export function addressOf(page, name = "") {
  const parts = [here().world, page, name.toWellFormed()].filter((part) => part !== "");
  return `#${parts.map(encodeURIComponent).join("/")}`;
}

/**
 * This page, with one of its lists at another place, or with `null` at its start.
 * @param {string} list
 * @param {string | number | null} after
 */
export function pagedTo(list, after) {
  const { place } = here();
  if (after === null) place.delete(list);
  else place.set(list, String(after));
  return `${location.hash.split("?")[0]}${place.size > 0 ? `?${place}` : ""}`;
}

/**
 * Where a list that is paged by number goes on.
 * @param {string} list
 */
export function numberAfter(list) {
  const number = Number(here().place.get(list));
  return Number.isSafeInteger(number) && number > 0 ? number : null;
}
