// The libraries that draw a lesson's text, formulas and diagrams. `npm run build` bundles them into vendor/.

import dagre from "@dagrejs/dagre";
import MarkdownIt from "markdown-it";
import temml from "temml";
import "temml/dist/Temml-Local.css";

globalThis.rendering = { dagre, MarkdownIt, temml };
