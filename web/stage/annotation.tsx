import type { AnnotationEntry } from '../client/transcript.ts';
import { inWords } from './arguments.tsx';
import { Icon } from './icon.tsx';

export function Annotation({
  unverified,
  sources = [],
  isOperator,
}: AnnotationEntry & { isOperator: boolean }) {
  return (
    <>
      {unverified && (
        <p class="aside">
          <Icon name="alert" />
          Unverified: not all of this could be checked.
        </p>
      )}
      {sources.map(({ document, place, excerpt }, index) => (
        <details class="folded" key={index}>
          <summary class="chip">
            <Icon name="document" />
            <span class="chip-name">
              {[isOperator ? document : asTitle(document), place].filter(Boolean).join(', ')}
            </span>
            <Icon name="chevron" />
          </summary>
          <blockquote class="text" dir="auto">
            {excerpt}
          </blockquote>
        </details>
      ))}
    </>
  );
}

/** `policies/opening_hours.md` becomes "Opening hours". Any other name stays as it is. */
function asTitle(document: string): string {
  const [, name] = /([^/\\]+)\.(?:md|markdown|txt|pdf|docx|html?|[ct]sv)$/i.exec(document) ?? [];
  return name ? inWords(name) : document;
}
