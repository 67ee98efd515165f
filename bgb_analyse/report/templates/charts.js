"use strict";

const config = {
  displayModeBar: false,
  displaylogo: false,
  showSendToCloud: false,
  typesetMath: false,
  showTips: false,
};

// Paper has no time for a redraw, so a view box lets the stylesheet scale what is already drawn.
async function draw(plot) {
  const { data, layout } = JSON.parse(plot.nextElementSibling.textContent);
  const width = plot.clientWidth;
  if (!width || width === plot.layout?.width) return;
  // Afresh, as an earlier drawing's view box and margins would upset Plotly's measuring.
  await Plotly.newPlot(plot, data, { ...layout, width }, config);
  for (const svg of plot.querySelectorAll(".main-svg")) {
    svg.setAttribute("viewBox", `0 0 ${width} ${layout.height}`);
  }
}

document.documentElement.classList.add("scripted");
// A chart that is hidden has no width. It is drawn when a fold or the table size reveals it.
// One drawing at a time, or an earlier one could leave its view box on a later.
let drawn = Promise.resolve();
const sizes = new ResizeObserver((changes) => {
  for (const { target } of changes) drawn = drawn.then(() => draw(target)).catch(console.error);
});
for (const plot of document.querySelectorAll("div.plot")) {
  // Each table starts open, for viewers that block scripts.
  plot.closest("figure").querySelector("details").open = false;
  sizes.observe(plot);
}
