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
  "error.rate_limited": ["Too many requests for now. Wait a little.", "Pedidos demais por enquanto. Espere um pouco."],
  "error.invalid": ["Check what you wrote.", "Confira o que você escreveu."],
  "error.magic_word_wrong": ["That is not the magic word.", "Essa não é a palavra mágica."],
  "error.illegal_move": ["That is no longer possible.", "Isso não é mais possível."],
  "error.limit_reached": ["A limit was reached.", "Um limite foi atingido."],
  "error.not_stored": ["The server could not save that.", "O servidor não conseguiu salvar."],
  "error.unavailable": [
    "The server is having trouble. Try again soon.",
    "O servidor está com problemas. Tente de novo em breve.",
  ],
  "error.not_configured": ["This server is not set up for that.", "Este servidor não está configurado para isso."],
  "error.damaged": ["What was saved cannot be read.", "Não foi possível ler o que estava salvo."],
  "error.not_found": ["That was not found.", "Não encontramos isso."],
  "error.agent_failed": ["The tutor could not answer.", "O tutor não conseguiu responder."],
  "error.other": ["That did not work.", "Não deu certo."],
});
