// Asks which word a file is for, where its name does not say. The file is shown beside the question.

import { guard } from "../unsent.js";

const open = new Set();

guard(() => open.size > 0, { quiet: true });

export function askWhichWord(form, { file, isPicture, guess, words }, onAnswer) {
  const question = document.getElementById("which-word").content.firstElementChild.cloneNode(true);
  const [field, shown] = [question.querySelector("input"), question.querySelector(isPicture ? "img" : "video")];
  document.getElementById("lesson-words").replaceChildren(...words.map((text) => new Option(text)));
  question.querySelector("bdi").textContent = file.name;
  field.value = guess;
  Object.assign(shown, { hidden: false, src: URL.createObjectURL(file), onerror: () => (shown.hidden = true) });

  function close() {
    (question.nextElementSibling?.querySelector("input") ?? form.querySelector("[type=file]")).focus();
    open.delete(question);
    question.remove();
    URL.revokeObjectURL(shown.src);
  }

  function answer() {
    if (!field.value.trim()) return field.focus();
    close();
    onAnswer(field.value);
  }

  question.querySelector("[data-use]").onclick = answer;
  question.querySelector("[data-leave]").onclick = close;
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    answer();
  };
  open.add(question);
  form.querySelector("[data-questions]").append(question);
}
