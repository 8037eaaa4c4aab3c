import { translator } from "../../common/i18n.js";
import { SHARED_STRINGS } from "../strings.js";

export const t = translator({
  ...SHARED_STRINGS,

  headline: ["One sentence.\nThe whole city answers.", "Uma frase.\nA cidade inteira responde."],
  lead: [
    "Say what you are after. The city asks every place that can help, all at once, and puts their answers together.",
    "Diga o que você procura. A cidade consulta de uma vez todos os lugares que podem ajudar e junta as respostas.",
  ],
  question: ["What are you looking for?", "O que você procura?"],
  questionHere: ["What, when, for how many, how much?", "O quê, quando, pra quantos, por quanto?"],
  "example.evening": [
    "Dinner for 4 on Saturday, then a show, up to R$ 200 each",
    "Jantar pra 4 no sábado e depois um show, até R$ 200 por pessoa",
  ],
  "example.trip": ["A bus to Paraty and a hotel there for 2", "Ônibus para Paraty e uma pousada lá, pra 2"],
  "example.vegan": ["A vegan lunch in Centro", "Almoço vegano no Centro"],
  "example.free": ["Something free to do on Sunday", "Algo grátis pra fazer no domingo"],
  close: ["Close", "Fechar"],

  entitiesLead: [
    "Each is somebody's MCP server. Unasked, the city calls only its storefronts: the tools that just list what is on offer.",
    "Cada uma é o servidor MCP de alguém. Por conta própria, a cidade só chama as vitrines: as ferramentas que apenas listam o que há.",
  ],
  noEntities: ["An empty lot", "Um terreno vazio"],
  noStorefront: ["None, so it is called only on request.", "Nenhuma, então só é chamada a pedido."],
  otherTools: ["{n} other {n:tool|tools}, called only on request", "Mais {n} {n:ferramenta|ferramentas}, só a pedido"],

  "connector.title": ["Ask from ChatGPT or Claude", "Pergunte pelo ChatGPT ou pelo Claude"],
  "connector.text": [
    "Add this address as a custom connector. Your assistant can then ask the city, and book once you agree.",
    "Adicione este endereço como conector personalizado. Seu assistente passa a consultar a cidade e reserva quando você concordar.",
  ],
  "lessons.title": ["Learn something", "Aprenda algo"],
  "lessons.text": [
    "An AI tutor guides, and you practise in a panel. The demo lesson needs no set-up.",
    "Um tutor de IA orienta, e você pratica em um painel. A demonstração não exige configuração.",
  ],
  "lessons.go": ["Open the lessons", "Abrir as aulas"],
  "author.title": ["Open a shop", "Abra a sua loja"],
  "author.text": [
    "Have an MCP server? Check it in seconds, then submit it to the keeper.",
    "Tem um servidor MCP? Verifique em segundos e envie para a zeladoria.",
  ],
  "author.go": ["Submit an entity", "Enviar uma entidade"],
});
