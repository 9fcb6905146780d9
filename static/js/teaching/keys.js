// One key works the control whose aria-keyshortcuts names it. A switch turns that off (WCAG 2.1.4).

const SETTING = "single-keys";
const toggle = document.querySelector("[data-keys]");
const enabled = () => localStorage.getItem(SETTING) !== "off";

if (toggle) {
  toggle.checked = enabled();
  toggle.onchange = () => localStorage.setItem(SETTING, toggle.checked ? "on" : "off");
}

document.addEventListener("keydown", (event) => {
  if (!enabled() || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("textarea, select, input[type=text]")) return;
  if (document.querySelector("dialog[open]")) return;
  const key = CSS.escape(event.key.toUpperCase());
  const control = document.querySelector(`:is(button, input)[aria-keyshortcuts="${key}"]`);
  if (control?.type !== "text") return control?.click();
  event.preventDefault(); // or the key would be typed into it
  control.focus();
});
