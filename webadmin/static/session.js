// Empties a page once its session has ended, so that an unattended screen shows nobody's name or
// money. Only the server knows when: work in another tab keeps the session alive.

import { _ } from "./language.js";
import { signInNotice } from "./live.js";

const CHECK_MS = 5000;
const SIGNED_OUT = _("You have been signed out.");
const UNREACHABLE = _("Sabot cannot be reached, and your session may have ended.");

function watch(account) {
  const { session, user, idleSeconds } = account.dataset;
  // Loading this page was activity, so the session cannot lapse before then.
  const safeUntil = Date.now() + idleSeconds * 1000;
  const timer = setInterval(check, CHECK_MS);

  function empty(reason) {
    if (!account.isConnected) return;
    clearInterval(timer);
    const href = `/login?${new URLSearchParams({ next: account.dataset.returnTo })}`;
    document.querySelector("main").replaceChildren(signInNotice(reason, href));
    document.querySelector(".site-header nav").remove();
    account.remove();
    document.title = _("Signed out") + " · Sabot";
  }

  async function check() {
    const reply = await fetch(session, { signal: AbortSignal.timeout(CHECK_MS) }).catch(() => null);
    if (reply?.ok) {
      // Somebody else may have signed in on this browser, as at a hand-over.
      if ((await reply.json()).name !== user) empty(SIGNED_OUT);
    } else if (reply?.status === 401) {
      empty(SIGNED_OUT);
    } else if (Date.now() > safeUntil) {
      empty(UNREACHABLE);
    }
  }

  // A browser slows the timers of a hidden tab, and a stream may hear of the end first.
  document.addEventListener("visibilitychange", () => document.hidden || check());
  addEventListener("sabot:ended", check);
}

document.querySelectorAll("[data-session]").forEach(watch);
