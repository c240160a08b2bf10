import { createContext, Script } from 'node:vm';
import { type SchemaDraft, Validator } from '@cfworker/json-schema';
import type { Ms } from '../base/clock.ts';
import { messageOf } from '../base/errors.ts';
import { isObject, type JsonObject } from '../base/json.ts';
import { nearestOptions } from './long-numbers.ts';

const MAX_PROBLEMS = 5;
/** A pattern or a nest of references can take for ever, and every conversation would wait with it. */
const LONGEST_CHECK: Ms = 1000;

/** These only say that something beneath them failed. */
const CONTAINERS = new Set(['properties', 'items', 'prefixItems', 'allOf', '$ref', 'false']);

/** The time limit costs a thread for each check, so it is kept for schemas with these. */
const MAY_RUN_AWAY = /"(pattern|patternProperties|format|uniqueItems|\$ref|\$recursiveRef|(any|one|all)Of)"/;

const checkers = new WeakMap<JsonObject, { validator: Validator; mayRunAway: boolean }>();
const CALL = new Script('work()');
const stopwatch = createContext();

/** What is wrong with `value`, or undefined if it fits. A schema too faulty to use lets anything by. */
export function validationError(
  schema: JsonObject,
  value: unknown,
  onFaultySchema?: (cause: string) => void,
): string | undefined {
  try {
    const { validator, mayRunAway } = checkerOf(schema);
    if (!mayRunAway) return validate(validator, value);
    // Only a script's time limit can stop code that never yields.
    stopwatch.work = () => validate(validator, value);
    return CALL.runInContext(stopwatch, { timeout: LONGEST_CHECK });
  } catch (error) {
    if (isObject(error) && error.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') {
      return 'Checking this against the schema took too long.';
    }
    onFaultySchema?.(messageOf(error).replace(/\n.*/s, ''));
    return undefined;
  }
}

function checkerOf(schema: JsonObject) {
  const checker = checkers.get(schema) ?? {
    // The validator writes on the schema that it is given.
    validator: new Validator(JSON.parse(JSON.stringify(schema), nearestOptions), draftOf(schema), false),
    mayRunAway: MAY_RUN_AWAY.test(JSON.stringify(schema)),
  };
  checkers.set(schema, checker);
  return checker;
}

function validate(validator: Validator, value: unknown): string | undefined {
  const { valid, errors } = validator.validate(value);
  if (valid) return undefined;
  const specific = errors.filter(({ keyword }) => !CONTAINERS.has(keyword));
  return (specific.length > 0 ? specific : errors)
    .slice(0, MAX_PROBLEMS)
    .map(({ instanceLocation, error }) =>
      instanceLocation === '#' ? error : `${instanceLocation.slice(2)}: ${error}`,
    )
    .join(' ');
}

function draftOf({ $schema }: JsonObject): SchemaDraft {
  if (/draft-0[67]/.test(String($schema))) return '7';
  if (/2019-09/.test(String($schema))) return '2019-09';
  return /draft-04/.test(String($schema)) ? '4' : '2020-12';
}
