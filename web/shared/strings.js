import { translator } from "./i18n.js";

export const t = translator({
  copy: ["Copy", "Copiar"],
  copied: ["Copied", "Copiado"],
  copyByHand: ["Selected: copy it", "Selecionado: copie"],
  optional: ["optional", "opcional"],
  darkTheme: ["Dark theme", "Tema escuro"],
  otherLanguage: ["Português", "English"],
  "error.offline": [
    "The server cannot be reached. Check your connection and try again.",
    "Não foi possível falar com o servidor. Confira a conexão e tente de novo.",
  ],
  "error.rate_limited": ["Too many requests for now.", "Pedidos demais por enquanto."],
  "error.not_found": ["That was not found.", "Não encontramos isso."],
  "error.agent_failed": ["The tutor could not answer.", "O tutor não conseguiu responder."],
  "error.other": ["That did not work.", "Não deu certo."],
});
