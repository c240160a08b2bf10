import { Markdown } from './markdown.tsx';

interface TermsProps {
  terms: string;
  onAccept(): void;
  /** Given where there is somewhere else to go. */
  onDecline?(): void;
}

/** Stands in place of the conversation until the visitor has agreed. Nothing is sent before that. */
export function Terms({ terms, onAccept, onDecline }: TermsProps) {
  return (
    <main class="terms">
      <section class="card" aria-labelledby="terms-title">
        <h1 id="terms-title">Before we begin</h1>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard can scroll only what it can reach */}
        <div class="terms-text" role="document" aria-label="Terms" tabIndex={0}>
          <Markdown text={terms} />
        </div>
        <div class="terms-answers">
          <button type="button" class="button filled" onClick={onAccept}>
            Accept
          </button>
          {onDecline && (
            <button type="button" class="button refuse" onClick={onDecline}>
              Not now
            </button>
          )}
        </div>
      </section>
    </main>
  );
}
