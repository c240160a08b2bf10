import type { Answer } from '../../src/protocol/questions.ts';
import { webUrl } from '../client/urls.ts';
import type { OpenQuestion } from '../client/view.ts';
import { Approval } from './approval.tsx';
import type { AskingProps } from './asking.ts';
import { Address, Fault } from './display.tsx';
import { Form } from './form.tsx';
import { type Props, useShownFor } from './hooks.ts';
import { Icon } from './icon.tsx';
import { QuestionBody } from './question-body.tsx';

const ARMING_MS = 500;

interface QuestionProps extends Props {
  asked: OpenQuestion;
  /** Who wants to use the tool. */
  name: string;
}

export function QuestionCard({ client, view, asked: { id, question, problem, form }, name }: QuestionProps) {
  const isOperator = view.session?.role === 'operator';
  const common = {
    fault: problem && <Fault>{problem}</Fault>,
    armed: useShownFor(ARMING_MS),
    answer: (given: Answer) => client.answer(id, given),
  };
  return (
    <section class="panel card question" aria-label="Question">
      {isOperator && (
        <div class="asker">
          <Icon name="tool" />
          <code>{question.tool}</code>
          {question.kind === 'approval' && (
            <span class="tag" data-warn={!question.readOnly}>
              {question.readOnly ? 'Says it only reads' : 'May make a change'}
            </span>
          )}
        </div>
      )}
      {question.kind === 'approval' && <Approval {...{ question, name, isOperator }} {...common} />}
      {question.kind === 'form' && (
        <Form
          question={question}
          state={form}
          isConnected={view.connection === 'open'}
          fill={(values) => client.fill(id, values)}
          {...common}
        />
      )}
      {question.kind === 'url' && <Visit question={question} {...common} />}
    </section>
  );
}

function Visit({ question, fault, armed, answer }: AskingProps<'url'>) {
  const url = webUrl(question.url);
  return (
    <>
      <QuestionBody>
        <h2>Open this page?</h2>
        <p class="text" dir="auto">
          {question.message}
        </p>
        {url ? (
          <div class="link">
            <Address url={url} />
          </div>
        ) : (
          <Fault>This cannot be opened, because its address is not a web address.</Fault>
        )}
        <p class="hint">It opens in a new tab. Go on only if you trust that site.</p>
      </QuestionBody>
      {fault}
      <div class="choices">
        {url && (
          <a
            class="button filled"
            href={url.href}
            target="_blank"
            rel="noopener noreferrer"
            aria-disabled={!armed}
            onClick={(event) => (armed ? answer({ action: 'accept' }) : event.preventDefault())}
          >
            Open the page
            <Icon name="external" />
          </a>
        )}
        <button type="button" class="button refuse" onClick={() => answer({ action: 'decline' })}>
          Decline
        </button>
      </div>
    </>
  );
}
