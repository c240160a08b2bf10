import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Loading } from '../load.ts';
import { Icon, type IconName } from './icon.tsx';

export interface Parent {
  children?: ComponentChildren;
}

export function Brand() {
  return <p class="brand">Compere</p>;
}

/** Its children are the page's actions. */
export function PageHead(
  props: Parent & { title: string; about?: ComponentChildren; picture?: ComponentChildren },
) {
  const { title, about, picture, children } = props;
  useEffect(() => {
    document.title = `${title} · Compere`;
  }, [title]);
  return (
    <div class="page-head">
      <div class="row">
        {picture}
        <div>
          <h1 dir="auto">{title}</h1>
          {about && <p class="hint">{about}</p>}
        </div>
      </div>
      {children && <div class="row wrap">{children}</div>}
    </div>
  );
}

interface CardProps extends Parent {
  title: string;
  about?: string;
  actions?: ComponentChildren;
  /** For rows that run from edge to edge. */
  flush?: boolean;
}

export function Card({ title, about, actions, flush, children }: CardProps) {
  return (
    <section class="card">
      <div class="card-head">
        <div>
          <h2 class="card-title">{title}</h2>
          {about && <Hint text={about} />}
        </div>
        {actions && <div class="row wrap">{actions}</div>}
      </div>
      <div class={flush ? 'flush' : 'card-body stack'}>{children}</div>
    </section>
  );
}

/** The API's messages, like ours, put names in backticks. */
function withCode(text: string): ComponentChildren {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export function Hint({ text, id }: { text: string; id?: string }) {
  return (
    <p class="hint" id={id}>
      {withCode(text)}
    </p>
  );
}

type Tone = 'good' | 'warn' | 'danger';

/** Shows nothing without a text. */
export function Notice({ tone, text, children }: Parent & { tone: Tone; text?: string }) {
  if (!text) return null;
  return (
    <div class={`notice ${tone}`} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon name={tone === 'good' ? 'check' : 'alert'} />
      <p class="text">{withCode(text)}</p>
      {children}
    </div>
  );
}

export function Warnings({ of }: { of: string[] }) {
  return of.map((text) => <Notice key={text} tone="warn" text={text} />);
}

export function Tag({ tone, children }: Parent & { tone?: Tone }) {
  return <span class={`tag ${tone ?? ''}`}>{children}</span>;
}

export function Empty({ icon, title, children }: Parent & { icon: IconName; title: string }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <p class="title">{title}</p>
      <div class="hint">{children}</div>
    </div>
  );
}

function Waiting({ label = 'Loading' }: { label?: string }) {
  return (
    <p class="waiting hint" role="status">
      <Icon name="spinner" />
      {label}
    </p>
  );
}

/** Draws a value once there is one, and says why if there is none. */
export function Loaded<Value>(props: { from: Loading<Value>; children(value: Value): ComponentChildren }) {
  const { value, error, reload } = props.from;
  return (
    <>
      <Notice tone="danger" text={error}>
        <button type="button" class="button quiet" onClick={reload}>
          Try again
        </button>
      </Notice>
      {value === undefined ? !error && <Waiting /> : props.children(value)}
    </>
  );
}

export function Figures({ of }: { of: Record<string, string | undefined> }) {
  return (
    <dl class="card figures">
      {Object.entries(of).map(([label, value]) => (
        <div key={label}>
          <dt class="hint">{label}</dt>
          <dd>{value ?? '–'}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Only draws a figure that stands beside it. */
export function Meter({ share, stage }: { share: number; stage: 'model' | 'tool' }) {
  return (
    <div class="meter">
      <div data-stage={stage} style={{ width: `${100 * Math.min(1, share)}%` }} />
    </div>
  );
}
