// Tabs as ARIA describes them: one tab stop, and arrow keys to move. Hidden panels keep their state.

import { h, newId } from "../common/dom.js";

/** `panels` maps a name to `{ label, content }`. The first one starts selected. */
export function createTabs(title, panels) {
  const tabs = Object.entries(panels).map(([name, { label, content }]) => {
    const [tabId, panelId] = [newId(), newId()];
    return {
      name,
      button: h(
        "button",
        { type: "button", role: "tab", id: tabId, "aria-controls": panelId, onclick: () => select(name) },
        label,
      ),
      panel: h("div.tabpanel", { role: "tabpanel", id: panelId, "aria-labelledby": tabId, tabindex: 0 }, content),
    };
  });

  function select(wanted) {
    for (const { name, button, panel } of tabs) {
      button.ariaSelected = String(name === wanted);
      button.tabIndex = name === wanted ? 0 : -1;
      panel.hidden = name !== wanted;
    }
  }

  function onkeydown(event) {
    const index = tabs.findIndex(({ button }) => button === event.target);
    const target = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    select(tabs.at(target).name);
    tabs.at(target).button.focus();
  }

  select(tabs[0].name);
  const list = h(
    "div.tabs",
    { role: "tablist", "aria-label": title, onkeydown },
    tabs.map(({ button }) => button),
  );
  return { list, panels: tabs.map(({ panel }) => panel), select };
}
