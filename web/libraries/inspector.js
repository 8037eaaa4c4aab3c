// Node's own console formatting, for the Worker that runs a learner's JavaScript. `npm run build` bundles it.

import util from "node-inspect-extracted";

globalThis.inspector = { format: util.format };
