// Plays each dialogue's screens in turn. Without a script, the page shows the whole dialogue.

const MILLISECONDS_PER_FRAME = 600;

/** @param {HTMLElement} dialogue */
function setUpReplay(dialogue) {
  const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (dialogue.querySelector(name));
  const [transcript, screen, play] = [part(".transcript"), part(".screen"), part(".play")];
  const whole = /** @type {HTMLButtonElement} */ (part(".whole"));
  const slider = /** @type {HTMLInputElement} */ (part("input"));
  const rows = /** @type {HTMLTemplateElement} */ (part("template")).content.children;
  /** @type {number[][]} */
  const frames = JSON.parse(dialogue.dataset.frames ?? "[]");
  const last = frames.length - 1;
  let timer = 0;

  /** @param {boolean} replaying */
  function setReplaying(replaying) {
    transcript.hidden = replaying;
    screen.hidden = whole.disabled = !replaying;
  }

  /** @param {number} frame */
  function show(frame) {
    slider.valueAsNumber = frame;
    screen.replaceChildren(...frames[frame].map((row) => rows[row].cloneNode(true)));
    setReplaying(true);
  }

  function pause() {
    clearInterval(timer);
    timer = 0;
    play.textContent = "Replay";
  }

  function start() {
    show(slider.valueAsNumber < last ? slider.valueAsNumber : 0);
    play.textContent = "Pause";
    timer = window.setInterval(() => {
      if (slider.valueAsNumber < last) show(slider.valueAsNumber + 1);
      else pause();
    }, MILLISECONDS_PER_FRAME);
  }

  play.addEventListener("click", () => (timer ? pause() : start()));
  slider.addEventListener("input", () => {
    pause();
    show(slider.valueAsNumber);
  });
  whole.addEventListener("click", () => {
    pause();
    play.focus();
    setReplaying(false);
  });
  slider.max = String(last);
  part(".controls").hidden = last < 0;
}

for (const dialogue of document.querySelectorAll(".dialogue")) {
  setUpReplay(/** @type {HTMLElement} */ (dialogue));
}
