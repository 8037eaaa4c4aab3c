// The people who live in the city, for the keeper to add, change and remove.

import { actionButton, field, form, optionalField } from "../common/controls.js";
import { drawList, h, put } from "../common/dom.js";
import { outcomeArea } from "../common/states.js";
import { ID_RULE, idFrom, joined, wordsIn } from "./facts.js";
import { t } from "./strings.js";
import { listAll } from "./tools.js";

export function residents(call, done) {
  const list = h("ul.card.rows.bare", { hidden: true });
  const adding = h("div");

  function offerToAdd() {
    async function add(resident) {
      await call("register_resident", resident);
      offerToAdd();
      await done(t("saved", resident));
    }
    put(adding, h("details.fold", h("summary", h("span", t("addResident"))), residentForm({}, add)));
  }

  function row({ id, name, bio, bairro, interesses }) {
    const outcome = outcomeArea();
    const editing = h("div");
    async function save({ id, ...patch }) {
      await call("update_resident", { id, patch });
      put(editing);
      await done(t("saved", patch));
    }
    async function remove() {
      if (!confirm(t("confirmRemove", { name }))) return;
      await call("remove_resident", { id });
      await done(t("removed", { name }));
    }
    // The record is read again, because a long list comes with its texts cut short.
    async function edit() {
      put(editing, !editing.hasChildNodes() && residentForm((await call("get_resident", { id })).resident, save));
    }
    return h(
      "li.stack.tight",
      h(
        "div.row.spread",
        h("div", h("h3", name), h("p.muted.small", joined(id, bairro, interesses.join(", "))), h("p.verbatim", bio)),
        h(
          "div.row",
          actionButton("button.small", t("edit"), outcome, edit),
          actionButton("button.small.danger", t("remove"), outcome, remove),
        ),
      ),
      editing,
      outcome,
    );
  }

  async function load() {
    const { rows, warnings } = await listAll(call, "list_residents", "residents");
    list.hidden = !rows.length;
    drawList(list, rows, row);
    return warnings;
  }

  offerToAdd();
  return { element: h("div.stack.tight", h("p.muted", t("residentsHelp")), list, adding), load };
}

function residentForm(resident, save) {
  const name = h("input", { required: true, maxlength: 120, value: resident.name });
  const id = h("input", { ...ID_RULE, value: resident.id, readonly: Boolean(resident.id) });
  const area = h("input", { maxlength: 120, value: resident.bairro });
  const interests = h("input", { value: resident.interesses?.join(", "), placeholder: "jazz, food" });
  const bio = h("textarea", { rows: 2, maxlength: 2000 }, resident.bio);
  const fields = [
    h("div.pair", field(t("name"), name), optionalField(t("id"), id)),
    h("div.pair", optionalField(t("area"), area), optionalField(t("interests"), interests)),
    optionalField(t("bio"), bio),
    h("button.primary", t("save")),
  ];
  return form("form.stack", fields, () =>
    save({
      id: id.value || idFrom(name.value),
      name: name.value,
      bio: bio.value,
      bairro: area.value,
      interesses: wordsIn(interests.value),
    }),
  );
}
