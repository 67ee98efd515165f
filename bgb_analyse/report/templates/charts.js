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
  await Plotly.react(plot, data, { ...layout, width }, config);
  for (const svg of plot.querySelectorAll(".main-svg")) {
    svg.setAttribute("viewBox", `0 0 ${width} ${layout.height}`);
  }
}

document.documentElement.classList.add("scripted");
const sizes = new ResizeObserver((changes) => changes.forEach(({ target }) => draw(target)));
for (const plot of document.querySelectorAll("div.plot")) {
  // Each table starts open, for viewers that block scripts.
  plot.closest("figure").querySelector("details").open = false;
  sizes.observe(plot);
}
