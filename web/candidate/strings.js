import { translator } from "../common/i18n.js";

export const t = translator({
  title: ["Coding exercise", "Exercício de programação"],
  loading: ["Opening your invitation…", "Abrindo seu convite…"],
  retry: ["Try again", "Tentar de novo"],
  todoCount: ["{n} {n:task|tasks}", "{n} {n:tarefa|tarefas}"],
  closedTitle: ["This invitation is not open", "Este convite não está aberto"],
  "closed.invitation_required": [
    "No invitation has this address. Check that you copied all of it, or ask the recruiter.",
    "Nenhum convite tem este endereço. Confira se você o copiou inteiro, ou fale com quem recruta.",
  ],
  "closed.expired": [
    "It was withdrawn. Ask the recruiter for a new one.",
    "Ele foi cancelado. Peça um novo a quem recruta.",
  ],
  "closed.never_started": [
    "It has expired. Ask the recruiter for a new one.",
    "Ele expirou. Peça um novo a quem recruta.",
  ],

  notStarted: ["You will have {n} {n:minute|minutes}", "Você terá {n} {n:minuto|minutos}"],
  startsWhen: [
    "The clock has not started. It starts when you download the project or your assistant first uses the tutor. Finish by {deadline}.",
    "O tempo ainda não começou. Ele começa quando você baixa o projeto ou seu assistente usa o tutor pela primeira vez. Termine até {deadline}.",
  ],
  timeLeft: ["{time} left", "Faltam {time}"],
  closes: ["Closes {when}", "Encerra {when}"],
  handInBy: ["Hand in your work by {deadline}.", "Entregue seu trabalho até {deadline}."],
  timeIsUp: ["Time is up", "O tempo acabou"],
  ended: [
    "It ended on {deadline}. You can still hand in your work below.",
    "Terminou em {deadline}. Você ainda pode entregar seu trabalho abaixo.",
  ],
  endedHandedIn: [
    "It ended on {deadline}. Your work is handed in.",
    "Terminou em {deadline}. Seu trabalho foi entregue.",
  ],

  loggedTitle: ["What the recruiter sees", "O que quem recruta vê"],
  seen: ["Logged, with the time", "Registrado, com o horário"],
  seenCalls: [
    "Each download, and each call that your assistant makes to the tutor",
    "Cada download e cada chamada do seu assistente ao tutor",
  ],
  seenHints: ["Each hint that you take. Asking is allowed", "Cada dica que você pede. Pedir é permitido"],
  seenRuns: ["The results of the test runs that you report", "Os resultados dos testes que você informa"],
  seenWork: ["The files that you hand in", "Os arquivos que você entrega"],
  notSeen: ["Not logged", "Não registrado"],
  notSeenChat: ["Your conversation with your assistant", "Sua conversa com seu assistente"],
  notSeenScreen: ["Your screen, camera or keystrokes", "Sua tela, câmera ou o que você digita"],
  notSeenReview: [
    "The code that you send for review. Only the file's name and length are",
    "O código que você manda para revisão. Só o nome e o tamanho do arquivo",
  ],

  projectTitle: ["Get the project", "Baixe o projeto"],
  projectLead: [
    "Unzip it, open it in your own editor, and fill in the TODOs.",
    "Descompacte, abra no seu editor e complete os TODOs.",
  ],
  startAndDownload: ["Start the clock and download", "Iniciar o tempo e baixar"],
  download: ["Download the project", "Baixar o projeto"],
  downloadAgain: ["Download again", "Baixar de novo"],
  runTests: ["Run the tests from the project's folder:", "Rode os testes na pasta do projeto:"],

  connectTitle: ["Connect your assistant", "Conecte seu assistente"],
  connectLead: [
    "This is optional. With this MCP address, your assistant becomes a tutor: it explains tests, questions your code and fetches hints, and is asked not to write the solution.",
    "É opcional. Com este endereço MCP, seu assistente vira um tutor: explica testes, questiona seu código e busca dicas, e é orientado a não escrever a solução.",
  ],
  hintsInOrder: ["Hints come in order, from level 1 to 3.", "As dicas vêm em ordem, do nível 1 ao 3."],
  claudeCode: [
    "Start it in the project's folder, where .mcp.json has this address. Or run:",
    "Abra-o na pasta do projeto, onde o .mcp.json já tem este endereço. Ou rode:",
  ],
  connector: [
    "In the settings, add a custom connector with the address above and no authentication. Then ask for the TODOs.",
    "Nas configurações, adicione um conector personalizado com o endereço acima, sem autenticação. Depois peça os TODOs.",
  ],
  inTerminal: ["Run this in a terminal:", "Rode isto em um terminal:"],
  saveAs: ["Save this in the project as {file}:", "Salve isto no projeto como {file}:"],
  keepPrivate: [
    "Keep the address to yourself: whoever has it can act as you.",
    "Não compartilhe o endereço: quem o tiver pode agir como você.",
  ],

  handInTitle: ["Hand in your work", "Entregue seu trabalho"],
  handInLead: [
    "Choose the project's folder, a zip of it, or the files that you changed. You will see the list before anything is handed in. You can also ask your assistant to hand it in.",
    "Escolha a pasta do projeto, um zip dela ou os arquivos que você alterou. Você verá a lista antes de entregar. Também pode pedir ao seu assistente que entregue.",
  ],
  handInLater: ["This opens once you have started.", "Isto abre quando você começar."],
  chooseFolder: ["Choose the folder", "Escolher a pasta"],
  chooseFiles: ["Choose a zip or files", "Escolher zip ou arquivos"],
  handInFiles: ["Hand in {n} {n:file|files}", "Entregar {n} {n:arquivo|arquivos}"],
  newFile: ["new", "novo"],
  nothingChanged: [
    "No file differs from the project that you downloaded. Did you save your changes, and choose the right folder?",
    "Nenhum arquivo difere do projeto que você baixou. Você salvou as alterações e escolheu a pasta certa?",
  ],
  changedTests: [
    "You changed a test or its settings. The recruiter will see that, and grades with the original tests.",
    "Você alterou um teste ou a configuração dele. Quem recruta verá isso e corrige com os testes originais.",
  ],
  leftOut: ["These will not be handed in", "Estes não serão entregues"],
  "leftOut.forbidden": ["outside the exercise's folders", "fora das pastas do exercício"],
  "leftOut.too_large": ["over 256 KB", "acima de 256 KB"],
  "leftOut.invalid": ["not a text file", "não é um arquivo de texto"],
  archive_too_large: [
    "This archive is over 700 KB, probably because of node_modules or .git. Choose the folder instead: only your own files are sent.",
    "Este arquivo passa de 700 KB, provavelmente por causa de node_modules ou .git. Escolha a pasta: só os seus arquivos são enviados.",
  ],
  unreadable: [
    "A file could not be read. It may have just changed, so choose it again.",
    "Não foi possível ler um arquivo. Ele pode ter acabado de mudar; escolha de novo.",
  ],
  handedIn: ["Handed in on {time}", "Entregue em {time}"],
  handedInLate: ["Handed in late, on {time}", "Entregue com atraso, em {time}"],
  mayReplace: ["You can hand in again. The latest counts.", "Você pode entregar de novo. Vale a última entrega."],
  wouldBeLate: [
    "Work that you hand in now is kept, and marked as late.",
    "O que você entregar agora é guardado e marcado como atrasado.",
  ],
});
