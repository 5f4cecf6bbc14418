// Signs in with a personal link, hands in without leaving the form, and follows an attempt's checks.

const RETRY_MILLISECONDS = 3000;

/** @param {string} text */
function say(text) {
  const status = /** @type {HTMLElement} */ (document.querySelector("#form-status"));
  status.textContent = text.replaceAll("`", "");
  status.scrollIntoView({ block: "nearest" });
}

/** The secret is after `#` in the link. It is taken out of the address, and sent in a form. @param {HTMLFormElement} form */
function signIn(form) {
  const secret = location.hash.slice(1);
  if (!secret) return;
  history.replaceState(null, "", location.pathname);
  /** @type {HTMLInputElement} */ (form.elements.namedItem("link")).value = secret;
  form.submit();
}

/** If it is refused, the files and the pasted code stay in the form. @param {HTMLFormElement} form */
async function handIn(form) {
  const [body, limit] = [new FormData(form), Number(form.dataset.megabytes)];
  const bytes = body.getAll("file").reduce((sum, file) => sum + /** @type {File} */ (file).size, 0);
  if (bytes > limit * 2 ** 20) return say(`This was not handed in, because it is larger than ${limit} MB.`);
  const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = "true";
  say("Sending…");
  try {
    const answer = await (await fetch(form.action, { method: "POST", body, headers: { accept: "application/json" } })).json();
    if (answer.receipt) return location.assign(`/attempts/${answer.receipt}`);
    if (answer.late_warning) /** @type {HTMLInputElement} */ (form.elements.namedItem("warning")).value = answer.late_warning;
    say(answer.error);
  } catch {
    say("No receipt came back, so this may not be handed in. Choose your files again, check your connection, and try again.");
  } finally {
    button.ariaDisabled = "false";
  }
}

/** Shows the attempt's place in the queue, and loads the result when there is a new one. @param {HTMLElement} progress */
async function follow(progress) {
  let pause = RETRY_MILLISECONDS;
  try {
    const answer = await (await fetch(progress.dataset.follows ?? "")).json();
    if (answer.error) return;
    if (answer.state !== progress.dataset.state && ["searching", "done"].includes(answer.state)) return location.reload();
    progress.textContent = answer.text;
    pause = Math.max(answer.ask_again_ms, 200);
  } catch {
    progress.textContent = "Your work is handed in. The server does not answer just now, and this page keeps trying.";
  }
  setTimeout(() => follow(progress), pause);
}

for (const form of document.forms) {
  if (form.id === "sign-in") {
    signIn(form);
    window.addEventListener("hashchange", () => signIn(form));
  }
  form.addEventListener("submit", (event) => {
    if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
    if (form.id === "hand-in") {
      event.preventDefault();
      handIn(form);
    }
  });
}
for (const progress of document.querySelectorAll("[data-follows]")) follow(/** @type {HTMLElement} */ (progress));
if (document.querySelector(".dialogue")) import(`./replay.js${new URL(document.scripts[0].src).search}`);
