import { useMemo, useRef, useState } from 'preact/hooks';
import type { Entry } from '../client/transcript.ts';
import { isClosed, type View } from '../client/view.ts';
import { Annotation } from './annotation.tsx';
import { Call } from './call.tsx';
import { CAPTION, isLong, LiveCaption, liveCaption, Suggestions } from './captions.tsx';
import type { Props } from './hooks.ts';
import { Icon } from './icon.tsx';
import { Markdown } from './markdown.tsx';
import type { MediaFloor } from './media-floor.ts';
import { PersonChanged, PersonText } from './person.tsx';
import { useFollowing } from './scrolling.ts';
import { gatherSteps, Steps } from './steps.tsx';

/** How many entries are drawn at first, and how many more each time the reader asks. */
const RECENT = 60;
const EARLIER = 200;

interface ThreadProps extends Props {
  floor: MediaFloor;
  name: string;
  captions: boolean;
}

/** The visitor has said nothing yet. */
export const isAtRest = ({ transcript, caption, waiting }: View) =>
  waiting.length === 0 && caption?.speaker !== 'user' && transcript.every(({ kind }) => kind === 'reply');

/** The conversation so far, ending in the words that are being said. */
export function Thread({ client, view, floor, name, captions }: ThreadProps) {
  const box = useRef<HTMLDivElement>(null);
  const [count, setCount] = useState(RECENT);
  const { transcript, session, waiting, hearing } = view;
  const atRest = isAtRest(view);
  const settled = useMemo(
    () => settledOf(view, count),
    [transcript, view.endedReply, view.connection, count],
  );
  const live = liveCaption(view, settled);
  const lastTurn = settled.findLast((entry) => entry.kind === 'user');
  // A turn that the server has is not yet in the log, and an answer in words never is.
  const typed = view.caption?.speaker === 'user' && view.caption.text !== lastTurn?.text && view.caption.text;
  const spoken = hearing || (waiting.length === 0 && typed);
  useFollowing(box, `${lastTurn?.seq} ${typed}`);

  // The view changes with every spoken word, and little of it matters here.
  const entries = useMemo(() => {
    const isOperator = session?.role === 'operator';
    const latest = live ? undefined : settled.findLast(({ kind }) => kind === 'user' || kind === 'reply');
    return gatherSteps(settled).map((entry) => (
      <div key={entry.seq} class={`entry-${entry.kind}`}>
        {entry.kind === 'user' && <Turn text={entry.text} />}
        {entry.kind === 'reply' && <Reply entry={entry} name={name} isLatest={entry === latest} />}
        {entry.kind === 'tool' && <Call {...{ client, view, floor, entry }} />}
        {entry.kind === 'steps' && <Steps {...{ client, isOperator }} steps={entry.steps} />}
        {entry.kind === 'annotation' && <Annotation {...entry} isOperator={isOperator} />}
        {entry.kind === 'person' && <PersonChanged change={entry.change} name={name} />}
        {entry.kind === 'person_text' && <PersonText text={entry.text} />}
        {entry.kind === 'failure' && (
          <p class="aside">
            <Icon name="alert" />
            {name} could not finish this answer.
          </p>
        )}
      </div>
    ));
  }, [settled, view.shown, view.questions, session, live === undefined]);

  const isWelcome = atRest && !live && !hearing;
  return (
    <div
      class="thread"
      ref={box}
      role="log"
      aria-label="Transcript"
      // The presenter's voice says what is new, and a caption would be read out at every word.
      aria-live="off"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard can scroll only what it can reach
      tabIndex={0}
    >
      <div class="entries">
        {transcript.length > count && (
          <button type="button" class="pill earlier" onClick={() => setCount(count + EARLIER)}>
            Show earlier messages
          </button>
        )}
        {(!atRest || isWelcome) && entries}
        {isWelcome && transcript.length === 0 && session && !isClosed(view) && (
          <p class="invitation">
            <span>Hello, I’m {name}.</span> <span>What shall we look at today?</span>
          </p>
        )}
        {live && !hearing && (captions || !live.voiced) && <LiveCaption caption={live} />}
        {waiting.map((text, index) => (
          <div key={index} class="entry-user">
            <Turn text={text} />
            {view.connection !== 'open' && <p class="hint">Waiting to be sent</p>}
          </div>
        ))}
        {spoken && (
          <div class="entry-user" data-heard={hearing !== ''}>
            <Turn text={spoken} />
          </div>
        )}
        {!atRest && !live && view.phase === 'thinking' && <span class="thinking" />}
        {atRest && !isClosed(view) && <Suggestions client={client} view={view} />}
      </div>
    </div>
  );
}

/** The last entries, less the end of a reply that is still under way. Its caption stands for that. */
function settledOf({ transcript, endedReply, connection }: View, count: number): Entry[] {
  // An app may call its server every second, which would push the conversation out of view.
  const isAppsOwn = (entry: Entry) => entry.kind === 'tool' && entry.app !== undefined && !entry.decisions;
  const recent = transcript.filter((entry) => !isAppsOwn(entry)).slice(-count);
  const isUnderWay = (entry: Entry) => connection === 'open' && 'reply' in entry && entry.reply > endedReply;
  return recent.slice(0, recent.findLastIndex((entry) => !isUnderWay(entry)) + 1);
}

function Turn({ text }: { text: string }) {
  return (
    <>
      <p class="unseen">You</p>
      <p class="text" dir="auto">
        {text.trim()}
      </p>
    </>
  );
}

interface ReplyProps {
  entry: Extract<Entry, { kind: 'reply' }>;
  name: string;
  isLatest: boolean;
}

function Reply({ entry: { text, interrupted }, name, isLatest }: ReplyProps) {
  return (
    <>
      <p class="unseen">{name}</p>
      <div {...(isLatest && { ...CAPTION, class: 'caption latest', 'data-long': isLong(text) })}>
        <Markdown text={text} />
      </div>
      {interrupted && <p class="hint">… interrupted</p>}
    </>
  );
}
