// All that the designer has done and not saved. It lives in the browser, and so outlasts a reload.

import { $ } from "./common.js";

export const start = JSON.parse($("start").textContent);

const fresh = { edits: { settings: {}, script: null, seen: {} }, match: null, tab: "settings" };
export const state = { ...fresh, ...JSON.parse(localStorage.getItem(start.key)) };

export const address = (path) => path + location.search;
export const keep = () => localStorage.setItem(start.key, JSON.stringify(state));

export function edit(change) {
  const { edits } = state;
  change(edits);
  const edited = { settings: Object.keys(edits.settings).length > 0, script: edits.script !== null };
  for (const part in edited) {
    if (edited[part]) edits.seen[part] ??= start.stamps[part];
    else delete edits.seen[part];
  }
  keep();
  dispatchEvent(new Event("edited"));
}

// Two tabs on one design show one draft, so that neither can wipe out the other's.
addEventListener("storage", ({ key, newValue }) => {
  if (key !== start.key || !newValue) return;
  const { edits } = JSON.parse(newValue);
  if (JSON.stringify(edits) === JSON.stringify(state.edits)) return;
  state.edits = edits;
  dispatchEvent(new Event("edited"));
});
