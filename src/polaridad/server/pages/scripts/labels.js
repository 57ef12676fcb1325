// The user's own labels, by the fingerprint of the texts that they are about.
// The browser keeps row numbers and labels, never the texts.
import { queues, report } from "./report.js";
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

const madeHere = () => state.labels[report.value.fingerprint] ?? [];
const replaceMade = (labels) => keep({ ...state.labels, [report.value.fingerprint]: labels });

// On the report's texts: those that came in the file, then those made in this browser.
export function ownLabels(pick) {
  const byRow = new Map([...queues().labels, ...madeHere()].map((one) => [one.row, one]));
  return [...byRow.values()].filter((one) => !pick || one.pick === pick);
}

export const lastMade = (pick) => madeHere().findLast((one) => one.pick === pick);
export const addLabel = (label) => replaceMade([...madeHere(), label]);
export const removeLabel = (label) => replaceMade(madeHere().filter((one) => one !== label));
export const countKept = () => Object.values(state.labels).flat().length;
export const forgetLabels = () => keep({});

state.labels = stored();
addEventListener("storage", () => update({ labels: stored() })); // from another tab
