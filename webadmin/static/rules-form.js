// Works out the house edges as the rules are typed. Without it, a button does the same.

const PAUSE_MS = 500;
const form = document.getElementById("rules-form");
let timer;
let asked = 0;

async function workOut() {
  const body = new URLSearchParams([...new FormData(form), ["preview", "yes"]]);
  const turn = ++asked;
  const html = await fetch(form.action, { method: "POST", body }).then((reply) => reply.text()).catch(() => "");
  if (turn !== asked) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  // With no answer, a blank is better than the edge of other odds.
  for (const part of form.querySelectorAll("[data-worked-out]")) {
    part.replaceChildren(...(page.getElementById(part.id)?.childNodes ?? []));
  }
}

form?.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(workOut, PAUSE_MS);
});
