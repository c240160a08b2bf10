import { Card } from '../ui/blocks.tsx';
import { LinesField, PairsField } from '../ui/fields.tsx';
import type { Draft } from './draft.ts';

export function Words({ draft: { bind } }: { draft: Draft }) {
  return (
    <Card title="Names and special words">
      <LinesField
        label="Vocabulary"
        hint="Words to listen for, beside those in its tools and documents. One a line."
        {...bind('vocabulary')}
      />
      <PairsField
        label="Pronunciations"
        hint="One a line, such as `Okonjo = oh-KON-joh`. Capitals mark the stress."
        {...bind('pronunciations')}
      />
    </Card>
  );
}
