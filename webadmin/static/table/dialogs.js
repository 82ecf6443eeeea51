// The console's questions.

import { _ } from "../language.js";
import { tell } from "./messages.js";
import { Refusal } from "./requests.js";
import { holdKeys } from "./type-ahead.js";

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
  form.reset(); // The close event comes late, and keys typed ahead may have reopened it by then.
  problem.hidden = true;
  (form.querySelector("input") ?? confirm).focus();
  if (detail) form.querySelector("[data-detail]").textContent = detail;
  dialog.onclose = () => dialog.open || form.reset(); // No password stays behind.
  const answer = async () => {
    await act(Object.fromEntries(new FormData(form)));
    if (form.onsubmit === submit) dialog.close();
  };
  const submit = async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await holdKeys(answer().finally(() => (confirm.disabled = false)));
    } catch (error) {
      // The question may have been left while its answer was on the way.
      if (!dialog.open || form.onsubmit !== submit) return tell(explain(error));
      Object.assign(problem, { hidden: false, textContent: explain(error) });
      const field = form.elements.password ?? form.querySelector("input");
      field?.focus();
      field?.select();
    }
  };
  form.onsubmit = submit;
}

export function explain(error) {
  if (error instanceof Refusal) return error.message;
  console.error(error);
  return _("The server did not answer.");
}

document.addEventListener("click", ({ target }) => {
  target.closest("[data-cancel]")?.closest("dialog")?.close();
  const key = target.closest("[data-types]");
  if (!key) return;
  const { amount } = key.form.elements;
  amount.focus();
  // As a key would: it replaces a refused amount, which is selected, and keeps to maxlength.
  document.execCommand(key.dataset.types ? "insertText" : "delete", false, key.dataset.types);
});
