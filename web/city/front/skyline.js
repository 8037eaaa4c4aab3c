// The drawing under the question box.

import { svg } from "../../common/dom.js";

const [WIDTH, HEIGHT] = [1920, 110];

export function renderSkyline() {
  return svg(
    "svg",
    { class: "skyline", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "xMidYMax slice", "aria-hidden": true },
    renderRow("far", 7, 48),
    renderRow("near", 3, 22),
  );
}

/** Draws a row of buildings. Sizes come from a fixed sequence, so the city looks the same on every visit. */
function renderRow(className, seed, minHeight) {
  const random = (range) => (seed = (seed * 16_807) % 2_147_483_647) % range;
  let walls = "";
  let lights = "";
  for (let left = 0, width; left < WIDTH; left += width + random(3) * 3) {
    width = 26 + random(4) * 10;
    const top = HEIGHT - minHeight - random(6) * 11;
    walls += `M${left} ${HEIGHT}V${top}h${width}V${HEIGHT}z`;
    for (let y = top + 8; y < HEIGHT - 10; y += 11) {
      for (let x = left + 6; x < left + width - 6; x += 10) if (random(5) === 0) lights += `M${x} ${y}h4v5h-4z`;
    }
  }
  return svg("g", { class: className }, svg("path", { d: walls }), svg("path", { class: "lights", d: lights }));
}
