// The people who live in the city, for the keeper to add, change and remove.

import { field, form, optionalField } from "../../common/controls.js";
import { drawList, h, put } from "../../common/dom.js";
import { outcomeArea } from "../../common/states.js";
import { listAll } from "../api.js";
import { joinFacts, splitList } from "../format.js";
import { idFromName, idInput } from "../ids.js";
import { changedFields, removeButton, toggleButton } from "./editing.js";
import { t } from "./strings.js";

export function createResidents(call, change) {
  const list = h("ul.card.rows.bare", { hidden: true });
  const adding = h("div");

  function showAddForm() {
    async function add(resident) {
      await change("register_resident", resident, t("saved", resident));
      showAddForm();
    }
    put(adding, h("details.fold", h("summary", h("span", t("addResident"))), renderResidentForm({}, add)));
  }

  function renderRow({ id, name, bio, bairro, interesses }) {
    const outcome = outcomeArea();
    const editing = h("div");
    async function save(resident, patch) {
      if (Object.keys(patch).length) await change("update_resident", { id, patch }, t("saved", resident));
      put(editing);
    }
    const loadForm = async () => renderResidentForm((await call("get_resident", { id })).resident, save);
    const remove = () => change("remove_resident", { id }, t("removed", { name }));
    return h(
      "li.stack.tight",
      h(
        "div.row.spread",
        h("div", h("h3", name), h("p.muted.small", joinFacts(id, bairro, interesses.join(", "))), h("p.verbatim", bio)),
        h(
          "div.row",
          toggleButton(t("edit"), editing, outcome, loadForm),
          removeButton(t("reallyRemove", { name }), outcome, remove),
        ),
      ),
      editing,
      outcome,
    );
  }

  async function load() {
    const { rows, warnings } = await listAll(call, "list_residents", "residents");
    list.hidden = !rows.length;
    drawList(list, rows, renderRow);
    return warnings;
  }

  showAddForm();
  return { element: h("div.stack", h("p.muted", t("residentsHelp")), list, adding), load };
}

/** `save` gets all the fields, and those that were changed. */
function renderResidentForm(resident, save) {
  const name = h("input", { name: "name", required: true, maxlength: 120, value: resident.name });
  const id = idInput({ value: resident.id, readonly: Boolean(resident.id) });
  const area = h("input", { maxlength: 120, value: resident.bairro });
  const interests = h("input", { name: "interesses", value: resident.interesses?.join(", "), placeholder: "jazz" });
  const bio = h("textarea", { rows: 2, maxlength: 2000 }, resident.bio);
  const read = () => ({
    id: id.value || idFromName(name.value),
    name: name.value,
    bio: bio.value,
    bairro: area.value,
    interesses: splitList(interests.value),
  });
  const initial = read();
  const fields = [
    h("div.pair", field(t("name"), name), optionalField(t("id"), id)),
    h("div.pair", optionalField(t("area"), area), optionalField(t("interests"), interests)),
    optionalField(t("bio"), bio),
    h("button.primary", t("save")),
  ];
  return form("form.stack", fields, () => save(read(), changedFields(initial, read())));
}
