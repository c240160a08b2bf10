import { redact } from '../base/redaction.ts';
import type { Ledger } from '../history/ledger.ts';
import { describeChange } from '../language/action/question.ts';
import { all, fill, type Phrasebook } from '../language/phrasebook.ts';
import type { Catalogue } from '../tools/catalogue.ts';

const MOST_TOLD = 3;

/** What to say when the model has failed. After a change, "please try again" could have someone pay twice. */
export function failureLine({ untoldCalls }: Ledger, catalogue: Catalogue, book: Phrasebook): string {
  const changes = untoldCalls.flatMap(({ tool, arguments: args, isDone }) => {
    const definition = {
      description: '',
      inputSchema: {},
      readOnly: false,
      ...catalogue.find(tool)?.definition,
    };
    const action = describeChange({ ...definition, name: tool }, redact(args, catalogue.secrets()), book);
    return action ? { action, isDone } : [];
  });
  const done = changes.flatMap(({ action, isDone }) => (isDone ? action : [])).slice(-MOST_TOLD);
  const lines = [
    done.length > 0 && fill(book.lines.doneBeforeFailure, all(book.language, done)),
    changes.some(({ isDone }) => !isDone) && book.lines.outcomeUnknown,
  ];
  return lines.filter(Boolean).join(' ') || book.lines.modelFailed;
}
