// Files that are dropped on a page. They go to the area that they land in, and else nowhere.

const areas = new Map();
const areaOf = ({ target }) => [...areas.keys()].find((area) => area.contains(target));
const mark = (current) => areas.forEach((_, area) => area.toggleAttribute("data-dragging", area === current));
// A file field that is in view takes what is dropped right on it.
const isOurs = ({ target, dataTransfer }) => target.type !== "file" && dataTransfer.types.includes("Files");

export function onDrop(area, take) {
  areas.set(area, take);
}

document.addEventListener("dragover", (event) => {
  if (!isOurs(event)) return;
  event.preventDefault(); // or the browser would leave the page, to show the file
  event.dataTransfer.dropEffect = areaOf(event) ? "copy" : "none";
  mark(areaOf(event));
});
document.addEventListener("dragleave", () => mark(null));
document.addEventListener("drop", (event) => {
  mark(null);
  if (!isOurs(event)) return;
  event.preventDefault();
  areas.get(areaOf(event))?.([...event.dataTransfer.files]);
});

// A word's form: a picture fills its picture field, and anything else its clip's.
for (const form of document.querySelectorAll("[data-takes-drops]")) {
  onDrop(form, (files) => {
    for (const file of files) {
      const chosen = new DataTransfer();
      chosen.items.add(file);
      const field = file.type.startsWith("image/") ? form.elements.picture : form.elements.sign_clip;
      field.files = chosen.files;
      field.focus();
    }
  });
}
