// The script: a plain text area, over a sheet that numbers its lines and marks a mistake.

import { $, element } from "./common.js";
import { edit, start, state } from "./state.js";

const text = $("text");
let wrong = null, leaving = false;

export function showScript() {
  const script = state.edits.script ?? start.script;
  if (text.value !== script) text.value = script;
  const lines = script.split("\n");
  const numbered = (_, n) => element("div", n + 1, { className: n + 1 === wrong ? "wrong" : "" });
  $("lines").replaceChildren(...lines.map(numbered));
  text.rows = lines.length + 1;
}

export function showMistake(error) {
  wrong = error?.line ?? null;
  $("mistake").hidden = !wrong;
  $("mistake").textContent = wrong ? error.message.replace(/^.*?, line/, "Line") : "";
  text.setAttribute("aria-invalid", Boolean(wrong));
  showScript();
}

text.addEventListener("input", () => {
  edit((edits) => (edits.script = text.value === start.script ? null : text.value));
});

text.addEventListener("keydown", (event) => {
  const line = text.value.slice(0, text.selectionStart).split("\n").pop();
  const indent = line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
  const tabs = !leaving && !event.shiftKey && text.selectionStart === text.selectionEnd;
  const typed = { Enter: `\n${indent}`, Tab: tabs && "    " }[event.key];
  leaving = event.key === "Escape";
  if (!typed || event.isComposing) return;
  event.preventDefault();
  document.execCommand("insertText", false, typed); // the one way that keeps the browser's undo
});

$("mistake").addEventListener("click", () => {
  const end = text.value.split("\n").slice(0, wrong).join("\n").length;
  text.focus();
  text.setSelectionRange(end, end);
  $("lines").children[wrong - 1]?.scrollIntoView({ block: "center" });
});

$("download").addEventListener("click", ({ target }) => {
  target.href = URL.createObjectURL(new Blob([text.value]));
});
