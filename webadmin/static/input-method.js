// Lets keys and numbers be typed with a Chinese input method on. It is the first script of every
// page, so it hears each key before any other does.

const IN_THE_INPUT_METHOD = 229; // the keyCode of a key that it has taken
// Each key's character on the keyboards that input methods use, without Shift and with it.
const PUNCTUATION = { Semicolon: ";:", Slash: "/?", Minus: "-_", Equal: "=+", Comma: ",<", Period: ".>", BracketLeft: "[{", BracketRight: "]}", Space: "  " };
const NUMBER_PAD = { Add: "+", Subtract: "-", Multiply: "*", Divide: "/", Decimal: "." };
const SHIFTED_DIGITS = ")!@#$%^&*(";

/** Full-width letters, digits and signs as plain ones, like `half_width` in domain/saved_text.py. */
export const halfWidth = (text) => text.replace(/[！-～\u3000]/g, (wide) => wide.normalize("NFKC")).replaceAll("。", ".");

function keyAt({ code, shiftKey }) {
  const [, group, name] = /^(Key|Digit|Numpad)?(.*)$/.exec(code);
  if (group === "Key") return shiftKey ? name : name.toLowerCase();
  if (group === "Digit") return shiftKey ? SHIFTED_DIGITS[name] : name;
  if (group === "Numpad") return NUMBER_PAD[name] ?? name;
  return PUNCTUATION[name]?.[Number(shiftKey)] ?? name;
}

function hear(event) {
  const isTaken = event.isComposing || event.keyCode === IN_THE_INPUT_METHOD || event.key === "Process";
  const inField = event.target.matches?.("input:not([type=radio], [type=checkbox]), textarea") && event.target.checkVisibility();
  // There it is composing text. The Enter that picks a character must not also move on or submit.
  if (isTaken && inField) return event.stopImmediatePropagation();
  const key = isTaken ? keyAt(event) : halfWidth(event.key ?? "");
  if (key && key !== event.key) Object.defineProperty(event, "key", { value: key });
}

addEventListener("keydown", hear, { capture: true });
