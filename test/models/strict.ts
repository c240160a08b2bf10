import assert from 'node:assert/strict';

// The rules for which the providers answer 400. The mock server alone would accept nearly anything.

const GEMINI_KEYWORDS = [
  'type',
  'description',
  'nullable',
  'enum',
  'items',
  'properties',
  'required',
  'anyOf',
];
const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];

export function checkSchema(schema, { gemini = false, anthropic = false }, isRoot = true) {
  assert(schema && typeof schema === 'object' && !Array.isArray(schema), 'a schema must be an object');
  for (const keyword of ['$ref', '$defs', '$schema', 'allOf', 'oneOf']) assert(!(keyword in schema), keyword);
  if (isRoot)
    assert(schema.type === 'object' && schema.properties && !schema.anyOf, 'the top must be an object');
  const types = [schema.type ?? []].flat();
  assert(
    types.every((type) => TYPES.includes(type)),
    'unknown type',
  );
  if (types.includes('array')) assert(schema.items, 'array without items');
  const names = Object.keys(schema.properties ?? {});
  assert(
    (schema.required ?? []).every((name) => names.includes(name)),
    'a required property is not defined',
  );
  if (anthropic) for (const name of names) assert.match(name, /^[a-zA-Z0-9_.-]{1,64}$/);
  if (gemini) {
    for (const keyword of Object.keys(schema)) assert(GEMINI_KEYWORDS.includes(keyword), keyword);
    if (schema.anyOf) assert.deepEqual(Object.keys(schema), ['anyOf']);
    else assert(typeof schema.type === 'string' && schema.type !== 'null', 'one type is needed');
    if (schema.enum)
      assert(
        schema.enum.every((value) => value && typeof value === 'string'),
        'enum',
      );
  }
  const children = [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items].filter(
    Boolean,
  );
  for (const child of children) checkSchema(child, { gemini, anthropic }, false);
}

/** A request in any dialect, as its tools and its turns of texts, calls and results. */
export function readRequest({ url, body }) {
  if (body.contents) {
    return {
      gemini: true,
      tools: (body.tools?.[0].functionDeclarations ?? []).map(({ name, parameters }) => ({
        name,
        schema: parameters,
      })),
      forbidsCalls: body.toolConfig?.functionCallingConfig.mode === 'NONE',
      turns: body.contents.map(({ role, parts }) =>
        turn(role, parts, ['functionCall', 'id'], ['functionResponse', 'id']),
      ),
    };
  }
  if (url.pathname.endsWith('/converse-stream')) {
    return {
      anthropic: true,
      tools: (body.toolConfig?.tools ?? []).map(({ toolSpec }) => ({
        ...toolSpec,
        schema: toolSpec.inputSchema.json,
      })),
      forbidsCalls: !body.toolConfig,
      turns: body.messages.map(({ role, content }) =>
        turn(role, content, ['toolUse', 'toolUseId'], ['toolResult', 'toolUseId']),
      ),
    };
  }
  const tools = (body.tools ?? []).map((each) => each.function ?? each);
  const messages = (body.input ?? body.messages).filter(
    ({ role }) => role !== 'system' && role !== 'developer',
  );
  return {
    anthropic: url.pathname.endsWith('/messages'),
    tools: tools.map(({ name, parameters, input_schema }) => ({ name, schema: parameters ?? input_schema })),
    forbidsCalls:
      tools.length === 0 ||
      // Ollama does not read `tool_choice`.
      (url.port !== '11434' && (body.tool_choice?.type ?? body.tool_choice) === 'none'),
    turns: messages.map((message) => {
      const content = Array.isArray(message.content)
        ? message.content
        : [{ text: message.content || undefined }];
      const calls = (message.tool_calls ?? []).map(({ id, function: { name } }) => ({ call: { id, name } }));
      const parts = [message, ...content].map((part) => {
        if (/^(function_call|tool_use)$/.test(part.type))
          return { call: { ...part, id: part.call_id ?? part.id } };
        const id = part.call_id ?? part.tool_use_id ?? part.tool_call_id;
        return id ? { result: { id } } : part;
      });
      return turn(message.role, [...parts, ...calls], ['call', 'id'], ['result', 'id']);
    }),
  };
}

function turn(role, parts, [call, callId], [result, resultId]) {
  return {
    role,
    texts: parts.flatMap(({ text }) => text ?? []),
    calls: parts.flatMap((part) => (part[call] ? { id: part[call][callId], name: part[call].name } : [])),
    results: parts.flatMap((part) => (part[result] ? [part[result][resultId]] : [])),
  };
}

export function checkRequest(request) {
  const { tools, turns, gemini, anthropic } = readRequest(request);
  const calls = turns.flatMap((each) => each.calls);
  for (const { name } of [...tools, ...calls]) assert.match(name, /^[a-zA-Z][\w-]{0,63}$/);
  assert.equal(new Set(tools.map(({ name }) => name)).size, tools.length, 'tool names must differ');
  for (const { schema } of tools) if (schema || !gemini) checkSchema(schema, { gemini, anthropic });
  assert.equal(turns[0].role, 'user');
  assert(!['assistant', 'model'].includes(turns.at(-1).role), 'the last turn may not be the model’s');
  assert(
    turns.every(({ texts }) => texts.every((text) => text.trim() && text.isWellFormed())),
    'bad text',
  );
  const ids = calls.map(({ id }) => id);
  assert.deepEqual(
    turns.flatMap(({ results }) => results),
    ids,
    'each call needs its result',
  );
  if (gemini) return;
  for (const id of ids) assert.match(id, /^[\w-]{1,40}$/);
  assert.equal(new Set(ids).size, ids.length, 'call ids must differ');
  if (!anthropic) return;
  assert(
    turns.every(({ role }, index) => role !== turns[index - 1]?.role),
    'roles must alternate',
  );
  assert(calls.length === 0 || tools.length > 0, 'calls need tools');
}
