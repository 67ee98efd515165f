// The first page: add a design, and open it.

import { $, ask, tell } from "./common.js";

async function add(query, sent) {
  for await (const { design, error } of ask(`/add?${new URLSearchParams(query)}`, sent)) {
    tell($("error"), error);
    if (design) location.href = `/bench?${new URLSearchParams({ design })}`;
    else $("error").scrollIntoView({ block: "center" });
  }
}

const addFile = (file) => file && add({ file: file.name }, file);

$("file").addEventListener("change", async ({ target }) => {
  await addFile(target.files[0]);
  target.value = "";
});
$("paste").addEventListener("submit", (event) => {
  event.preventDefault();
  add({}, { link: $("link").value });
});
$("library").addEventListener("click", ({ target }) => {
  const game = target.closest("button")?.dataset.game;
  if (game) add({}, { game });
});
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    $("drop").classList.toggle("over", name === "dragover");
    if (name === "drop") addFile(event.dataTransfer.files[0]);
  });
}
