import { translator } from "../../common/i18n.js";
import { SHARED_STRINGS } from "../strings.js";

export const t = translator({
  ...SHARED_STRINGS,

  keeperTitle: ["The keeper's desk", "Zeladoria"],
  keeperLead: [
    "Decide who joins, watch for changes, and look after the residents.",
    "Decida quem entra, acompanhe mudanças e cuide dos moradores.",
  ],
  magicWord: ["Magic word", "Palavra mágica"],
  magicWordHelp: ["It is forgotten as soon as you leave the desk.", "Ela é esquecida assim que você sai da zeladoria."],
  unlock: ["Unlock", "Destrancar"],
  lock: ["Lock", "Trancar"],
  refresh: ["Refresh", "Atualizar"],
  changedMeanwhile: [
    "This changed after you read it, so nothing was done. Read it again.",
    "Isto mudou depois da sua leitura, então nada foi feito. Leia de novo.",
  ],
  edit: ["Edit", "Editar"],
  save: ["Save", "Salvar"],
  saved: ["{name} is saved.", "Cadastro de {name} salvo."],
  remove: ["Remove", "Remover"],
  yesRemove: ["Yes, remove", "Sim, remover"],
  removed: ["{name} was removed.", "Cadastro de {name} removido."],

  queue: ["Waiting to join", "Na fila para entrar"],
  queueEmpty: ["Nobody is waiting.", "Ninguém na fila."],
  tools: ["Tools", "Ferramentas"],
  sent: ["Sent", "Enviado"],
  changedSinceOpened: ["Changed since you opened the desk", "Mudou desde que você abriu a zeladoria"],
  denialReason: ["Public reason, if you deny", "Motivo público, se recusar"],
  approve: ["Approve", "Aprovar"],
  deny: ["Deny", "Recusar"],
  approved: ["{name} is now in the city.", "{name} agora está na cidade."],
  denied: ["{name} was denied.", "O envio de {name} foi recusado."],

  pinHelp: [
    "An entity follows its live tools. Pin it, and a new or changed tool waits for your approval.",
    "Uma entidade segue as suas ferramentas atuais. Se for fixada, ferramenta nova ou alterada espera a sua aprovação.",
  ],
  pinned: ["Pinned", "Fixada"],
  pin: ["Pin", "Fixar"],
  "pin.done": ["{name} is pinned.", "{name}: fixada."],
  unpin: ["Unpin", "Soltar"],
  "unpin.done": ["{name} follows its live tools.", "{name} segue as ferramentas atuais."],
  enable: ["Enable", "Ativar"],
  "enable.done": ["{name} is enabled.", "{name}: ativada."],
  disable: ["Disable", "Desativar"],
  "disable.done": ["{name} is disabled.", "{name}: desativada."],
  drift: ["Its tools have changed since you approved it.", "As ferramentas mudaram desde a sua aprovação."],
  driftHeld: [
    "Its tools have changed. New and changed ones wait for your approval.",
    "As ferramentas mudaram. As novas e as alteradas esperam a sua aprovação.",
  ],
  "drift.added": ["Added:", "Nova:"],
  "drift.removed": ["Removed:", "Removida:"],
  "drift.changed": ["Changed:", "Alterada:"],
  approveTools: ["Approve these changes", "Aprovar estas mudanças"],
  "approveTools.done": [
    "The current tools of {name} are approved.",
    "As ferramentas atuais de {name} foram aprovadas.",
  ],
  reallyRemoveEntity: [
    "Remove {name} from the city? To pause it, disable it instead.",
    "Remover {name} da cidade? Para uma pausa, basta desativar.",
  ],

  unmet: ["Asked for, and not found", "Pedidos sem resposta"],
  unmetTotal: [
    "{n} {n:request|requests} found nobody. Only counts are kept, never sentences.",
    "{n} {n:pedido não encontrou|pedidos não encontraram} ninguém. Só ficam as contagens, nunca as frases.",
  ],
  unmetNone: ["No request has gone unanswered yet.", "Nenhum pedido ficou sem resposta até agora."],
  byTag: ["By tag", "Por tag"],
  byWord: ["By word", "Por palavra"],

  residents: ["Residents", "Moradores"],
  residentsHelp: [
    "Their neighbourhood and interests rank their answers. In a public repository these records are public, and removal does not erase the history.",
    "O bairro e os interesses ordenam as respostas. Em repositório público estes dados são públicos, e remover não apaga o histórico.",
  ],
  addResident: ["Add a resident", "Adicionar morador"],
  interests: ["Interests", "Interesses"],
  bio: ["About them", "Sobre a pessoa"],
  reallyRemove: ["Remove {name} from the residents?", "Remover {name} dos moradores?"],
});
