// The form with which the keeper renames an entity and edits its description, tags and hints.

import { field, form, optionalField } from "../../common/controls.js";
import { h } from "../../common/dom.js";
import { createHintsEditor } from "../hints-editor.js";
import { formatTags, readTags, renderTagsField } from "../tags-field.js";
import { changedFields } from "./editing.js";
import { t } from "./strings.js";

/** `save` gets only the fields that were changed. */
export function renderEntityForm(entity, toolNames, save) {
  const name = h("input", { name: "name", required: true, maxlength: 120, value: entity.name });
  const description = h("textarea", { name: "description", rows: 2, maxlength: 1000 }, entity.description);
  const tags = h("input", { name: "tags", autocapitalize: "off", value: formatTags(entity.tags) });
  const hints = createHintsEditor(entity.hints);
  hints.suggestTools(toolNames);
  const read = () => ({
    name: name.value,
    description: description.value,
    tags: readTags(tags.value),
    hints: hints.read(),
  });
  const initial = read();
  const fields = [
    field(t("name"), name),
    optionalField(t("description"), description),
    renderTagsField(tags),
    hints.element,
    h("button.primary", t("save")),
  ];
  return form("form.stack", fields, () => save(changedFields(initial, read())));
}
