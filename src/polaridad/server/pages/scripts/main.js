// After every change of the state, ask the server what it calls for and draw the whole page.
import { drawColumns } from "./columns.js";
import { drawDownload } from "./download.js";
import { drawLabelling } from "./labelling.js";
import { drawLayout } from "./layout.js";
import { drawLock } from "./lock.js";
import { followState } from "./remote.js";
import { drawResults } from "./results.js";
import { onChange, update } from "./state.js";
import { drawOutage } from "./status.js";
import { drawTeaching } from "./teaching.js";
import { drawTyping } from "./typing.js";
import { drawUpload } from "./upload.js";
import { drawWords } from "./words.js";

const views = [
  drawWords,
  drawOutage,
  drawLock,
  drawTyping,
  drawUpload,
  drawLayout,
  drawColumns,
  drawDownload,
  drawResults,
  drawTeaching,
  drawLabelling,
];
[followState, ...views].forEach(onChange);
update({ text: document.getElementById("text").value }); // typed before the scripts arrived
