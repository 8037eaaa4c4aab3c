import { translator } from "../common/i18n.js";

export const t = translator({
  loading: ["Opening your lesson…", "Abrindo a sua aula…"],
  cancelled: [
    "The lesson was not opened. Ask your tutor to show it again.",
    "A aula não foi aberta. Peça ao tutor para mostrá-la de novo.",
  ],
  fullPanel: ["Full panel", "Painel completo"],
  sent: [
    "I sent my attempt ({id}). Please look at it and continue the lesson.",
    "Enviei a minha tentativa ({id}). Dê uma olhada e continue a aula.",
  ],
  sendFromChatBox: [
    "Your attempt is saved. If a message is waiting in the chat box, send it so that your tutor looks.",
    "Sua tentativa está salva. Se há uma mensagem esperando na caixa do chat, envie-a para o tutor olhar.",
  ],
  tellTutor: [
    "Your attempt is saved. Tell your tutor in the chat that you sent it.",
    "Sua tentativa está salva. Avise o tutor no chat que você enviou.",
  ],
});
