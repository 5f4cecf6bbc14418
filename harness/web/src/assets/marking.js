// Drives the marking pages from the keyboard, and changes them without loading a new page.
// Keys that are pressed while the server answers are kept, and act on the page that follows.

const PLAIN_KEYS = ["Enter", "Escape", "Backspace"];
const statusLine = /** @type {HTMLElement} */ (document.querySelector("#status"));
const page = /** @type {HTMLElement} */ (document.querySelector("#page"));
/** @type {string[]} */
const typedAhead = [];
/** What the server last sent for each part of the page. */
let sources = partsOf(page);
let [isBusy, replays] = [false, 0];
/** A change that was refused is mentioned until the next one is saved. */
let lastRefusal = "";

/** @param {Element} root */
function partsOf(root) {
  return new Map([...root.querySelectorAll("[data-part]")].map((part) => [part.id, part.outerHTML]));
}

/** @param {unknown} element @returns {element is HTMLInputElement} */
function isTextField(element) {
  return element instanceof HTMLInputElement && ["text", "search"].includes(element.type);
}

/** @param {HTMLFormElement} form */
function hasUnsavedText(form) {
  return [...form.elements].some((it) => isTextField(it) && it.name !== "line" && it.value !== it.defaultValue);
}

function unsavedForms() {
  return [...page.querySelectorAll("form")].filter((form) => form.closest("#side") && hasUnsavedText(form));
}

/** @param {Document} next @param {boolean} isNewPage @param {Element | null} sentPart */
function show(next, isNewPage, sentPart) {
  const nextPage = /** @type {HTMLElement} */ (next.querySelector("#page"));
  const [nextSources, focused] = [partsOf(nextPage), document.activeElement?.id];
  const studentOf = (/** @type {Element} */ root) => root.querySelector("#work")?.getAttribute("data-student");
  const isSameWork = studentOf(page) && studentOf(page) === studentOf(nextPage) && sources.size === nextSources.size;
  const isChanged = (/** @type {string} */ id) => !isSameWork || sources.get(id) !== nextSources.get(id);
  const hasNewEvidence = isChanged("evidence");
  const history = isSameWork && document.querySelector("#show-history")?.hasAttribute("open");
  if (isSameWork) {
    for (const id of [...nextSources.keys()].filter((it) => isChanged(it) || it === sentPart?.id)) {
      document.getElementById(id)?.replaceWith(/** @type {Element} */ (next.getElementById(id)));
    }
  } else {
    page.replaceChildren(...nextPage.childNodes);
  }
  sources = nextSources;
  document.title = next.title;
  document.querySelector("#show-history")?.toggleAttribute("open", Boolean(history));
  if (isNewPage) [window, document.querySelector("#side")].forEach((it) => it?.scrollTo(0, 0));
  const again = !isNewPage && focused ? document.getElementById(focused) : null;
  (again ?? document.querySelector("#work"))?.focus({ preventScroll: true });
  if (hasNewEvidence) setUpReplays();
}

function setUpReplays() {
  // A module runs once for each address.
  if (page.querySelector(".dialogue")) import(`./replay.js?${replays++}`);
}

/** @param {string} text @param {boolean} isBad */
function say(text, isBad) {
  statusLine.textContent = text;
  statusLine.classList.toggle("bad", isBad);
}

/** Returns whether it went well. @param {string} address @param {RequestInit} options @param {Element | null} sentPart */
async function load(address, options = {}, sentPart = null) {
  const reply = await fetch(address, options);
  const next = new DOMParser().parseFromString(await reply.text(), "text/html");
  const message = next.querySelector("#status")?.textContent ?? `The server answered ${reply.status}.`;
  if (reply.status === 409) lastRefusal = `Your last change to ${next.title} was not saved, because another marker was faster.`;
  else if (message && next.querySelector("#work")) lastRefusal = "";
  say(reply.ok ? `${lastRefusal} ${message}`.trim() : message, !reply.ok || lastRefusal !== "");
  // After a mistake in a form, the page stays as it is, so that nothing has to be typed again.
  if (next.querySelector("#page") && reply.status !== 422) {
    const own = new URL(next.body.dataset.address ?? "", location.href).href;
    const isNewPage = own !== location.href;
    if (isNewPage) history.pushState(null, "", own);
    show(next, isNewPage, sentPart);
  }
  return reply.ok;
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} button */
function send(form, button) {
  const fields = new FormData(form, button ?? form.querySelector("button"));
  const body = new URLSearchParams([...fields].map(([name, value]) => [name, String(value)]));
  return load(form.getAttribute("action") ?? "", { method: "POST", body }, form.closest("[data-part]"));
}

/** Saves what was typed into other forms, and then takes the step. @param {() => Promise<boolean>} step @param {HTMLFormElement | null} own */
async function run(step, own = null) {
  if (isBusy) return;
  isBusy = true;
  document.body.ariaBusy = "true";
  let isDone = true;
  try {
    for (const form of unsavedForms().filter((it) => it !== own)) isDone &&= await send(form, null);
    isDone &&= await step();
  } catch {
    isDone = false;
    say("The server does not answer, so your last change may not be saved. Earlier ones are.", true);
  }
  isBusy = false;
  if (!isDone) typedAhead.length = 0;
  while (!isBusy && typedAhead.length > 0) {
    const key = /** @type {string} */ (typedAhead.shift());
    if (!press(key)) type(key);
  }
  document.body.ariaBusy = String(isBusy);
}

