// All that the reader has done to a view, and how long it has played.

const FRAMES_A_SECOND = 60;

export class State {
  /** @type {Map<string, number[]>} */
  values = new Map();
  // Both count from the recorded values.
  seconds = 0;
  frames = 0;
  playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;

  /** @param {Panel} panel */
  constructor(panel) {
    this.panel = panel;
    this.choices = panel.parameters.map(() => 0);
  }

  get variant() {
    const { parameters, variants } = this.panel;
    return variants[parameters.reduce((at, { values }, which) => at * values.length + this.choices[which], 0)];
  }

  get controls() {
    return "png" in this.variant ? [] : this.variant.controls;
  }

  get isSimulation() {
    return "feedback" in this.variant && this.variant.feedback.length > 0;
  }

  get moves() {
    return this.isSimulation || this.controls.some(({ kind }) => kind === "time" || kind === "frame");
  }

  get recordedTime() {
    const start = (/** @type {string} */ wanted) => this.controls.find(({ kind, start }) => kind === wanted && start.length === 1)?.start[0];
    return start("time") ?? (start("frame") ?? 0) / FRAMES_A_SECOND;
  }

  get time() {
    return this.recordedTime + this.seconds;
  }

  set time(time) {
    this.seconds = time - this.recordedTime;
    this.frames = Math.round(this.seconds * FRAMES_A_SECOND);
  }

  // The variants of a sweep share the controls that they have in common.
  /** @param {Control} control */
  keyOf(control) {
    return `${this.controls.filter(({ label }) => label === control.label).indexOf(control)} ${control.label} ${control.start.length}`;
  }

  // Until a control moves, each draw keeps its own recorded value.
  /** @param {Control} control */
  movedValue(control) {
    const { kind, start } = control;
    if (kind !== "time" && kind !== "frame") return this.values.get(this.keyOf(control));
    const passed = kind === "time" ? this.seconds : this.frames;
    return passed ? [...start.slice(0, -1), start[start.length - 1] + passed] : undefined;
  }

  reset() {
    this.values.clear();
    this.choices.fill(0);
    this.seconds = this.frames = 0;
  }
}
