// The console's questions, and its one line for messages.

import { Refusal } from "./requests.js";

// A finger that bounces lands again sooner than this. One that stacks chips does not.
export const BOUNCE_MS = 250;
const BOUNCE_PX = 24;
const MESSAGE_MS = 12000;
let fading;
let lastTap;

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

export function open(id) {
  closeDialogs();
  const dialog = document.getElementById(id);
  dialog.showModal();
  return dialog;
}

/** Keeps the question open, with the reason, until `act` accepts the answers. */
export function ask(id, act, detail) {
  const dialog = open(id);
  const form = dialog.querySelector("form");
  const problem = form.querySelector("[role=alert]");
  const confirm = form.querySelector(".primary");
  problem.hidden = true;
  (form.querySelector("input") ?? confirm).focus();
  if (detail) form.querySelector("[data-detail]").textContent = detail;
  dialog.onclose = () => dialog.open || form.reset(); // No password stays behind.
  form.onsubmit = async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await act(Object.fromEntries(new FormData(form)));
      dialog.close();
    } catch (error) {
      Object.assign(problem, { hidden: false, textContent: explain(error) });
      form.elements.password?.select();
    } finally {
      confirm.disabled = false;
    }
  };
}

export function explain(error) {
  if (error instanceof Refusal) return error.message;
  console.error(error);
  return "The server did not answer.";
}

/** Unless `passing`, it stays until it is tapped or the next round opens. `offer` is a way round it. */
export function tell(text, { passing = false, offer, done = false } = {}) {
  const line = document.getElementById("message");
  if (!line) return; // The stream has ended, and the console with it.
  clearTimeout(fading);
  line.replaceChildren();
  if (!text) return;
  line.append(Object.assign(document.createElement("span"), { textContent: text, className: done ? "done" : "", onclick: () => tell("") }));
  if (offer) {
    const button = Object.assign(document.createElement("button"), { className: "attention", onclick: offer });
    button.append("Supervisor approves", Object.assign(document.createElement("kbd"), { textContent: "O", ariaHidden: true }));
    button.setAttribute("aria-keyshortcuts", "O");
    line.append(button);
  }
  if (passing) fading = setTimeout(tell, MESSAGE_MS, "");
}

// A tap that opens or closes a dialog puts something else under the finger, such as a betting spot.
function ignoreBounce(event) {
  if (!event.detail) return; // pressed by a key
  const tap = { x: event.clientX, y: event.clientY, at: event.timeStamp, dialog: event.target.closest("dialog") };
  const soon = lastTap && tap.at - lastTap.at < BOUNCE_MS;
  if (soon && tap.dialog !== lastTap.dialog && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < BOUNCE_PX) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastTap = tap;
  }
}

document.addEventListener("click", ignoreBounce, { capture: true });

document.addEventListener("click", ({ target }) => {
  target.closest("[data-cancel]")?.closest("dialog")?.close();
  const key = target.closest("[data-types]");
  if (!key) return;
  const { amount } = key.form.elements;
  amount.value = key.dataset.types ? amount.value + key.dataset.types : amount.value.slice(0, -1);
  amount.focus();
});
