import * as z from 'zod/mini';
import { isWebUrl } from '../base/http.ts';
import { isObject, type JsonObject } from '../base/json.ts';
import { inWords } from '../base/words.ts';
import { type Field, FieldValue, type Question } from '../protocol/questions.ts';
import type { InputRequest } from './source.ts';

/** A keyword of the wrong type is left out, so that it cannot spoil the rest of the form. */
const loose = <T extends z.ZodMiniType>(type: T) => z.catch(z.optional(type), undefined);

const limit = loose(z.number());
const titled = loose(z.array(z.object({ const: z.string(), title: loose(z.string()) })));
const Choices = z.object({
  enum: loose(z.array(z.string())),
  enumNames: loose(z.array(z.string())),
  oneOf: titled,
  anyOf: titled,
});
const Property = z.extend(Choices, {
  type: loose(z.string()),
  title: loose(z.string()),
  description: loose(z.string()),
  format: loose(z.string()),
  default: loose(FieldValue),
  items: loose(Choices),
  ...{ minimum: limit, exclusiveMinimum: limit, minLength: limit, minItems: limit },
  ...{ maximum: limit, exclusiveMaximum: limit, maxLength: limit, maxItems: limit },
});

/** A tool's request for input as a question, or undefined if it points at something other than a web page. */
export function toQuestion(
  tool: string,
  request: InputRequest,
): Exclude<Question, { kind: 'approval' }> | undefined {
  if (request.kind === 'form') return { ...request, tool, fields: fieldsOf(request.schema) };
  return isWebUrl(request.url) ? { ...request, tool } : undefined;
}

function fieldsOf({ properties, required }: JsonObject): Field[] {
  return Object.entries(isObject(properties) ? properties : {}).map(([name, value]) => {
    const property = Property.safeParse(value).data ?? {};
    const options = optionsOf(property.items ?? property);
    const type = typeOf(property.type, options !== undefined);
    return {
      name,
      label: property.title ?? inWords(name),
      description: property.description,
      type,
      required: Array.isArray(required) && required.includes(name),
      options,
      format: property.format,
      default: property.default,
      ...limitsIn(property, type),
    };
  });
}

function limitsIn(property: z.infer<typeof Property>, type: Field['type']): Pick<Field, 'min' | 'max'> {
  if (type === 'text') return { min: property.minLength || undefined, max: property.maxLength };
  if (type === 'choices') return { min: property.minItems || undefined, max: property.maxItems };
  const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below } = property;
  if (type !== 'integer') return { min: minimum, max: maximum };
  // Some libraries give every whole number the widest limits that JavaScript has.
  const real = (limit?: number) => (limit && Math.abs(limit) >= Number.MAX_SAFE_INTEGER ? undefined : limit);
  return {
    min: real(above === undefined ? minimum : Math.floor(above) + 1),
    max: real(below === undefined ? maximum : Math.ceil(below) - 1),
  };
}

function optionsOf(choices: z.infer<typeof Choices>): Field['options'] {
  return (
    choices.enum?.map((value, i) => ({ value, label: choices.enumNames?.[i] ?? value })) ??
    (choices.oneOf ?? choices.anyOf)?.map((option) => ({
      value: option.const,
      label: option.title ?? option.const,
    }))
  );
}

function typeOf(type: string | undefined, hasOptions: boolean): Field['type'] {
  if (hasOptions) return type === 'array' ? 'choices' : 'choice';
  return type === 'number' || type === 'integer' || type === 'boolean' ? type : 'text';
}
