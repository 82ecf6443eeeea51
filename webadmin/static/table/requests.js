// Sends the screen's commands one at a time, in the order in which they were given.

import { _ } from "../language.js";

const MOST_WAITING = 60;
const REPLY_WAIT_MS = 5000;
const RETRY_MS = 500;
const PATIENCE_MS = 20000;

let last = Promise.resolve();
let waiting = 0;

export class Refusal extends Error {
  constructor({ code, message, field, approval, confirmation }) {
    super(message.replace(`${field}: `, "").replace(`${field}：`, "")); // Chinese has its own colon.
    Object.assign(this, { code, approval, confirmation });
  }
}

/** Not crypto.randomUUID(): a casino's own network may have no TLS, and then it is missing. */
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** One try. `body` is a plain object, or a form's URLSearchParams. */
export function post(url, body = {}, headers = {}) {
  const isForm = body instanceof URLSearchParams;
  const token = document.querySelector("meta[name=csrf-token]").content;
  return fetch(url, {
    method: "POST",
    headers: { ...headers, "X-CSRFToken": token, ...(isForm ? {} : { "Content-Type": "application/json" }) },
    body: isForm ? body : JSON.stringify(body),
    signal: AbortSignal.timeout(REPLY_WAIT_MS),
  });
}

export async function replyOf(response) {
  if (response.status === 204) return {};
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const reply = isJson ? await response.json() : {};
  if (response.ok && isJson) return reply;
  if (response.status === 401 || reply.error?.code === "csrf") {
    throw new Refusal({ code: "signed_out", message: _("This screen is signed out. Reload it.") });
  }
  throw new Refusal(reply.error ?? { code: "failed", message: _("The server answered {status}.", { status: response.status }) });
}

/** For a command whose effect the stream will show, so that the server is spared describing it. */
export const NO_REPLY = { Prefer: "return=minimal" };

/** Resolves once the command is stored, and rejects with a Refusal otherwise. */
export function command(path, body, headers) {
  if (waiting >= MOST_WAITING) {
    return Promise.reject(new Refusal({ code: "busy", message: _("Too many taps are waiting. That one was not sent.") }));
  }
  waiting += 1;
  const deadline = performance.now() + PATIENCE_MS;
  const sent = last.then(() => deliver(`/api/v1${path}`, body, headers, deadline));
  const done = () => (waiting -= 1);
  last = sent.then(done, done);
  return sent;
}

// The body is the same every time, key and all, so a request whose reply was lost counts once.
async function deliver(url, body, headers, deadline) {
  let cause = _("The server did not answer.");
  while (performance.now() < deadline) {
    try {
      const response = await post(url, body, headers);
      if (response.status < 502) return await replyOf(response);
      cause = _("The server or its database is not available.");
    } catch (error) {
      if (error instanceof Refusal) throw error;
    }
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
  throw new Refusal({ code: "unconfirmed", message: _("Not confirmed. {cause} Only what the screen shows is stored.", { cause }) });
}
