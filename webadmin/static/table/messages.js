// The console's one line for messages. Each has a topic, and the newest that still holds is shown.

import { _ } from "../language.js";
import { create } from "../live.js";

const PASSING = "passing";
const PASSING_MS = 12000;

const messages = new Map(); // by topic, oldest first
let fading;

/**
 * A message with a `topic` stays until it is withdrawn or tapped, or the next round opens. One without
 * goes at the dealer's next action, or after a while. `offer` is a way round a refusal.
 */
export function tell(text, { topic = PASSING, offer, done = false } = {}) {
  messages.delete(topic);
  messages.set(topic, { text, offer, done });
  if (topic === PASSING) {
    clearTimeout(fading);
    fading = setTimeout(withdraw, PASSING_MS);
  }
  show();
}

export function withdraw(topic = PASSING) {
  if (messages.delete(topic)) show();
}

export function withdrawOffers() {
  for (const [topic, { offer }] of messages) if (offer) withdraw(topic);
}

export function withdrawAll() {
  messages.clear();
  show();
}

function show() {
  const line = document.getElementById("message");
  if (!line) return; // The stream has ended, and the console with it.
  line.replaceChildren();
  if (!messages.size) return;
  const [topic, { text, offer, done }] = [...messages].at(-1);
  line.append(create("span", { className: done ? "done" : "", onclick: () => withdraw(topic) }, text));
  if (offer) {
    const button = create("button", { className: "attention action", onclick: offer }, _("Supervisor approves"), create("kbd", { ariaHidden: true }, "O"));
    button.setAttribute("aria-keyshortcuts", "O");
    line.append(button);
  }
}
