import { translator } from "./i18n.js";

export const t = translator({
  copy: ["Copy", "Copiar"],
  copied: ["Copied", "Copiado"],
  copyByHand: ["Selected: copy it", "Selecionado: copie"],
  optional: ["optional", "opcional"],
  darkTheme: ["Dark theme", "Tema escuro"],
  otherLanguage: ["Português", "English"],
  serverText: ["Details", "Detalhes (em inglês)"],
  checkFields: ["See: {labels}.", "Veja: {labels}."],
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
  "error.magic_word_missing": ["That needs the magic word.", "Isso exige a palavra mágica."],
  "error.magic_word_not_configured": [
    "This city has no magic word yet. Set GTA7_MAGIC_WORD on the server.",
    "Esta cidade ainda não tem palavra mágica. Defina GTA7_MAGIC_WORD no servidor.",
  ],
  "error.forbidden": ["That is not allowed here.", "Isso não é permitido aqui."],
  "error.expired": ["That has expired.", "Isso expirou."],
  "error.too_large": ["That is too large.", "Isso é grande demais."],
  "error.internal": ["The server made a mistake. Try again.", "O servidor cometeu um erro. Tente de novo."],
  "error.wrong_secret": [
    "The server's secret does not open what was saved.",
    "O segredo do servidor não abre o que estava salvo.",
  ],
  "error.conflict": ["That clashes with what is saved now.", "Isso conflita com o que está salvo agora."],
  "error.conflict.endpoint_is_fixed": [
    "The address cannot change while the submission waits. Send it under another id, or ask the keeper to deny it.",
    "O endereço não pode mudar enquanto o envio espera. Envie com outro id, ou peça à zeladoria que o recuse.",
  ],
  "error.invalid.tags": ["Choose up to five tags from the list.", "Escolha até cinco tags da lista."],
  "error.client_required": [
    "That server needs an app registered with it. Register one, and enter its id.",
    "Esse servidor exige um aplicativo registrado. Registre um e informe o id.",
  ],
  "error.entity_login": ["That server asks for a login.", "Esse servidor exige login."],
  "error.changed": ["This changed. Read it again.", "Isto mudou. Leia de novo."],
  "error.taken": [
    "That id or address is already in use. If it is yours, open it with its receipt.",
    "Esse id ou endereço já está em uso. Se for seu, abra-o com o recibo.",
  ],
  "error.item_gone": [
    "That is no longer on offer. Ask again to see what there is now.",
    "Isso não está mais disponível. Pergunte de novo para ver o que há agora.",
  ],
  "error.no_storefront": [
    "The server has no tool that looks things up or books.",
    "O servidor não tem ferramenta de consulta nem de reserva.",
  ],
  "error.address_not_allowed": [
    "The city cannot use that address. It must be public HTTPS, with no password in it.",
    "A cidade não pode usar esse endereço. Ele deve ser HTTPS público, sem senha.",
  ],
  "error.entity_unreachable": ["That server could not be reached.", "Não foi possível acessar esse servidor."],
  "error.entity_resting": [
    "That server kept failing, so the city is leaving it alone for a moment.",
    "Esse servidor falhou várias vezes, então a cidade vai esperar um pouco.",
  ],
  "error.entity_timeout": ["That server took too long to answer.", "Esse servidor demorou demais para responder."],
  "error.entity_not_mcp": [
    "That address does not answer as an MCP server.",
    "Esse endereço não responde como um servidor MCP.",
  ],
  "error.entity_refused": ["That server refused the request.", "Esse servidor recusou o pedido."],
  "error.entity_too_large": ["That server's reply is too large.", "A resposta desse servidor é grande demais."],
  "error.other": ["That did not work.", "Não deu certo."],
});
