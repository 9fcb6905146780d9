// How the learner wants the example played. The browser remembers it for each learner.

/** For each way, the showings that come before the silent ones. */
const SHOWINGS = { first: ["sound", "both"], both: ["both"], watch: [] };

export class Listening {
  #choices;

  /** `choices` is the fieldset of templates/practice/_listening.html. */
  constructor(choices) {
    this.#choices = choices;
    const key = `listening:${choices.dataset.learner}`;
    try {
      const way = localStorage.getItem(key);
      if (Object.hasOwn(SHOWINGS, way)) choices.querySelector(`[value=${way}]`).checked = true;
      choices.addEventListener("change", () => localStorage.setItem(key, this.#way));
    } catch {
      // Storage is blocked, so the choice lasts as long as the page.
    }
  }

  get #way() {
    return this.#choices.querySelector(":checked").value;
  }

  get showings() {
    return [...SHOWINGS[this.#way]];
  }
}
