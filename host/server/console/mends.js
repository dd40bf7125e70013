// Returning and moving a grave, each behind a confirmation.

import { button, byId, make, setText } from "./dom.js";
import { count, place } from "./format.js";
import { explain, Refused, send } from "./link.js";

const NOTICE_MS = 12_000;

const dialog = /** @type {HTMLDialogElement} */ (byId("mend"));
const confirmButton = /** @type {HTMLButtonElement} */ (byId("mend-confirm"));
const [positionField, nameField, reasonField] = ["position", "by", "reason"].map(
  (name) => /** @type {HTMLInputElement} */ (byId(`mend-${name}`)),
);

/** @typedef {(signed: { by: string, reason: string, key: string }) => Promise<string>} Mend */

/** @type {Mend} */
let mend = async () => "";
/** It stays while an answer may be lost, so that pressing again cannot mend twice. */
let key = "";
let noticeTimer = 0;

function renewKey() {
  key = crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * @param {"Return" | "Move"} verb
 * @param {Grave} grave
 * @param {string} effect
 * @param {Mend} confirmed Gives the words for what was done.
 */
function ask(verb, { grave }, effect, confirmed) {
  mend = confirmed;
  renewKey();
  setText("mend-title", `${verb} ${grave}?`);
  setText("mend-effect", effect);
  setText("mend-confirm", `${verb} it`);
  setText("mend-problem", "");
  byId("mend-place").hidden = verb !== "Move";
  [positionField.value, reasonField.value] = ["", ""];
  nameField.value = localStorage.getItem("name") ?? "";
  dialog.showModal();
}

function readPosition() {
  const words = positionField.value.split(/[\s,()[\]]+/).filter((word) => word !== "");
  const numbers = words.map(Number);
  if (numbers.length === 0) return null;
  if (numbers.length === 3 && numbers.every(Number.isFinite))
    return /** @type {Position} */ (numbers);
  throw new Refused("A position is three numbers, as in 10, 2.5, -40.");
}

/**
 * @param {string} world
 * @param {Grave} grave
 */
function askToReturn(world, grave) {
  const effect = `Its items go to ${grave.owner}. What does not fit stays in a grave of theirs.`;
  ask("Return", grave, effect, async (signed) => {
    const { returned, order, left } = await send(world, {
      op: "return-grave",
      grave: grave.grave,
      ...signed,
    });
    const given = `Returned ${count(returned.length, "stack")}.`;
    if (left) return `${given} There was no room for ${left.count}, still in ${left.grave}.`;
    return order ? `${given} The game hands them over once the player is there.` : given;
  });
}

/**
 * @param {string} world
 * @param {Grave} grave
 */
function askToMove(world, grave) {
  ask("Move", grave, "With no position, it goes to where its owner stands.", async (signed) => {
    const where = { grave: grave.grave, position: readPosition() };
    const { grave: moved } = await send(world, { op: "move-grave", ...where, ...signed });
    return `Moved ${moved.grave} to ${place(moved.position, moved.interior)}.`;
  });
}

/**
 * @param {string} world
 * @param {Grave} grave
 */
export function mendButtons(world, grave) {
  const move = button("Move…", () => askToMove(world, grave));
  const canReturn = !grave.pending && !grave.by_mod;
  const others = canReturn ? [button("Return…", () => askToReturn(world, grave))] : [];
  return make("div", "switches", ...others, move);
}

/** @param {string} text */
function showNotice(text) {
  setText("notice", text);
  byId("notice").hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => {
    byId("notice").hidden = true;
  }, NOTICE_MS);
}

byId("mend-cancel").addEventListener("click", () => dialog.close());
byId("mend-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  confirmButton.disabled = true;
  localStorage.setItem("name", nameField.value);
  try {
    showNotice(await mend({ by: nameField.value, reason: reasonField.value, key }));
    dialog.close();
  } catch (error) {
    const unsure = ". It may have been done. Pressing again is safe.";
    if (error instanceof Refused) renewKey();
    setText("mend-problem", explain(error) + (error instanceof Refused ? "" : unsure));
  }
  confirmButton.disabled = false;
});
