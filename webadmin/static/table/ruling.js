// The ruling screen. Nothing can be confirmed but the draft whose preview is showing.

import { _ } from "../language.js";
import { isTyping, typeOnPad } from "./card-pad.js";
import { explain } from "./dialogs.js";
import { command, post, Refusal } from "./requests.js";
import { chooseAction, draftOf, edit } from "./ruling-draft.js";

const OVERTAKEN = _("Somebody else, or the shoe, changed this round while you were looking. This is how it stands now.");

/** Drives the screen inside `root`. Call `updated` whenever the server has drawn it again. */
export function rulingScreen(root, { onDone, refresh = () => {} }) {
  const news = document.getElementById("ruling-news");
  const state = () => root.querySelector("#ruling-state").dataset;
  const send = (deed, body) => command(`/rounds/${state().round}/${deed}`, body);
  let shownForm = root.querySelector("form");
  let ownRevision = null; // the revision that this screen has acted on
  let shownRevision = shownForm && state().revision;
  let previewed = null;
  let latestDraft = null;

  function announce(text, kind = "attention") {
    Object.assign(news, { hidden: !text, textContent: text, className: `notice ${kind}` });
  }

  function allowConfirming(form, allowed) {
    for (const button of form.querySelectorAll("footer button")) button.disabled = !allowed;
  }

  async function preview(form) {
    const draft = (latestDraft = draftOf(form));
    previewed = null;
    allowConfirming(form, false);
    if (!draft.action) return;
    const box = form.querySelector(".ruling-preview");
    try {
      const response = await post(state().preview, draft);
      if (!response.ok || response.redirected) throw new Refusal({ message: _("No preview: reload this screen.") });
      const html = await response.text();
      if (draft !== latestDraft) return;
      box.innerHTML = html;
    } catch (error) {
      if (draft === latestDraft) box.textContent = explain(error);
      return;
    }
    const ready = box.querySelector("[data-ready]");
    if (ready) previewed = { ...draft, revision: Number(ready.dataset.ready) };
    allowConfirming(form, Boolean(ready));
  }

  /** Returns what to say when it has worked. */
  async function submit(form, deed) {
    const { name, password, reason } = Object.fromEntries(new FormData(form));
    const approver = name && deed !== "propose" ? { name, password } : undefined;
    const revision = Number(state().revision);
    if (name === "" && (deed === "confirm" || deed === "agree")) {
      form.elements.name.focus();
      throw new Refusal({ message: _("A supervisor has to give their name and password.") });
    }
    if (deed === "decline" && !reason.trim()) {
      form.elements.reason.focus();
      throw new Refusal({ message: _("Give a reason, below, for dropping the proposal.") });
    }
    if (deed === "agree") return send("ruling/agree", { revision, approver }).then(() => _("The ruling is carried out."));
    if (deed === "decline") return send("ruling/decline", { revision, reason, approver }).then(() => _("The proposal is dropped."));
    const reply = await send("ruling", { ...previewed, reason, approver });
    return reply.carried_out ? _("The ruling is carried out.") : _("Proposed. No money moves until a second person agrees.");
  }

  root.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target;
    const problem = form.querySelector(".error");
    if (form.ariaBusy) return;
    form.ariaBusy = true;
    problem.hidden = true;
    ownRevision = state().revision;
    try {
      announce(await submit(form, event.submitter.value), "done");
      onDone();
    } catch (error) {
      ownRevision = null;
      if (error.code === "overtaken" || !form.isConnected) {
        announce(explain(error));
        refresh();
      } else {
        Object.assign(problem, { hidden: false, textContent: explain(error) });
      }
    } finally {
      form.ariaBusy = null;
    }
  });

  root.addEventListener("input", ({ target }) => {
    if (!target.closest(".ruling-choice")) return;
    if (target.name === "action") chooseAction(target.form);
    announce("");
    preview(target.form);
  });

  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button[type=button]");
    if (button?.id === "turn-for-ruling") {
      ownRevision = state().revision;
      send("turn").catch((error) => announce(explain(error)));
    } else if (button?.form && edit(button.form, button)) {
      preview(button.form);
    }
  });

  document.addEventListener("keydown", (event) => {
    if (!isTyping(event) && !event.repeat) typeOnPad(root.querySelector(".card-pad"), event);
  });

  return {
    forget() {
      shownForm = ownRevision = null;
      announce("");
    },
    updated() {
      const form = root.querySelector("form");
      if (form === shownForm) return;
      const waited = shownForm?.matches("[data-proposal]");
      if (shownForm && (ownRevision !== shownRevision || ownRevision === null)) {
        announce(waited ? _("The proposal is no longer waiting. This is how the round stands now.") : OVERTAKEN);
      }
      [shownForm, shownRevision, ownRevision] = [form, state().revision, null];
    },
  };
}
