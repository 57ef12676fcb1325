// All that the user has typed and chosen. Handlers only change it; views only draw it.
export const settings = JSON.parse(document.querySelector("main").dataset.settings);

export const state = {
  language: document.documentElement.lang,
  token: "",
  offeredToken: null,
  locked: settings.locked,
  outage: null, // why the server cannot be reached
  text: "",
  showWhy: false,
  file: null,
  dragging: false,
  reading: {}, // what the user settled about the file's layout
  choices: {}, // and about its columns
  reportAsked: null,
  download: null,
  downloaded: null,
  labels: {},
  forgetting: false,
  labelling: null, // which texts the user is labelling, and up to how many
  lesson: null, // the labels that the model was last asked to learn
  taught: null, // and the last that helped it
  modelAsked: false,
};

const views = new Set();
let scheduled = false;

export function onChange(view) {
  views.add(view);
  return () => views.delete(view);
}

export function update(changes = {}) {
  Object.assign(state, changes);
  if (scheduled) return;
  scheduled = true;
  queueMicrotask(() => {
    scheduled = false;
    for (const view of views) view();
  });
}

export function until(condition) {
  return new Promise((resolve) => {
    const stop = onChange(() => {
      if (!condition()) return;
      stop();
      resolve();
    });
    update();
  });
}
