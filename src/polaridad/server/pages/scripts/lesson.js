// Retraining on the user's labels. The server keeps no model: each later job is sent the labels
// again, and they give the same model.
import { runJob } from "./connection.js";
import { save } from "./dom.js";
import { Remote } from "./remote.js";
import { state, update } from "./state.js";
import { fileStem, order } from "./upload.js";
import { say } from "./words.js";

// Other columns and levels change nothing in what is learnt.
function texts() {
  const asked = order();
  return asked && { ...asked, choices: { texts: asked.choices.texts } };
}

export const lesson = new Remote(
  () => state.lesson?.on === JSON.stringify(texts()) && { ...texts(), labels: state.lesson.labels },
  (...given) => runJob("lesson", ...given),
  ({ helped }) => helped && update({ taught: state.lesson }),
);

export const learn = () =>
  update({ lesson: { on: JSON.stringify(texts()), labels: state.labels } });

// Of the last lesson that helped with these texts.
export const taughtLabels = () =>
  state.taught?.on === JSON.stringify(texts()) ? state.taught.labels : null;

export const modelFile = new Remote(
  () => state.modelAsked && taughtLabels() && { ...texts(), taught: taughtLabels() },
  (...given) => runJob("model", ...given),
  ({ attachment }) => {
    save(attachment, `${fileStem()}-${say("model_file")}.model`);
    update({ modelAsked: false });
  },
);
