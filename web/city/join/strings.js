import { translator } from "../../common/i18n.js";
import { SHARED_STRINGS } from "../strings.js";

export const t = translator({
  ...SHARED_STRINGS,

  joinTitle: ["Bring your server to the city", "Traga o seu servidor para a cidade"],
  joinLead: [
    "The city connects to it now, and tells you what it found.",
    "A cidade se conecta a ele agora e conta o que encontrou.",
  ],
  howItWorks: ["How it works", "Como funciona"],
  "joinStep.serve": [
    "Serve MCP over HTTPS, with no login, and at least one tool that looks things up or books.",
    "Sirva MCP por HTTPS, sem login, com ao menos uma ferramenta de consulta ou de reserva.",
  ],
  "joinStep.check": [
    "Check it first. A check stores nothing, and says what would get you into more answers.",
    "Verifique antes. A verificação não guarda nada e diz como aparecer em mais respostas.",
  ],
  "joinStep.wait": [
    "Submit it and keep the receipt. Once the keeper approves, you are in the city's answers.",
    "Envie e guarde o recibo. Quando a zeladoria aprovar, você entra nas respostas da cidade.",
  ],

  endpointHelp: ["It usually ends in /mcp.", "Costuma terminar em /mcp."],
  tagsHelp: [
    "Leave it blank, and the city proposes them from your server's own words.",
    "Deixe em branco, e a cidade as propõe a partir das palavras do seu servidor.",
  ],
  contactHelp: [
    "For the keeper. If this city's repository is public, so is this.",
    "Para a zeladoria. Se o repositório da cidade for público, isto também será.",
  ],
  checkOnly: ["Check only", "Só verificar"],
  submit: ["Submit", "Enviar"],
  changing: ["You are changing “{id}”.", "Você está alterando “{id}”."],
  alreadyApproved: [
    "“{id}” is in the city. Only the keeper can change it now.",
    "“{id}” já está na cidade. Agora só a zeladoria pode alterá-la.",
  ],
  startAnother: ["Start another", "Começar outro"],

  preview: ["Preview", "Prévia"],
  previewSentence: ["Something a visitor might ask", "Algo que um visitante pediria"],
  previewExample: ["Ice cream for two tomorrow", "Sorvete pra dois amanhã"],
  previewOf: ["The answer to “{request}”", "A resposta a “{request}”"],
  previewIncludes: [
    "Your entity is in this answer. A preview stores nothing.",
    "A sua entidade está nesta resposta. A prévia não guarda nada.",
  ],
  previewLeavesOut: [
    "Your entity was not asked for this. Use such words in its description, or give it a tag.",
    "A sua entidade não foi consultada para isto. Use essas palavras na descrição ou dê a ela uma tag.",
  ],

  wouldBeAccepted: [
    "It passes the city's checks. Nothing was stored.",
    "Passou nas verificações da cidade. Nada foi guardado.",
  ],
  submitted: ["“{id}” is waiting for the keeper.", "“{id}” está à espera da zeladoria."],
  receipt: ["Receipt", "Recibo"],
  receiptHelp: [
    "Only its holder can change this submission. This browser remembers it; keep a copy too.",
    "Só quem tem o recibo pode alterar este envio. Este navegador o guarda; faça uma cópia também.",
  ],
  foundUnder: ["Visitors find it under", "Onde os visitantes a encontram"],
  foundByWords: ["No tag. It is found by its own words.", "Nenhuma tag. Ela é encontrada pelas próprias palavras."],
  advice: ["To appear in more answers", "Para aparecer em mais respostas"],
  suggestedHints: ["Suggested hints", "Dicas sugeridas"],
  useHints: ["Use these hints", "Usar estas dicas"],
  "gets.people": ["Gets the party size.", "Recebe o número de pessoas."],
  "gets.maxPricePerPerson": ["Gets the budget.", "Recebe o orçamento."],
  "gets.date": ["Gets the date.", "Recebe a data."],
  "gets.time": ["Gets the time.", "Recebe a hora."],
  "gets.area": ["Gets the area.", "Recebe o bairro."],
  "gets.query": ["Gets the subject's words.", "Recebe as palavras do assunto."],
  "gets.choice": [
    "Gets one of its values, when a request says it.",
    "Recebe um dos seus valores, se o pedido o disser.",
  ],
  "gets.origin": ["Gets where the journey starts.", "Recebe a origem da viagem."],
  "gets.destination": ["Gets where the journey ends.", "Recebe o destino da viagem."],
  "gets.end_date": ["Gets the last day.", "Recebe o último dia."],
  "gets.end_time": ["Gets the end time.", "Recebe a hora de término."],
  "gets.nights": ["Gets the length of the stay.", "Recebe o número de noites."],
  "gets.children": ["Gets the number of children.", "Recebe o número de crianças."],
  "gets.rooms": ["Gets the number of rooms.", "Recebe o número de quartos."],
  "gets.id": ["Gets an id from another result.", "Recebe um id de outro resultado."],
  "gets.time_zone": ["Gets the city's time zone.", "Recebe o fuso horário da cidade."],
  "gets.nothing": ["Gets nothing:", "Não recebe nada:"],
  "gets.other": ["Gets a value when the visitor gives one.", "Recebe um valor quando o visitante o informa."],
  notSampled: [
    "It was not called, because it needs {names}. Visitors are asked for that.",
    "Não foi chamada, porque exige {names}. Isso é perguntado aos visitantes.",
  ],
  onRequest: ["Called only on request", "Chamadas só a pedido"],
  sampleRead: [
    "Called with no arguments, it gave {n} {n:item|items}.",
    "Chamada sem argumentos, trouxe {n} {n:item|itens}.",
  ],

  yours: ["Sent from this browser", "Enviados deste navegador"],
  change: ["Change it", "Alterar"],
  dismiss: ["Remove from the list", "Tirar da lista"],
  forgetReceipt: ["Forget the receipt", "Esquecer o recibo"],
  reallyForget: [
    "Without a copy of the receipt, you cannot change this submission.",
    "Sem uma cópia do recibo, você não poderá alterar este envio.",
  ],
  alreadySent: ["Already sent one?", "Já enviou?"],
  idOrReceipt: ["Its id or receipt", "O id ou o recibo"],
  idOrReceiptHelp: [
    "The receipt also opens it here, to be changed.",
    "O recibo também abre o envio aqui, para alterar.",
  ],
  receiptFound: [
    "That is the receipt of “{id}”. It is now in the form.",
    "Esse é o recibo de “{id}”. O envio está no formulário.",
  ],
  lookUp: ["See its status", "Ver a situação"],
  "submission.pending": ["Waiting for the keeper", "À espera da zeladoria"],
  "submission.approved": ["Approved", "Aprovada"],
  "submission.denied": ["Denied", "Recusada"],
  "submission.unknown": ["No such submission", "Envio não encontrado"],
});
