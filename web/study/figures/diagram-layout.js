// Places a diagram's boxes in ranks with dagre, and routes its arrows so that none can cross a box.
// An arrow passes through a rank only in a straight line, in a lane that dagre keeps free. It bends between ranks.

const [BOX_GAP, LANE_GAP, RANK_GAP, MARGIN] = [14, 14, 56, 4]; // In pixels.

const DOWN = { rankdir: "TB", along: "y", across: "x", depth: "height" };
const RIGHT = { rankdir: "LR", along: "x", across: "y", depth: "width" };

/**
 * `boxes` maps an id to `{ width, height }`, and each edge is `{ from, to, width, height }`, sized by its label.
 * Returns `{ width, height, centres, arrows }`. It runs downwards unless running to the right fits `maxWidth` better.
 */
export function layOut(boxes, edges, maxWidth) {
  const down = layOutTowards(DOWN, boxes, edges);
  if (down.width <= maxWidth) return down;
  const right = layOutTowards(RIGHT, boxes, edges);
  return right.width < down.width ? right : down;
}

/** Says whether most boxes that share a rank are in the opposite order to the one that the tutor wrote. */
function readsBackwards(centres, { along, across }) {
  const pairs = centres.flatMap((one, index) => centres.slice(index + 1).map((other) => [one, other]));
  const inOneRank = pairs.filter(([one, other]) => one[along] === other[along]);
  return inOneRank.filter(([one, other]) => one[across] > other[across]).length > inOneRank.length / 2;
}

function layOutTowards(direction, boxes, edges) {
  const { dagre } = globalThis.rendering;
  const { rankdir, along, across, depth } = direction;
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir, nodesep: BOX_GAP, edgesep: LANE_GAP, ranksep: RANK_GAP, marginx: MARGIN, marginy: MARGIN });
  // Boxes go by their position: an id such as "constructor" would upset the library.
  const ids = [...boxes.keys()];
  const nameOf = (id) => `box${ids.indexOf(id)}`;
  for (const [id, size] of boxes) graph.setNode(nameOf(id), { ...size });
  edges.forEach(({ from, to, width, height }, index) => {
    graph.setEdge(nameOf(from), nameOf(to), { width, height, labelpos: "c" }, `edge${index}`);
  });
  // A tree needs no search for fewer crossings, which would also swap a left child with a right one.
  const isTree = new Set(edges.map(({ to }) => to)).size === edges.length;
  dagre.layout(graph, { disableOptimalOrderHeuristic: isTree });

  const centres = new Map(ids.map((id) => [id, graph.node(nameOf(id))]));
  const routes = edges.map(({ from, to }, index) => graph.edge(nameOf(from), nameOf(to), `edge${index}`));
  const { width, height } = graph.graph();
  if (readsBackwards([...centres.values()], direction)) {
    const extent = across === "x" ? width : height;
    for (const point of [...centres.values(), ...routes, ...routes.flatMap(({ points }) => points)]) {
      point[across] = extent - point[across];
    }
  }
  const obstacles = [...centres.values(), ...routes.filter((route) => route[depth])];
  const halfOfRank = (point) => {
    const inRank = obstacles.filter((each) => Math.abs(each[along] - point[along]) < 1);
    return Math.max(0, ...inRank.map((each) => each[depth] / 2));
  };

  function arrow({ from, to }, route) {
    const [source, target] = [centres.get(from), centres.get(to)];
    const sign = Math.sign(target[along] - source[along]);
    // An arrow that runs backwards keeps to one side, clear of those that run forwards.
    const side = sign < 0 ? 10 : 0;
    const stops = [source, ...route.points.slice(1, -1), target].map((stop) => ({
      centre: stop[along],
      lane: stop[across] + (stop === source || stop === target ? side : 0),
      half: halfOfRank(stop),
    }));
    const at = (alongValue, lane) => (along === "y" ? `${lane} ${alongValue}` : `${alongValue} ${lane}`);
    let path = `M${at(source[along] + (sign * source[depth]) / 2, stops[0].lane)}`;
    stops.slice(1).forEach((stop, index) => {
      const previous = stops[index];
      const leaves = previous.centre + sign * previous.half;
      const enters = stop.centre - sign * (stop.half + (index === stops.length - 2 ? 7 : 0));
      const middle = (leaves + enters) / 2;
      path += `L${at(leaves, previous.lane)}C${at(middle, previous.lane)} ${at(middle, stop.lane)} ${at(enters, stop.lane)}`;
    });
    const tip = target[along] - sign * (target[depth] / 2 + 1);
    const { lane } = stops.at(-1);
    path += `L${at(tip, lane)}M${at(tip - sign * 6, lane - 4)}L${at(tip, lane)}L${at(tip - sign * 6, lane + 4)}`;
    return { path, label: route };
  }

  return { width, height, centres, arrows: edges.map((edge, index) => arrow(edge, routes[index])) };
}
