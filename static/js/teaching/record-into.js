// Lets a form's video be recorded on the spot.

import { guard } from "../unsent.js";
import { moveOn, submitInPlace } from "./forms.js";
import { Recorder } from "./recorder.js";

for (const root of document.querySelectorAll("[data-record-into]")) {
  const [form, field] = [root.closest("form"), document.getElementById(root.dataset.recordInto)];
  let recorded = null;
  const holdsRecording = () => recorded !== null && field.files[0] === recorded;
  const recorder = new Recorder(root.querySelector(".recorder"), (video) => {
    const chosen = new DataTransfer();
    chosen.items.add(video);
    field.files = chosen.files;
    recorded = field.files[0];
    recorder.say(recorder.phrases.recorded);
  });
  guard(holdsRecording, { quiet: true });
  form.addEventListener("submit", async (event) => {
    if (recorder.isRecording) {
      event.preventDefault(); // the form would leave without its video
      recorder.say(recorder.phrases.unfinished);
    } else if (holdsRecording() && !form.matches("[data-own-script]")) {
      const { isSaved, url } = await submitInPlace(event);
      if (isSaved) moveOn(form, url);
    }
  });
  root.querySelector("[data-open]").onclick = ({ currentTarget }) => {
    currentTarget.hidden = true;
    root.querySelector("[data-studio]").hidden = false;
    recorder.open();
  };
}
