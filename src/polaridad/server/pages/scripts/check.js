// How right the model is on the texts that the user labelled at random.
import { ask } from "./connection.js";
import { ownLabels } from "./labels.js";
import { Remote } from "./remote.js";
import { queues } from "./report.js";
import { settings, state } from "./state.js";

// Not while labelling: a figure that moved with each label would give the model's answer away.
function wanted() {
  if (!queues() || state.labelling?.pick === "random") return null;
  const { population, answers } = queues();
  const sample = ownLabels("random").filter(({ row }) => row in answers);
  return (
    sample.length >= settings.fewest_checked && {
      population,
      sample: sample.map(({ row, label }) => [label, ...answers[row]]),
    }
  );
}

export const check = new Remote(wanted, (request, signal) => ask("page/check", request, signal));
