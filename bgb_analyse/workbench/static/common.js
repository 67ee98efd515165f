// Talking to the server, and showing what it says.

export const $ = (id) => document.getElementById(id);

const GONE = {
  message: "The workbench does not answer. Start it again in the terminal, and reload this page.",
  details: ["Your edits are kept in this browser."],
};

// Each message of the answer, as it comes. Trouble of any kind is a message too.
export async function* ask(address, sent, signal) {
  try {
    const body = sent instanceof Blob ? sent : JSON.stringify(sent);
    const answer = await fetch(address, { method: "POST", body, signal });
    const reader = answer.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      for (const line of lines) if (!signal?.aborted) yield JSON.parse(line);
    }
  } catch {
    if (!signal?.aborted) yield { error: GONE };
  }
}

export function element(tag, text = "", properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

export function tell(box, error) {
  box.hidden = !error;
  const lines = error ? [error.message, ...(error.details ?? [])] : [];
  box.replaceChildren(...lines.map((line) => element("p", line)));
}

// Work is nested, the outermost first: the steps of an analysis, and within one a training.
export function showProgress(box, doing, progress = []) {
  const [words, bar] = box.children;
  box.hidden = !doing;
  if (words.textContent !== `${doing}…`) words.textContent = `${doing}…`;
  if (progress.length) bar.value = progress.reduceRight((part, [, done, of]) => (done + part) / of, 0);
  else bar.removeAttribute("value");
}

const placed = new Map();

// The server has escaped every part. One that is unchanged is left alone, and so is a slider in it.
export function place(parts = {}) {
  for (const [id, html] of Object.entries(parts)) {
    if (placed.get(id) === html) continue;
    placed.set(id, html);
    const folds = [...$(id).querySelectorAll("details[id]")], focused = document.activeElement.id;
    $(id).innerHTML = html;
    for (const fold of folds) if ($(fold.id)) $(fold.id).open = fold.open;
    if (focused) $(focused)?.focus({ preventScroll: true });
  }
}
