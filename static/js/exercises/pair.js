// "Say one of the pair": the word that was said responds, until the next take.

const page = document.getElementById("practice");

function show({ word, by } = {}) {
  const pair = document.getElementById("pair");
  pair.querySelectorAll(":scope > div").forEach((one) => one.toggleAttribute("data-said", one.dataset.is === word));
  for (const sentence of pair.querySelectorAll("[data-by]")) {
    sentence.hidden = sentence.parentElement.dataset.is !== word || sentence.dataset.by !== by;
  }
}

document.addEventListener("practice:verdict", ({ detail }) => show(detail.said));
new MutationObserver(() => page.dataset.state === "result" || show()).observe(page, { attributeFilter: ["data-state"] });
