import { useState } from 'preact/hooks';
import { Card } from '../ui/blocks.tsx';
import { LinesField } from '../ui/fields.tsx';
import type { Draft } from './draft.ts';

type Respellings = Record<string, string> | undefined;

export function Words({ draft: { values, bind, edit } }: { draft: Draft }) {
  // A line must stay as it is while it is typed.
  const [typed, setTyped] = useState<string[]>();
  const isTyped = JSON.stringify(fromLines(typed)) === JSON.stringify(values.pronunciations);
  function change(lines?: string[]) {
    setTyped(lines);
    edit({ pronunciations: fromLines(lines) });
  }
  return (
    <Card title="Names and special words">
      <LinesField
        label="Vocabulary"
        hint="Words to listen for, beside those in its tools and documents. One a line."
        {...bind('vocabulary')}
      />
      <LinesField
        label="Pronunciations"
        hint="One a line, such as `Okonjo = oh-KON-joh`. Capitals mark the stress."
        value={isTyped ? typed : toLines(values.pronunciations)}
        onChange={change}
      />
    </Card>
  );
}

function toLines(respellings: Respellings): string[] | undefined {
  return respellings && Object.entries(respellings).map(([word, said]) => `${word} = ${said}`);
}

/** A line with no respelling gets a blank one, which the server refuses by name. */
function fromLines(lines?: string[]): Respellings {
  const pairs = lines?.map((line) => (/^(.*)=(.*)$/.exec(line) ?? [line, line, '']).slice(1));
  return pairs && Object.fromEntries(pairs.map((pair) => pair.map((part) => part.trim())));
}
