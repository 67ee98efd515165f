// Play a match. The browser holds its seed and the choices made, and never a secret of the game.

import { $, ask, element, place, showProgress, tell } from "./common.js";
import { address, keep, state } from "./state.js";

let work = new AbortController();

export function offerSeats(players) {
  if ($("seat").length === players) return;
  $("seat").replaceChildren(...Array.from({ length: players }, (_, n) => element("option", n + 1)));
  $("seat").selectedIndex = Math.min(state.match?.seat ?? 0, players - 1);
}

export async function showMatch(match = state.match, byHand = false) {
  work.abort();
  if (!match || state.tab !== "play") return;
  const { signal } = (work = new AbortController());
  let doing = "";
  $("match").inert = true;
  for await (const message of ask(address("/play"), { edits: state.edits, match }, signal)) {
    doing = message.progress ? doing : message.doing;
    showProgress($("play-status"), doing, message.progress);
    if (message.progress || message.done) continue;
    tell($("play-error"), message.error);
    if (!message.match) continue;
    state.match = { ...match, ...message.match };
    keep();
    place(message.parts);
    $("back").hidden = !state.match.choices.length;
  }
  if (signal.aborted) return;
  $("match").inert = false;
  if (byHand) ($("question") ?? $("ending"))?.focus({ preventScroll: true });
}

$("style").value = state.match?.style ?? "typical";

$("deal").addEventListener("submit", (event) => {
  event.preventDefault();
  const seed = Math.floor(Math.random() * 1e9), seat = Math.max($("seat").selectedIndex, 0);
  showMatch({ style: $("style").value, seat, seed, choices: [] }, true);
});

$("match").addEventListener("click", ({ target }) => {
  const button = target.closest("button"), { choices } = state.match;
  if (!button) return;
  const now = button.id === "back" ? choices.slice(0, -1) : [...choices, +button.dataset.choice];
  showMatch({ ...state.match, choices: now }, true);
});
