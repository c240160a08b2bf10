import { APPROVAL_CHOICES, type ApprovalChoice } from '../../src/protocol/questions.ts';
import { Arguments, exactJson, revealed } from './arguments.tsx';
import { type AskingProps, labelOf } from './asking.ts';
import { useWindowEvent } from './hooks.ts';
import { Icon } from './icon.tsx';
import { QuestionBody } from './question-body.tsx';

const CHOICES: Record<ApprovalChoice, { label: string; look?: string; key?: string }> = {
  once: { label: 'Allow once', look: 'filled', key: 'Y' },
  conversation: { label: 'For this conversation' },
  always: { label: 'Always' },
  deny: { label: 'Deny', look: 'refuse', key: 'N' },
};

export function Approval({
  question,
  name,
  isOperator,
  fault,
  armed,
  answer,
}: AskingProps<'approval'> & { name: string; isOperator: boolean }) {
  const offered = APPROVAL_CHOICES.filter((choice) => question.choices.includes(choice));
  const choose = (choice: ApprovalChoice) => armed && answer({ choice });

  useWindowEvent('keydown', (event) => {
    const choice = offered.find((choice) => isShortcut(event, CHOICES[choice].key));
    if (!choice) return;
    event.preventDefault();
    choose(choice);
  });

  return (
    <>
      <h2>
        Allow {name} to{' '}
        {question.action ?? (
          <>
            use “<bdi>{question.title ? revealed(question.title) : labelOf(question)}</bdi>”
          </>
        )}
        ?
      </h2>
      <QuestionBody>
        <Arguments values={question.arguments} />
        {isOperator && (
          <details>
            <summary>
              Show exact arguments
              <Icon name="chevron" />
            </summary>
            <pre>{exactJson(question.arguments)}</pre>
          </details>
        )}
      </QuestionBody>
      {fault}
      <div class="choices" data-many={offered.length > 2}>
        {offered.map((choice) => {
          const { label, look = '', key } = CHOICES[choice];
          return (
            <button
              key={choice}
              type="button"
              class={`button ${look}`}
              aria-disabled={!armed}
              aria-keyshortcuts={key && `Alt+${key}`}
              onClick={() => choose(choice)}
            >
              {label}
            </button>
          );
        })}
      </div>
      <p class="hint small-print">
        {offered.includes('always')
          ? '“Always” covers this tool only. '
          : 'Nothing happens until you choose, here or aloud. '}
        <span class="keys">
          <kbd>Alt+Y</kbd> allows once, <kbd>Alt+N</kbd> denies.
        </span>
      </p>
    </>
  );
}

/** Alt with a letter, unless that types a character into a text field, as Option does on a Mac. */
function isShortcut(event: KeyboardEvent, letter: string | undefined): boolean {
  if (!letter || !event.altKey || event.ctrlKey || event.metaKey || event.repeat) return false;
  const typing = event.target instanceof HTMLTextAreaElement;
  return (
    event.key.toUpperCase() === letter ||
    (!typing && !/^[a-z]$/i.test(event.key) && event.code === `Key${letter}`)
  );
}
