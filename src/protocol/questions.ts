import * as z from 'zod/mini';

const json = z.record(z.string(), z.unknown());

export const APPROVAL_CHOICES = ['once', 'conversation', 'always', 'deny'] as const;
export type ApprovalChoice = (typeof APPROVAL_CHOICES)[number];

export const FieldValue = z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]);
export type FieldValue = z.infer<typeof FieldValue>;

/** By the name of the field. An empty text clears a field of any type. */
export const FieldValues = z.record(z.string(), FieldValue);
export type FieldValues = z.infer<typeof FieldValues>;

/** One input of a form, read from the JSON Schema that the tool sent. */
export const Field = z.object({
  name: z.string(),
  label: z.string(),
  description: z.optional(z.string()),
  type: z.enum(['text', 'number', 'integer', 'boolean', 'choice', 'choices']),
  required: z.boolean(),
  options: z.optional(z.array(z.object({ value: z.string(), label: z.string() }))),
  /** For text: email, uri, date or date-time. */
  format: z.optional(z.string()),
  default: z.optional(FieldValue),
  /** The limits of a number, of a text's length, or of how many may be chosen. */
  min: z.optional(z.number()),
  max: z.optional(z.number()),
});
export type Field = z.infer<typeof Field>;

/** An open form as it stands. Each of its parts goes by the names of the fields. */
export const FormState = z.object({
  values: FieldValues,
  /** What is wrong with a value, in words for the person. */
  problems: z.record(z.string(), z.string()),
  /** The fields that were just changed in words. */
  heard: z.array(z.string()),
  /** The field that the next words will fill. */
  asking: z.optional(z.string()),
});
export type FormState = z.infer<typeof FormState>;

/** What a tool call needs from the person before it can go on. */
export const Question = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('approval'),
    tool: z.string(),
    title: z.optional(z.string()),
    /** What the tool does, such as "book a table", if its name or description tells. */
    action: z.optional(z.string()),
    arguments: json,
    /** The server's own claim, shown as a hint and never trusted. */
    readOnly: z.boolean(),
    choices: z.array(z.enum(APPROVAL_CHOICES)),
  }),
  z.object({
    kind: z.literal('form'),
    tool: z.string(),
    message: z.string(),
    schema: json,
    fields: z.array(Field),
  }),
  z.object({ kind: z.literal('url'), tool: z.string(), message: z.string(), url: z.string() }),
]);
export type Question = z.infer<typeof Question>;

/** An approval takes a choice. A form or URL takes an action, and an accepted form any values that it lacks. */
export const Answer = z.union([
  z.object({ choice: z.enum(APPROVAL_CHOICES) }),
  z.object({
    action: z.enum(['accept', 'decline', 'cancel']),
    content: z.optional(FieldValues),
  }),
]);
export type Answer = z.infer<typeof Answer>;
