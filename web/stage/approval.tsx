import { APPROVAL_CHOICES, type ApprovalChoice } from '../../src/protocol/questions.ts';
import { Arguments, exactJson, inWords, revealed } from './arguments.tsx';
import { type AskingProps, nameParts } from './asking.ts';
import { useWindowEvent } from './hooks.ts';
import { Icon } from './icon.tsx';

const CHOICES: Record<ApprovalChoice, { label: string; look?: string; key?: string }> = {
  once: { label: 'Allow once', look: 'filled', key: 'Y' },
  conversation: { label: 'For this conversation' },
  always: { label: 'Always' },
  deny: { label: 'Deny', look: 'refuse', key: 'N' },
};

export function Approval({
  question,
  name,
  fault,
  armed,
  answer,
}: AskingProps<'approval'> & { name: string }) {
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
      <div class="question-body">
        <h2>
          Allow {name} to use “<bdi>{revealed(question.title ?? inWords(nameParts(question.tool).tool))}</bdi>
          ”?
        </h2>
        <p class="lede">Nothing happens until you choose.</p>
        <Arguments values={question.arguments} />
        <details>
          <summary>
            Show exact arguments
            <Icon name="chevron" />
          </summary>
          <pre>{exactJson(question.arguments)}</pre>
        </details>
      </div>
      {fault}
      <div class="choices">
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
      <p class="hint">
        {offered.includes('always') ? '“Always” covers this tool only. ' : 'You can also say yes or no. '}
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
