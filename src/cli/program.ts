import { Command } from 'commander';
import { VERSION } from '../base/package.ts';
import {
  collect,
  command,
  toCount,
  toShare,
  withAddress,
  withAgent,
  withConfig,
  withDatabase,
  withHearing,
  withHosting,
  withLanguage,
  withProfile,
  withToolSources,
  withVoice,
} from './flags.ts';

// Each command's code is imported only when it runs, which keeps `--help` quick.
const interactive = () => import('./commands/interactive.ts');
const serving = () => import('./commands/serve.ts');
const tools = () => import('./commands/tools.ts');
const approvals = () => import('./commands/approvals.ts');
const mcpEdit = () => import('./commands/mcp-edit.ts');
const mcpLogin = () => import('./commands/mcp-login.ts');
const speech = () => import('./commands/speech.ts');
const avatars = () => import('./commands/avatars.ts');
const lists = () => import('./commands/lists.ts');

export function program(): Command {
  const root = new Command('compere')
    .description('A talking avatar that uses MCP tools.')
    .version(VERSION)
    .showHelpAfterError('Add --help to see the options.')
    .exitOverride();
  addConversations(root);
  addServer(root);
  addTools(root);
  addMcp(root.command('mcp').description("Manage a profile's MCP servers"));
  addFacesAndVoices(root);

  const models = root.command('models').description('Manage the embedded models');
  withAgent(command(models, 'pull [profile]', 'Download the models now')).action(async (profile, options) =>
    (await import('./commands/models.ts')).pullModels({ profile, ...options }),
  );
  withAgent(command(root, 'doctor [profile]', 'Find what is wrong, and its remedy')).action(
    async (profile, options) => (await import('./commands/doctor.ts')).doctor({ profile, ...options }),
  );
  return root;
}

function addConversations(root: Command): void {
  const sessions = root.command('interactive').description('Talk with the avatar in a browser');
  withAddress(withAgent(command(sessions, 'start [profile]', 'Start a session, and a server if none runs')))
    .option('--no-open', 'print the link without opening it')
    .action(async (profile, options) => (await interactive()).start({ profile, ...options }));
  command(sessions, 'list', 'List the running sessions').action(async (options) =>
    (await interactive()).list(options),
  );
  command(sessions, 'stop <id...>', 'Stop sessions').action(async (ids, options) =>
    (await interactive()).stop(ids, options),
  );

  withAgent(command(root, 'chat [profile]', 'Talk in the terminal, as text'))
    .option('--resume <id>', 'go on with an earlier conversation')
    .action(async (profile, options) => (await import('./commands/chat.ts')).chat({ profile, ...options }));
}

function addServer(root: Command): void {
  withHosting(command(root, 'serve', 'Run the server, with its API and console')).action(async (options) =>
    (await serving()).serve(options),
  );
  withDatabase(
    command(root, 'token', 'Make a new token for the API and console, in place of the old'),
  ).action(async (options) => (await serving()).newToken(options));
  const db = root.command('db').description('Manage the database');
  withDatabase(command(db, 'copy', "Copy this home's SQLite database and files to PostgreSQL")).action(
    async (options) => (await import('./commands/db.ts')).copy(options),
  );
  command(db, 'reset-key', 'Delete what a lost secret key had sealed, and keep the rest')
    .option('--yes', 'Go on with it')
    .action(async (options) => (await import('./commands/db.ts')).resetKey(options));
}

function addTools(root: Command): void {
  const group = root.command('tools').description('See and call the tools that the model has');
  withProfile(withAgent(command(group, 'list [profile]', 'List the tools'))).action(
    async (profile, options) => (await tools()).listTools({ profile, ...options }),
  );
  withProfile(withAgent(command(group, 'call <name> [json]', 'Call one tool by hand'))).action(
    async (name, json, options) => (await tools()).callTool(name, json, options),
  );

  withProfile(
    withAgent(command(root, 'eval <file>', 'Test which tools the model chooses, without running any')),
  )
    .option('--repeat <n>', 'runs of each case', toCount, 3)
    .option('--threshold <share>', 'the pass rate below which it exits 1, as 0.9 or 90%', toShare, 0.9)
    .option('--junit <file>', 'also write a JUnit report')
    .action(async (file, options) => (await import('./commands/eval.ts')).evaluate(file, options));

  const grants = root.command('approvals').description('Manage the tools that you always allow');
  command(grants, 'list', 'List them').action(async (options) => (await approvals()).listApprovals(options));
  command(grants, 'revoke <tool...>', 'Be asked again about these tools').action(async (names, options) =>
    (await approvals()).revokeApprovals(names, options),
  );
}

