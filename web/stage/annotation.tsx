import type { AnnotationEntry } from '../client/transcript.ts';
import { Icon } from './icon.tsx';

export function Annotation({ unverified, sources = [] }: AnnotationEntry) {
  return (
    <>
      {unverified && <Unverified />}
      {sources.map(({ document, place, excerpt }, index) => (
        <details class="folded" key={index}>
          <summary class="chip">
            <Icon name="document" />
            <span class="chip-name">{place ? `${document}, ${place}` : document}</span>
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

export function Unverified() {
  return (
    <p class="unverified" title="The presenter ran out of steps, and answered from what it had.">
      <Icon name="alert" />
      Unverified
    </p>
  );
}
