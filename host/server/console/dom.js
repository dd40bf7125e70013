// The only way onto the page. Strings become text nodes, so nothing a mod or player says is markup.

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Leaves text that has not changed alone, so that it can be selected.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * Gives a menu these choices, unless it has them: that would close it.
 * @param {HTMLSelectElement} menu
 * @param {string[]} choices
 * @param {string} [emptyLabel]
 */
export function setChoices(menu, choices, emptyLabel) {
  const { options, value } = menu;
  if (options.length === choices.length && choices.every((c, i) => options[i].value === c)) return;
  menu.replaceChildren(...choices.map((c) => new Option(c || emptyLabel, c, false, c === value)));
}

/** @param {Element} button */
export function isPressed(button) {
  return button.ariaPressed === "true";
}

/**
 * Puts rows at the top of a list, the last one first.
 * @param {string} id
 * @param {HTMLElement[]} rows
 * @param {number} most
 */
export function prepend(id, rows, most) {
  const list = byId(id);
  list.prepend(...rows.reverse());
  while (list.children.length > most) list.lastElementChild?.remove();
}