function addMcp(mcp: Command): void {
  const edit = (spec: string, summary: string) => withProfile(withConfig(command(mcp, spec, summary)));
  edit('add <name> <url-or-command> [args...]', 'Add a server; put -- before a command that has flags')
    .option('-H, --header <header>', 'a header, as "Name: value"; repeatable', collect)
    .option('-e, --env <variable>', 'a variable for a command, as NAME=value; repeatable', collect)
    .option('--auth-token <token>', 'a bearer token')
    .option('--allowed-tools <names>', 'the only tools to allow, separated by commas')
    .option('--require-approval <when>', 'never, sometimes or always')
    .option('--timeout <seconds>', 'how long a call may go without a result or progress')
    .option('--shared', 'let all conversations use one session or process')
    .action(async (name, target, args, options) => (await mcpEdit()).addServer(name, target, args, options));
  edit('list', 'List the servers').action(async (options) => (await mcpEdit()).listServers(options));
  edit('remove <name>', 'Remove a server').action(async (name, options) =>
    (await mcpEdit()).removeServer(name, options),
  );

  const use = (spec: string, summary: string) => withProfile(withToolSources(command(mcp, spec, summary)));
  use('test [name]', 'Connect, and report on the servers and their tools').action(async (name, options) =>
    (await import('./commands/mcp-test.ts')).testServers(name, options),
  );
  use('login <name>', 'Sign in to a server with OAuth')
    .option('--no-open', 'print the link without opening it')
    .action(async (name, options) => (await mcpLogin()).login(name, options));
  use('logout <name>', "Forget a server's tokens").action(async (name, options) =>
    (await mcpLogin()).logout(name, options),
  );
}

function addFacesAndVoices(root: Command): void {
  const stages = root.command('speech').description('Use the voice or the hearing by itself');
  const stage = (name: string, summary: string) =>
    withLanguage(withProfile(withConfig(command(stages, name, summary))));
  withVoice(stage('tts', 'Say a text into a WAV file'))
    .requiredOption('-t, --text <text>', 'what to say')
    .requiredOption('-o, --output <file>', 'the WAV file to write')
    .action(async (options) => (await speech()).textToSpeech(options));
  withHearing(stage('stt', 'Print the words in a WAV file'))
    .requiredOption('-a, --audio <file>', 'the WAV file to hear')
    .option('-o, --output <file>', 'also write the text to this file')
    .action(async (options) => (await speech()).speechToText(options));

  const faces = root.command('avatar').description('Faces');
  command(faces, 'list', 'List the faces').action(async (options) => (await avatars()).listAvatars(options));
  command(faces, 'add <file-or-url>', 'Add a 3D model, as GLB or VRM')
    .option('-n, --name <name>', "what it is called (default: the file's name)")
    .action(async (source, options) => (await avatars()).addAvatar(source, options));
  command(faces, 'build', 'Make a talking portrait from a photo, or a filmed presenter from a video')
    .requiredOption('-n, --name <name>', 'what it is called')
    .option('-i, --image <file>', 'a JPEG, PNG or WebP photo of one face')
    .option('--video <file>', 'about a minute of one person talking, as MP4, MOV or WebM')
    .option('--consent <text>', 'who agreed to this use of the video; it is stored with the face')
    .action(async (options) => (await avatars()).buildAvatar(options));
  withVoice(
    withLanguage(withProfile(withConfig(command(faces, 'render <id>', 'Film a presenter saying a text')))),
  )
    .requiredOption('-t, --text <text>', 'what to say')
    .requiredOption('-o, --output <file>', 'the MP4 file to write')
    .option('-a, --audio <file>', 'a WAV recording of those words, to follow in place of the voice')
    .action(async (id, options) => (await import('./commands/render.ts')).renderAvatar(id, options));
  command(faces, 'delete <id>', 'Delete a face that you added').action(async (id, options) =>
    (await avatars()).deleteAvatar(id, options),
  );

  const voices = root.command('voice').description('Voices');
  command(voices, 'list', 'List the voices').action(async (options) => (await lists()).listVoices(options));
}
