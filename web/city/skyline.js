// The drawing under the question box.

import { svg } from "../common/dom.js";

const [WIDTH, HEIGHT] = [1920, 110];

export function skyline() {
  return svg(
    "svg",
    { class: "skyline", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "xMidYMax slice", "aria-hidden": true },
    street("far", 7, 48),
    street("near", 3, 22),
  );
}

/** Sizes come from a fixed sequence, so the city looks the same on every visit. */
function street(name, seed, lowest) {
  const next = (range) => (seed = (seed * 16_807) % 2_147_483_647) % range;
  let walls = "",
    lights = "";
  for (let left = 0, width; left < WIDTH; left += width + next(3) * 3) {
    width = 26 + next(4) * 10;
    const top = HEIGHT - lowest - next(6) * 11;
    walls += `M${left} ${HEIGHT}V${top}h${width}V${HEIGHT}z`;
    for (let y = top + 8; y < HEIGHT - 10; y += 11) {
      for (let x = left + 6; x < left + width - 6; x += 10) if (next(5) === 0) lights += `M${x} ${y}h4v5h-4z`;
    }
  }
  return svg("g", { class: name }, svg("path", { d: walls }), svg("path", { class: "lights", d: lights }));
}
