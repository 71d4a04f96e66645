/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * An element. Strings become text nodes, so nothing in a pack is ever read as HTML.
 * An attribute or a child that is false or missing is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} attributes
 * @param {(Node | string | false | null | undefined)[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {(Node | string | false | null | undefined)[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Parameters<typeof make>[1]} attributes
 */
export function button(label, onclick, attributes = {}) {
  return Object.assign(make("button", { type: "button", ...attributes }, label), { onclick });
}

/**
 * The names whose values are true, as a class attribute.
 * @param {Record<string, unknown>} flags
 */
export function classes(flags) {
  return Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
}

/**
 * Text that only a screen reader gives.
 * @param {string} text
 */
export const spoken = (text) => make("span", { class: "spoken" }, text);

/** @param {[string, number | string][]} pairs Each figure's name and value. */
export const figures = (pairs) =>
  make(
    "dl",
    { class: "figures" },
    ...pairs.map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, String(value)))),
  );