/** Does what the browser would have done with a key. @param {string} key */
function type(key) {
  const field = document.activeElement;
  if (!isTextField(field)) return;
  const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
  if (key === "Enter") field.form?.requestSubmit();
  else if (key === "Backspace") field.setRangeText("", start === end ? Math.max(0, start - 1) : start, end, "end");
  else field.setRangeText(key, start, end, "end");
}

/** Returns whether the key had a meaning here. @param {string} key */
function press(key) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  if (isTextField(focused)) return pressInField(focused, key);
  if (focused.closest("dialog, select") || (key === "Enter" && focused.closest("a, button, summary, form[data-leaves]"))) return false;
  const wanted = key === "Enter" ? "n" : key;
  const target = [...page.querySelectorAll("[data-key]")].find((it) => it.getAttribute("data-key") === wanted);
  if (!(target instanceof HTMLElement)) return false;
  if (isTextField(target)) {
    target.closest("details")?.setAttribute("open", "");
    target.focus();
    target.select();
  } else if (target.matches("section, aside, [data-focus]")) {
    target.focus();
  } else {
    target.click();
    if (target.matches("summary")) target.parentElement?.scrollIntoView();
  }
  return true;
}

/** @param {HTMLInputElement} field @param {string} key */
function pressInField(field, key) {
  if (key === "Escape") {
    field.form?.reset();
    field.blur();
  } else if (key === "Enter" && field.matches("[data-goes-on]")) {
    /** @type {HTMLElement | null} */ (field.form?.querySelector("[name=text]"))?.focus();
  } else if (key === "Enter" && field.id === "find") {
    /** @type {HTMLElement | null} */ (page.querySelector("#students tbody tr:not([hidden]) a"))?.focus();
  } else {
    return false;
  }
  return true;
}

/** Highlights the line that the form of a new comment names. */
function showChosenLine() {
  const fields = new FormData(/** @type {HTMLFormElement} */ (document.querySelector("#comment-form")));
  const line = page.querySelector(`[data-file="${Number(fields.get("file"))}"] [data-line="${Number(fields.get("line"))}"]`);
  page.querySelector(".chosen")?.classList.remove("chosen");
  line?.classList.add("chosen");
  line?.scrollIntoView({ block: "nearest" });
}

/** @param {Element} line */
function commentOn(line) {
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (document.querySelector(`#comment-form [name=${name}]`));
  field("file").value = line.closest("[data-file]")?.getAttribute("data-file") ?? "0";
  field("line").value = line.getAttribute("data-line") ?? "";
  field("text").focus();
  showChosenLine();
}

/** @param {string} text */
function filterStudents(text) {
  const plain = (/** @type {string} */ it) => it.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain(text).split(/[\s,]+/);
  for (const row of page.querySelectorAll("#students tbody tr")) {
    const name = plain(row.querySelector("th")?.textContent ?? "");
    row.toggleAttribute("hidden", !words.every((word) => name.includes(word)));
  }
}

document.addEventListener("keydown", (event) => {
  // AltGr, which many keyboards need for brackets, counts as both Ctrl and Alt.
  if (event.metaKey || (event.ctrlKey && !event.altKey) || event.isComposing) return;
  if (event.key.length > 1 && !PLAIN_KEYS.includes(event.key)) return;
  if (isBusy) typedAhead.push(event.key);
  if (isBusy || press(event.key)) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const [link, line, opener] = ["a[href]:not([target], [data-leaves])", "#work [data-line]", "[data-opens]"].map((it) => target.closest(it));
  if (isBusy) {
    event.preventDefault();
  } else if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    run(() => load(link.getAttribute("href") ?? ""));
  } else if (line && getSelection()?.isCollapsed) {
    commentOn(line);
  } else if (opener) {
    /** @type {HTMLDialogElement} */ (document.querySelector("#keys")).showModal();
  }
});

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.matches("[data-leaves], [method=dialog]")) return;
  event.preventDefault();
  run(() => {
    // Saving another form first has given the mark a new version.
    const [version, current] = [form, document].map((it) => it.querySelector("[name=version]"));
    version?.setAttribute("value", current?.getAttribute("value") ?? "");
    return send(form, event.submitter);
  }, form);
});

document.addEventListener("change", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  if (field.name === "item") field.form?.requestSubmit();
});

document.addEventListener("input", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  if (field.id === "find") filterStudents(field.value);
  else if (["line", "file"].includes(field.name)) showChosenLine();
});

window.addEventListener("popstate", () => run(() => load(location.href)));
window.addEventListener("beforeunload", (event) => unsavedForms().length > 0 && event.preventDefault());
/** @type {HTMLElement | null} */ (document.querySelector("#work"))?.focus();
setUpReplays();
