// A card reader that acts as a keyboard types a card's tracks, such as ;88001? and then Enter.
// No shortcut begins with a track's first character, so those keys are kept from the console.

const OPENERS = [";", "%"];
// As in domain/model/swipe.py, which reads a card that was swiped into any other page's form.
const TRACKS = [/;(\d+)(?:=[^?]*)?\?/, /%(?:B(?=\d+\^.*\^))?(?!E\?)([^^?]+)[^?]*\?/];
const TRACKS_AT_END = /(?:%[^?\s]+(?:\^[^?]*)?\?|;[\d=]+\?)+$/;
const LONGEST_PAUSE_MS = 500;
const MOST_KEYS = 300;

let tracks = null; // while a card is being typed
let pause;

const numberIn = (text) => TRACKS.map((track) => track.exec(text)?.[1].trim()).find(Boolean);

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** `onCard` is given the card's number, or nothing if it could not be read. */
export function watchSwipes(onCard) {
  const finish = () => {
    const typed = tracks;
    tracks = null;
    clearTimeout(pause);
    const field = document.activeElement.closest("dialog[open] [data-swipe]");
    // A name may hold either character.
    if (field && !typed.includes("?")) document.execCommand("insertText", false, typed);
    else onCard(numberIn(typed));
  };
  const read = (event) => {
    const { key, target } = event;
    const field = target.closest?.("dialog[open] :is(input:not([type=radio], [type=checkbox]), textarea)");
    if (tracks === null && key === "Enter" && field) return enterIn(field, event);
    if (tracks === null && (!OPENERS.includes(key) || (field && !field.dataset.swipe))) return;
    swallow(event);
    if (key === "Enter" || key === "Escape") return finish();
    if (key.length === 1) tracks = ((tracks ?? "") + key).slice(0, MOST_KEYS);
    clearTimeout(pause);
    pause = setTimeout(finish, LONGEST_PAUSE_MS); // Some readers send no Enter.
  };
  addEventListener("keydown", read, { capture: true });
}

function enterIn(field, event) {
  if (field.dataset.swipe === "badge" && !field.form.elements.password.value) {
    swallow(event); // A barcode on a badge has no sentinels.
    field.form.elements.password.focus();
  } else if (field.type !== "password" && TRACKS_AT_END.test(field.value)) {
    swallow(event); // A card is no answer to this question.
    field.value = field.value.replace(TRACKS_AT_END, "");
  }
}
