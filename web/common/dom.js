// Builds and updates the page. Strings only ever become text nodes, so what anyone wrote stays text.

function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...toNodes(children));
  return element;
}

const toNodes = (children) =>
  [children].flat(Infinity).filter((child) => child != null && child !== false && child !== "");

/** Builds an element: h("button.primary", { onclick }, "Send"). Attributes are optional; null and false are skipped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  return populate(element, attributes, rest);
}

export function svg(tag, attributes, ...children) {
  return populate(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

let lastId = 0;
export const newId = () => `id-${++lastId}`;

/** Replaces an element's children. If that removes the focused control, the keyboard's place is kept nearby. */
export function put(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  element.replaceChildren(...toNodes(children));
  if (focused && focused !== document.activeElement) focusOn(element, { preventScroll: true });
}

export function focusOn(element, options) {
  if (!element.hasAttribute("tabindex") && element.tabIndex < 0) element.tabIndex = -1;
  element.focus(options);
}

const signatures = new WeakMap();

/** Redraws only when `state` differs from last time, so that a poll disturbs no selection, focus or open section. */
export function draw(element, state, render) {
  const signature = JSON.stringify(state ?? null);
  if (signatures.get(element) === signature) return;
  signatures.set(element, signature);
  put(element, render(state));
}

/** Redraws a list so that an unchanged item keeps its element. Returns the elements that are new. */
export function drawList(element, items, render) {
  const old = Map.groupBy([...element.children], (child) => signatures.get(child));
  const added = [];
  const elements = items.map((item) => {
    const signature = JSON.stringify(item);
    const kept = old.get(signature)?.shift();
    if (kept) return kept;
    added.push(render(item));
    signatures.set(added.at(-1), signature);
    return added.at(-1);
  });
  for (const child of [...old.values()].flat()) child.remove();
  elements.forEach((child, index) => {
    if (element.children[index] !== child) element.insertBefore(child, element.children[index] ?? null);
  });
  return added;
}
