// The user's own labels, by the fingerprint of the texts that they are about.
// The browser keeps row numbers and labels, never the texts.
import { state, update } from "./state.js";

const KEY = "polaridad.labels";
export let storageFailed = false;

function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    return {};
  }
}

function keep(labels) {
  try {
    if (Object.keys(labels).length) localStorage.setItem(KEY, JSON.stringify(labels));
    else localStorage.removeItem(KEY);
  } catch {
    storageFailed = true;
  }
  update({ labels });
}

const madeHere = ({ fingerprint }) => state.labels[fingerprint] ?? [];

// Those that came in the file, then those made in this browser.
export function labelsOf(question, pick) {
  const byRow = new Map([...question.labels, ...madeHere(question)].map((one) => [one.row, one]));
  return [...byRow.values()].filter((one) => !pick || one.pick === pick);
}

export const lastMade = (question, pick) => madeHere(question).findLast((one) => one.pick === pick);

export function addLabel(question, label) {
  keep({ ...state.labels, [question.fingerprint]: [...madeHere(question), label] });
}

export function removeLabel(question, label) {
  keep({ ...state.labels, [question.fingerprint]: madeHere(question).filter((one) => one !== label) });
}

export const countKept = () => Object.values(state.labels).flat().length;
export const forgetLabels = () => keep({});

state.labels = stored();
addEventListener("storage", () => update({ labels: stored() })); // from another tab
