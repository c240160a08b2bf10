import fc from 'fast-check';

const text = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 12 }),
  fc.constantFrom('', 'yes', '__proto__', '\ud800', '\0'),
);
const integer = fc.oneof(fc.integer({ min: -1, max: 4 }), fc.maxSafeInteger());

/** Any value that a wire schema allows, so that a new message is fuzzed as soon as it is defined. */
export function anyOf(schema: any): fc.Arbitrary<any> {
  const { def } = schema._zod;
  switch (def.type) {
    case 'union':
      return fc.oneof(...def.options.map(anyOf));
    case 'object':
      return fc.record(
        Object.fromEntries(Object.entries(def.shape).map(([key, part]) => [key, anyOf(part)])),
      );
    case 'array':
      return fc.array(anyOf(def.element), { maxLength: 3 });
    case 'record':
      return fc.dictionary(
        anyOf(def.keyType).filter((key) => key !== '__proto__'),
        anyOf(def.valueType),
        { maxKeys: 3 },
      );
    case 'optional':
      return fc.option(anyOf(def.innerType), { nil: undefined });
    case 'nullable':
      return fc.option(anyOf(def.innerType));
    case 'catch':
    case 'default':
      return anyOf(def.innerType);
    case 'literal':
      return fc.constantFrom(...def.values);
    case 'enum':
      return fc.constantFrom(...Object.values(def.entries));
    case 'string':
      return text.filter((value) => schema.safeParse(value).success);
    case 'number':
      return integer.filter((value) => schema.safeParse(value).success);
    case 'boolean':
      return fc.boolean();
    case 'unknown':
      return fc.jsonValue({ maxDepth: 1 });
    default:
      throw new Error(`Teach anyOf the type ${def.type}.`);
  }
}

/** A message with one of its values replaced by any other. */
export function damaged(schema: any): fc.Arbitrary<any> {
  return fc.tuple(anyOf(schema), fc.nat(), fc.jsonValue({ maxDepth: 2 })).map(([message, which, value]) => {
    const keys = Object.keys(message);
    return { ...message, [keys[which % keys.length]!]: value };
  });
}
