// The payout calculator. The server works out every figure, with the code that settles bets.

import { _ } from "../language.js";
import { open } from "./dialogs.js";

const REPLY_WAIT_MS = 5000;

const dialog = document.getElementById("calculator");
const form = dialog.querySelector("form");
const answer = document.getElementById("payouts");
let asked = 0;

export function openCalculator() {
  form.reset();
  open("calculator");
  form.elements.amount.focus();
}

/** No figure stays beside a stake or a result that it was not worked out for. */
function forget() {
  answer.replaceChildren();
  return (asked += 1);
}

async function calculate() {
  const turn = forget();
  const stake = form.elements.amount.value.trim();
  if (!stake) return;
  try {
    const response = await fetch(`${form.action}?${new URLSearchParams({ stake })}`, { signal: AbortSignal.timeout(REPLY_WAIT_MS) });
    if (response.redirected || !(response.ok || response.status === 422)) throw new Error(response.statusText);
    const html = await response.text();
    if (turn === asked) answer.innerHTML = html;
  } catch {
    if (turn === asked) answer.textContent = _("The server did not answer.");
  }
}

form.addEventListener("input", calculate);
form.addEventListener("reset", () => {
  forget();
  form.elements.amount.focus();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  form.elements.amount.select(); // The next stake is typed over this one.
});
document.getElementById("console").addEventListener("sabot:updated", () => dialog.open && calculate());
