// Telling what a key or a click is meant for.

const DOUBLE_TAP_MS = 400;

/**
 * Whether the key is the browser's. AltGr and a Mac's Option key type letters, so those are ours.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  const isTyped = event.getModifierState("AltGraph") || (!event.ctrlKey && /^[^\p{ASCII}]$/u.test(event.key));
  return event.metaKey || ((event.ctrlKey || event.altKey) && !isTyped);
}

/**
 * Whether the key is meant for a field of the header. Those keep the focus after a choice, and play must go on.
 * @param {Element} target
 * @param {string} key
 */
export function isForField(target, key) {
  if (target.matches("select")) return !/^\S$/u.test(key);
  return target.matches("header input") && !/^\p{L}$/u.test(key);
}

/**
 * Calls back for a press, but not for the second half of a double one.
 * @param {HTMLElement} control
 * @param {() => unknown} pressed
 */
export function onSinglePress(control, pressed) {
  let [lastTap, isSecondTap] = [-Infinity, false];
  // Not every browser counts taps as it counts clicks.
  control.onpointerdown = ({ pointerType, timeStamp }) => {
    isSecondTap = pointerType === "touch" && timeStamp - lastTap < DOUBLE_TAP_MS;
    if (pointerType === "touch") lastTap = timeStamp;
  };
  control.onclick = ({ detail }) => detail > 1 || (detail && isSecondTap) || pressed();
}
