// One design: its controls, the figures that follow each change, and Save.

import { $, ask, element, place, showProgress, tell } from "./common.js";
import { showMistake, showScript } from "./editor.js";
import { offerSeats, showMatch } from "./match.js";
import { address, edit, keep, start, state } from "./state.js";

const PAUSE = { moving: 120, typing: 450 }; // milliseconds before work starts
let work = new AbortController(), timer;

const isTyped = (input) => ["text", "textarea"].includes(input.type);

function showControls() {
  for (const control of document.querySelectorAll(".control")) {
    const { name, saved } = control.dataset, changed = Object.hasOwn(state.edits.settings, name);
    const value = changed ? state.edits.settings[name] : saved;
    control.classList.toggle("changed", changed);
    for (const input of control.querySelectorAll("input, select, textarea")) {
      if (input.type === "checkbox") input.checked = value === "true";
      else if (!isTyped(input) || input !== document.activeElement) input.value = value;
    }
  }
}

function showChanges() {
  const chip = (words, undo) => {
    const button = element("button", words, { title: "Undo this", onclick: () => edit(undo) });
    const item = element("li");
    item.append(button);
    return item;
  };
  const chips = Object.entries(state.edits.settings).map(([name, value]) =>
    chip(`${name} = ${value}`, (edits) => delete edits.settings[name]),
  );
  if (state.edits.script !== null) {
    chips.push(chip("the script", (edits) => meansIt() && (edits.script = null)));
  }
  $("changes").replaceChildren(...chips);
  $("save").disabled = $("undo").disabled = !chips.length;
  showControls();
  showScript();
}

const meansIt = () => state.edits.script === null || confirm("Throw away your edits to the script?");

function showGlance(error) {
  const answers = document.querySelectorAll("[data-topic=Length] .answer");
  const length = [...answers].map((answer) => answer.textContent).join(" → ");
  $("glance").textContent = error ? error.message : length;
  $("glance").className = error ? "bad" : "";
}

function showOutside(names) {
  const message = `${names.join(" and ")} changed outside the workbench. Save will not write over that.`;
  const details = ["Undo your edits to start from the file as it is now."];
  tell($("outside"), names.length ? { message, details } : null);
}

async function analyse() {
  const { signal } = (work = new AbortController());
  let doing = "Reading the rules", error = null;
  showProgress($("progress"), doing);
  for await (const message of ask(address("/figures"), { edits: state.edits }, signal)) {
    doing = message.done || message.error ? "" : message.doing ?? doing;
    error = message.error ?? error;
    showProgress($("progress"), doing, message.progress);
    if (message.progress) continue;
    place(message.parts);
    if (message.parts?.controls) showControls();
    if (message.outside) showOutside(message.outside);
    if (message.players) offerSeats(message.players);
    if (error || message.parts?.verdicts) {
      tell($("error"), error);
      showMistake(error);
      showGlance(error);
      // Figures of an earlier draft must never pass for this one's.
      $("figures").hidden = Boolean(error);
      $("figures").classList.remove("stale");
    }
  }
  if (!signal.aborted) document.body.dataset.state = error ? "error" : "done";
}

function refresh(pause) {
  work.abort();
  clearTimeout(timer);
  document.body.dataset.state = "working";
  $("figures").classList.add("stale");
  $("glance").textContent = "";
  tell($("save-error"), null);
  showChanges();
  timer = setTimeout(() => (analyse(), showMatch()), pause);
}

function showTab(name) {
  state.tab = name;
  for (const tab of document.querySelectorAll("[role=tab]")) {
    tab.setAttribute("aria-selected", tab.dataset.tab === name);
    $(tab.dataset.tab).hidden = tab.dataset.tab !== name;
  }
}

addEventListener("edited", () => {
  refresh(isTyped(document.activeElement) ? PAUSE.typing : PAUSE.moving);
});

$("controls").addEventListener("input", ({ target }) => {
  const { name, saved } = target.closest(".control").dataset;
  const value = target.type === "checkbox" ? String(target.checked) : target.value.trim();
  edit(({ settings }) => (value && value !== saved ? (settings[name] = value) : delete settings[name]));
});
$("controls").addEventListener("focusout", () => setTimeout(showControls));

$("table").addEventListener("input", ({ target }) => {
  edit((edits) => (edits[target.id] = target.id === "players" ? +target.value : target.value));
});

document.querySelector(".tabs").addEventListener("click", ({ target }) => {
  if (!target.dataset.tab) return;
  showTab(target.dataset.tab);
  keep();
  showMatch();
});

const undoAll = () => edit((edits) => Object.assign(edits, { settings: {}, script: null }));
$("undo").addEventListener("click", () => meansIt() && undoAll());

$("save").addEventListener("click", async () => {
  document.body.inert = true; // what was typed meanwhile would be neither saved nor kept
  for await (const { saved, error } of ask(address("/save"), { edits: state.edits })) {
    tell($("save-error"), error);
    if (!saved) continue;
    undoAll();
    sessionStorage.setItem("saved", saved.join(" and "));
    return location.reload();
  }
  document.body.inert = false;
});

// The designer may have been editing the files in another program.
addEventListener("focus", async () => {
  const stamps = await fetch(address("/stamps")).then((answer) => answer.json(), () => start.stamps);
  if (Object.keys(stamps).some((part) => stamps[part] !== start.stamps[part])) location.reload();
});

showTab(state.tab);
refresh(0);
if (sessionStorage.getItem("saved")) {
  $("changes").append(element("li", `Saved ${sessionStorage.getItem("saved")}.`, { id: "saved" }));
  sessionStorage.removeItem("saved");
}
