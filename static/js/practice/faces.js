// Draws a face in each skin tone that can be chosen.

import { VIEWS, drawMouth } from "../mouth.js";
import { frontShape } from "../sounds/front.js";
import { POSES } from "../sounds/poses.js";

for (const canvas of document.querySelectorAll("canvas[data-skin]")) drawMouth(canvas, frontShape(POSES.high_front), VIEWS.face);
