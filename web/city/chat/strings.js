import { translator } from "../../common/i18n.js";

export const t = translator({
  asking: ["Asking the city…", "Consultando a cidade…"],
  cancelled: ["The request was stopped.", "O pedido foi interrompido."],
  back: ["Back", "Voltar"],
  retry: ["Try again", "Tentar de novo"],
});
