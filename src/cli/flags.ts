import { type Command, InvalidArgumentError, Option } from 'commander';

export function command(parent: Command, spec: string, summary: string): Command {
  return parent.command(spec).description(summary).option('-j, --json', 'print JSON');
}

export function withConfig(target: Command): Command {
  return target.option('--config <file>', "a YAML config, such as Mirako's");
}

export function withProfile(target: Command): Command {
  return target.option('-p, --profile <name>', 'the profile in the config');
}

export function withToolSources(target: Command): Command {
  return withConfig(target)
    .option('--settings <file>', "UNITH's conversationSettings JSON")
    .option('--mcp-config <file>', 'an mcpServers (Claude Desktop, Cursor) or servers (VS Code) file')
    .option('--tools <json>', 'MCP servers, as a JSON array');
}

export function withLanguage(target: Command): Command {
  return target.option('--language <tag>', 'the language to hear and speak, such as de or pt-BR');
}

export function withHearing(target: Command): Command {
  return target
    .option('--stt-model <name>', 'the recogniser, such as deepgram/nova-3')
    .option('--stt-base-url <url>', 'an OpenAI-compatible transcription server');
}

export function withVoice(target: Command): Command {
  return target
    .option('-v, --voice <id>', 'the voice')
    .option('--tts-model <name>', 'the voice model, such as elevenlabs/eleven_flash_v2_5')
    .option('--tts-base-url <url>', 'an OpenAI-compatible speech server');
}

export function withAgent(target: Command): Command {
  return withVoice(withHearing(withLanguage(withToolSources(target))))
    .option('-a, --avatar <id>', 'the face')
    .option('-l, --llm-model <name>', 'the language model, as provider/model or a well-known name')
    .option('-i, --instruction <text>', 'what the avatar is for')
    .option('-t, --idle-timeout <minutes>', 'end after this long idle; -1 for never')
    .option('--engine <name>', 'the reasoning engine: native or rlm')
    .option('--document <path>', 'a file or folder to answer from; repeatable', collect)
    .option('--llm-base-url <url>', 'an OpenAI-compatible chat server')
    .option('--fallback-llm-model <name>', 'the model that answers when the first one fails')
    .addOption(new Option('-m, --model <name>', "Mirako's face model, which has no effect").hideHelp());
}

export function withAddress(target: Command): Command {
  return target
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--port <number>', 'the port; 0 picks one (default: 4747 if it is free)', toPort)
    .option('--public-url <url>', 'where people reach the server, behind a proxy or tunnel', toOrigin);
}

export function withDatabase(target: Command): Command {
  return target.option(
    '--database-url <url>',
    'PostgreSQL, in place of SQLite in the home (or COMPERE_DATABASE_URL)',
  );
}

export function withHosting(target: Command): Command {
  const levels = ['debug', 'info', 'warn', 'error'];
  return withDatabase(withAddress(withConfig(target)))
    .option('--max-sessions <n>', 'live sessions on this node (default: 200)', toCount)
    .option('--max-visitors <n>', "visitors' live sessions of one agent (default: 20)", toCount)
    .option('--max-visitors-per-address <n>', 'of those, from one client address (default: 5)', toCount)
    .option('--trust-proxy <range>', 'a proxy whose X-Forwarded-For is believed; repeatable', collectList)
    .option(
      '--allow-address <place>',
      'a private address that URLs from the API may reach; repeatable',
      collectList,
    )
    .option('--retention-days <days>', 'erase conversations this long after their last word', toDays)
    .addOption(
      new Option('--log-level <level>', 'JSON logs on stderr (default: info, off at a terminal)').choices(
        levels,
      ),
    );
}

function collectList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())];
}

function toDays(value: string): number {
  if (/^\d+(\.\d+)?$/.test(value) && Number(value) > 0) return Number(value);
  throw new InvalidArgumentError('Give a number of days above 0.');
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function toPort(value: string): number {
  if (/^\d+$/.test(value) && Number(value) < 65_536) return Number(value);
  throw new InvalidArgumentError('Give a number from 0 to 65535.');
}

export function toCount(value: string): number {
  if (/^[1-9]\d{0,8}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number of 1 or more.');
}

export function toShare(value: string): number {
  const share = Number.parseFloat(value) / (value.endsWith('%') || Number(value) > 1 ? 100 : 1);
  if (/^[\d.]+%?$/.test(value) && share <= 1) return share;
  throw new InvalidArgumentError('Give a share such as 0.9 or 90%.');
}

function toOrigin(value: string): URL {
  const url = URL.parse(value);
  if (url && /^https?:$/.test(url.protocol) && url.pathname === '/') return url;
  throw new InvalidArgumentError('Give an address with no path, such as https://avatar.example.com.');
}
