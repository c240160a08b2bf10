import type { JsonObject } from '../../../base/json.ts';
import { inWords } from '../../../base/words.ts';
import { sentencesOf } from '../../../language/claims.ts';
import type { CallResult } from '../../../reasoning/model.ts';
import { choicesIn, fieldsOf } from '../grammar/shape.ts';
import type { ListedTool } from '../prompt/tool-list.ts';
import { plainText } from './results.ts';
import { subjectTerms, textsIn } from './words.ts';

/** About three seconds of reading. */
const RECORD_CHARACTERS = 360;

/** A call and what came of it. */
export interface Step extends CallResult {
  arguments: JsonObject;
  /** Where its call stands among the messages. The result is the next. */
  at: number;
  /** These are its tool's. */
  description: string;
  verb: string;
  readOnly: boolean;
  /** Whether it changed something. */
  acted: boolean;
}

/** What a tool's description tells of what is on offer. */
export function factsOfTool({ label, description, shape }: ListedTool): string[] {
  const lists = fieldsOf(shape).flatMap((field) => {
    const values = choicesIn(field.shape).filter((value) => typeof value === 'string');
    return values.length > 0 ? `We have ${inWords(field.name)}: ${values.join(', ')}.` : [];
  });
  return [`I can ${inWords(label)}: ${sentencesOf(description)[0] ?? ''}`, ...lists];
}

/** A call and its result on one line, with as much of the result as bears on `subject`. */
export function recordOf({ tool, arguments: values, text, acted }: Step, subject: string): string {
  const given = bearingOn(
    subject,
    textsIn(values)
      .flatMap((value) => value.trim().split('\n'))
      .map((value) => `${value},`),
  );
  const call = `${acted ? 'Did ' : ''}${inWords(tool.slice(tool.indexOf('/') + 1))} (${given.slice(0, -1)})`;
  return `${call}: ${bearingOn(subject, plainText(text).split(/(?<=[;.])\s/))}`;
}

/** Those of the facts that share the most words with `subject`, in their own order. */
export function bearingOn(subject: string, facts: readonly string[]): string {
  const terms = new Set(subjectTerms(subject));
  const shared = (fact: string) => new Set(subjectTerms(fact).filter((term) => terms.has(term))).size;
  const kept = new Set<string>();
  let left = RECORD_CHARACTERS;
  for (const fact of facts.toSorted((a, b) => shared(b) - shared(a))) {
    if (kept.size > 0 && fact.length > left) break;
    kept.add(fact);
    left -= fact.length;
  }
  return facts
    .filter((fact) => kept.has(fact))
    .join(' ')
    .slice(0, 2 * RECORD_CHARACTERS);
}
