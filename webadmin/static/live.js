// Keeps part of a page live. Load it with <script type="module">, and give one element
// data-stream="URL". The server sends Server-Sent Events, each with a data line:
//
//   html    the element's new inner HTML: first thing on every connection
//   patch   the next HTML, as a JSON list of new lines and of [first, count] runs of the last one's
//   beat    every 2 s unless news has just come, with any data
//   ended   a message for someone who may no longer watch; nothing reconnects after it
//
// Nodes that stay are kept, with their focus, typed input and any tap in progress. Give an id to
// whatever a person touches; a new id gives a fresh node. An element with data-keep is left as it
// is for as long as the server still sends it, and <details> and <dialog> stay open or shut.
//
// These events bubble from the element: sabot:updated, sabot:offline, sabot:online, sabot:ended.
// While offline, <html> has the class "offline" and the element "stale".
//
// Over plain HTTP a browser allows six connections to a host, so a hidden page gives up its stream.

import { _ } from "./language.js";

const SILENCE_MS = 5000;
const RETRY_MS = 1000;

/** Makes the children of `element` match `html`, touching only what differs. */
export function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const focused = document.activeElement;
  morphChildren(element, template.content);
  if (focused?.isConnected && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
}

function morphChildren(parent, wanted) {
  const partners = pairUp(parent, wanted);
  const kept = new Set(partners.values());
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  // Moving a node would cancel a tap on it, so those that hold the focus or a finger stay put
  // and the others are arranged around them.
  const held = [...parent.children].filter((child) => child.matches(":focus-within, :active"));
  let cursor = parent.firstChild;
  for (const fresh of [...wanted.childNodes]) {
    const old = partners.get(fresh);
    if (old && (old === cursor || (held.includes(old) && follows(old, cursor)))) {
      cursor = old.nextSibling;
    } else {
      parent.insertBefore(old ?? fresh, cursor);
    }
    if (old) morphNode(old, fresh);
  }
}

function follows(node, other) {
  return Boolean(other?.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING);
}

/** Maps new children to old ones: by an id on or inside them, and the rest by kind, in order. */
function pairUp(parent, wanted) {
  const partners = new Map();
  const free = new Set(parent.childNodes);
  const holders = new Map([...free].flatMap((old) => idsIn(old).map((id) => [id, old])));
  for (const fresh of wanted.childNodes) {
    const kind = kindOf(fresh);
    const candidates = idsIn(fresh).map((id) => holders.get(id));
    const old = candidates.find((node) => free.has(node) && kindOf(node) === kind);
    if (free.delete(old)) partners.set(fresh, old);
  }
  const queues = new Map();
  for (const old of free) {
    const kind = kindOf(old);
    if (!queues.has(kind)) queues.set(kind, []);
    queues.get(kind).push(old);
  }
  for (const fresh of wanted.childNodes) {
    const old = partners.has(fresh) ? undefined : queues.get(kindOf(fresh))?.shift();
    if (old) partners.set(fresh, old);
  }
  return partners;
}

function idsIn(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return [];
  // Not node.id: on a form, that is its field named "id".
  return [node, ...node.querySelectorAll("[id]")].map((n) => n.getAttribute("id")).filter(Boolean);
}

/** Only nodes of one kind turn into each other, so a control never changes its meaning mid-tap. */
function kindOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  if (node.hasAttribute("id")) return `${node.nodeName}#${node.getAttribute("id")}`;
  const marks = ["name", "type", "href", "action"].map((name) => node.getAttribute(name));
  if (node.matches("button, option, [type=radio], [type=checkbox]")) {
    marks.push(node.getAttribute("value") ?? node.textContent);
  }
  return JSON.stringify([node.nodeName, node.hasAttribute("data-keep"), ...marks]);
}

function morphNode(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-keep") || old.isEqualNode(fresh)) return;
  // Only attributes are copied, and a browser lets what a person typed or chose outrank them.
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" && old.matches("details, dialog")) continue;
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  if (old instanceof HTMLTemplateElement) old.content.replaceChildren(fresh.content);
  else morphChildren(old, fresh);
}

export function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** What stands in for a screen whose viewer has to sign in again. */
export function signInNotice(reason, href = "/login") {
  const link = create("a", { className: "button primary", href }, _("Sign in"));
  return create("div", { className: "stream-ended", role: "alert" }, create("p", {}, reason), link);
}

function follow(element) {
  const banner = create("p", { className: "offline-banner", role: "alert" }, _("Connection lost. This screen is out of date. Reconnecting…"));
  banner.popover = "manual"; // The only way to lie above a modal dialog.
  const announce = (name) => element.dispatchEvent(new CustomEvent(`sabot:${name}`, { bubbles: true }));
  let source;
  let timer;
  let lines;
  let hasEnded = false;

  function markOffline(offline) {
    element.classList.toggle("stale", offline);
    if (offline === banner.isConnected) return false;
    if (offline) document.body.appendChild(banner).showPopover?.();
    else banner.remove();
    document.documentElement.classList.toggle("offline", offline);
    return true;
  }

  function schedule(action, delayMs) {
    clearTimeout(timer);
    timer = setTimeout(action, delayMs);
  }

  // EventSource gives up for good after an error status, so reconnecting is done here.
  function lose() {
    source.close();
    // The jitter keeps a floor's screens from all calling a restarted server at once.
    schedule(connect, RETRY_MS * (0.5 + Math.random()));
    if (markOffline(true)) announce("offline");
  }

  function patch({ data }) {
    const kept = ([first, count]) => lines.slice(first, first + count);
    show(JSON.parse(data).flatMap((step) => (Array.isArray(step) ? kept(step) : step)));
  }

  function show(fresh) {
    schedule(lose, SILENCE_MS);
    lines = fresh;
    morph(element, lines.join("\n"));
    // A beat shows that the line is back, but only new content makes the screen true again.
    if (markOffline(false)) announce("online");
    announce("updated");
  }

  function end({ data }) {
    hasEnded = true;
    source.close();
    clearTimeout(timer);
    markOffline(false);
    element.replaceChildren(signInNotice(data));
    announce("ended");
  }

  function connect() {
    source?.close();
    clearTimeout(timer);
    if (hasEnded) return;
    if (document.hidden) {
      element.classList.add("stale"); // until it is in view, and has been drawn afresh
      return;
    }
    const address = new URL(element.dataset.stream, location);
    address.searchParams.set("patches", "1");
    source = new EventSource(address);
    source.addEventListener("html", ({ data }) => show(data.split("\n")));
    source.addEventListener("patch", patch);
    source.addEventListener("beat", () => schedule(lose, SILENCE_MS));
    source.addEventListener("ended", end);
    source.addEventListener("error", lose);
    schedule(lose, SILENCE_MS);
  }

  // A page kept for the Back button must not hold one of the browser's six connections, nor come
  // back looking live.
  addEventListener("pagehide", () => source && source.readyState !== EventSource.CLOSED && lose());
  document.addEventListener("visibilitychange", connect);
  connect();
}

// Not until the page's other scripts have run: they expect it as it was sent, and must hear every event.
addEventListener("DOMContentLoaded", () => document.querySelectorAll("[data-stream]").forEach(follow));
