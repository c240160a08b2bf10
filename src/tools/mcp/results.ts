import type { Warn } from '../../base/errors.ts';
import { isObject, type JsonObject } from '../../base/json.ts';
import type { Content, ToolResult } from '../source.ts';

/** The output schema is not enforced: the tool has run, and what it said is worth more than an error. */
export function readResult(result: JsonObject, warn: Warn): ToolResult {
  const structured = result.structuredContent ?? result.toolResult ?? undefined;
  return {
    ok: result.isError !== true,
    content: readContent(result.content, warn),
    ...(structured !== undefined && { structured }),
  };
}

/** Reads content blocks, or the contents of a resource. */
export function readContent(blocks: unknown, warn: Warn): Content[] {
  return [blocks ?? []].flat().flatMap((block) => {
    if (typeof block === 'string') return { type: 'text', text: block } as const;
    const content = isObject(block)
      ? readBlock(isObject(block.resource) ? block.resource : block)
      : undefined;
    if (content && isObject(block)) return { ...content, ...audienceOf(block) };
    warn('It returned content of an unknown shape, which is passed on as JSON text.');
    return block === null ? [] : ({ type: 'text', text: JSON.stringify(block) } as const);
  });
}

function audienceOf({ annotations }: JsonObject): Pick<Content, 'onlyFor'> {
  const audience: unknown[] = isObject(annotations) ? [annotations.audience].flat() : [];
  const [isForUser, isForModel] = [audience.includes('user'), audience.includes('assistant')];
  return isForUser === isForModel ? {} : { onlyFor: isForUser ? 'user' : 'model' };
}

function readBlock(block: JsonObject): Content | undefined {
  const text = (key: string) => (typeof block[key] === 'string' ? block[key] : undefined);
  const [words, data, uri, mediaType] = [
    text('text'),
    text('data') ?? text('blob'),
    text('uri'),
    text('mimeType'),
  ];
  if (words !== undefined) return { type: 'text', text: words };
  if (data !== undefined) {
    const [prefix = '', prefixType] = /^data:([^;,]+);base64,/.exec(data) ?? [];
    const type = mediaType ?? prefixType ?? 'application/octet-stream';
    return { type: 'binary', mediaType: type, data: data.slice(prefix.length) };
  }
  if (uri === undefined) return undefined;
  return {
    type: 'link',
    uri,
    name: text('title') ?? text('name'),
    description: text('description'),
    mediaType,
  };
}
