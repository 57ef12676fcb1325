// The page's phrases and numbers, in the language of the moment.
import { $, write } from "./dom.js";
import { settings, state, update } from "./state.js";

export const phrases = () => settings.phrases[state.language];
export const number = (value, options) =>
  value.toLocaleString(state.language, options).replace("-", "−");
export const say = (key, values) => filled(phrases()[key], values);
export const labelName = (label) => (settings.levels.length ? phrases().level[label] : label);
export const tone = (label) =>
  settings.levels.length ? label.toLowerCase().replace("+", "-strong") : "none";

export function filled(phrase, values = {}) {
  const shown = (value) => (typeof value === "number" ? number(value) : value);
  return phrase.replace(/\{(\w+)\}/g, (_, name) => shown(values[name]));
}

// Rounding never makes near certainty pass for certainty.
export function percent(share) {
  return (share > 0.995 ? ">" : "") + number(Math.min(share, 0.99), { style: "percent" });
}

const otherLanguage = () => Object.keys(settings.phrases).find((code) => code !== state.language);

export function drawWords() {
  document.documentElement.lang = state.language;
  for (const node of document.querySelectorAll("[data-say]"))
    write(node, say(node.dataset.say, settings));
  $("text").placeholder = say("placeholder");
  $("language").lang = otherLanguage();
  write($("language"), settings.phrases[otherLanguage()].language);
}

$("language").onclick = () => {
  update({ language: otherLanguage() });
  history.replaceState(null, "", `?lang=${state.language}`);
};
