// Keys that are typed faster than the screen follows. While a step is on its way they wait, and
// then go in order to what it has brought: the felt of the next round, or a dialog.

const MOST_WAITING = 200;
const EDITING_KEYS = /^(.|Enter|Escape|Backspace|Tab|Arrow\w+)$/u;

const waiting = [];
let holds = 0;

/** Returns `step`, a promise. If it fails the keys are dropped, since what they were for never came. */
export function holdKeys(step) {
  if (!holds++) addEventListener("keydown", hold, { capture: true });
  step.then(release, () => {
    waiting.length = 0;
    release();
  });
  return step;
}

function hold(event) {
  const { key, shiftKey, ctrlKey, metaKey, altKey, repeat } = event;
  if (ctrlKey || metaKey || altKey || !EDITING_KEYS.test(key)) return;
  // A question can be left even while the server does not answer it.
  if (key === "Escape" && !waiting.length && document.querySelector("dialog[open]")) return;
  event.preventDefault();
  event.stopPropagation();
  if (!repeat && waiting.length < MOST_WAITING) waiting.push({ key, shiftKey });
}

function release() {
  if (!--holds) removeEventListener("keydown", hold, { capture: true });
  while (!holds && waiting.length) replay(waiting.shift());
}

// A browser does nothing of its own for a key that a script sends, so a dialog's keys are acted here.
function replay({ key, shiftKey }) {
  const target = document.activeElement;
  const dialog = target.closest("dialog[open]");
  const unclaimed = target.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true, cancelable: true }));
  if (!unclaimed || !dialog) return;
  if (key === "Escape") {
    dialog.close();
  } else if (key === "Tab") {
    const stops = [...dialog.querySelectorAll(":is(input, select, button):enabled:not([tabindex='-1'])")].filter((stop) => stop.checkVisibility());
    stops.at((stops.indexOf(target) + (shiftKey ? -1 : 1)) % stops.length).focus();
  } else if (target.matches("button")) {
    if (key === "Enter" || key === " ") target.click();
  } else if (key === "Enter") {
    target.form?.querySelector("button:not([type=button])").click();
  } else if (!key.startsWith("Arrow")) {
    document.execCommand(key === "Backspace" ? "delete" : "insertText", false, key);
  }
}
