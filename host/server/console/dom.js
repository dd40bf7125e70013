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
 * @param {string} address One of `address.js`.
 * @param {...(Node | string)} children
 */
export function link(address, ...children) {
  const element = make("a", "", ...children);
  element.setAttribute("href", address);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} onPress
 */
export function button(label, onPress) {
  return Object.assign(make("button", "", label), { type: "button", onclick: onPress });
}

/**
 * Tells `show` which row this is, in a list whose rows move.
 * @param {string | number} key
 * @param {HTMLElement} row
 */
export function keyed(key, row) {
  row.dataset.key = String(key);
  return row;
}

/**
 * @param {Node} node
 * @param {number} index
 */
function identify(node, index) {
  const key = node instanceof HTMLElement ? node.dataset.key : undefined;
  return key === undefined ? `${node.nodeName} ${index}` : `${node.nodeName}:${key}`;
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function patch(old, fresh) {
  if (!(old instanceof HTMLElement && fresh instanceof HTMLElement)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return old;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    // The page's content policy refuses a style that is set as an attribute.
    else if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  old.onclick = fresh.onclick;
  show(old, [...fresh.childNodes]);
  return old;
}

/**
 * Makes `parent` hold these, changing only what differs: a click, the focus and a selection must
 * outlast the next poll.
 * @param {HTMLElement} parent
 * @param {(Node | string)[]} children
 */
export function show(parent, children) {
  const unused = new Map([...parent.childNodes].map((node, at) => [identify(node, at), node]));
  const nodes = children.map((child, at) => {
    const fresh = typeof child === "string" ? new Text(child) : child;
    const old = unused.get(identify(fresh, at));
    unused.delete(identify(fresh, at));
    return old ? patch(old, fresh) : fresh;
  });
  const wanted = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!wanted.has(node)) node.remove();
  /** @type {Node | null} */
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}
