export const byId = (id) => document.getElementById(id);

/** An element. Strings become text nodes, so nothing in a pack is ever read as HTML. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
