import { useState } from 'preact/hooks';
import { Copy } from '../ui/actions.tsx';
import { Card, Hint, Notice } from '../ui/blocks.tsx';
import { LinesField, SelectField } from '../ui/fields.tsx';
import type { Draft } from './draft.ts';

/** A share link, or a published profile. */
interface Door {
  id: string;
  url: string;
  label?: string;
}

const FORMS = { bubble: 'A bubble in the corner', block: 'A block in the page' };

export function Embed({ draft: { saved, bind, isFixed }, doors }: { draft: Draft; doors: Door[] }) {
  const [chosen, setChosen] = useState<string>();
  const [form, setForm] = useState<string | undefined>('bubble');
  const door = doors.find(({ id }) => id === chosen) ?? doors[0];
  const snippet = door && snippetFor(door, form === 'bubble');
  return (
    <Card title="Put it on your site" actions={snippet && <Copy of="the snippet" text={snippet} />}>
      <fieldset disabled={isFixed}>
        <LinesField
          label="Sites that may embed it"
          placeholder={isFixed ? undefined : 'https://example.com'}
          hint="Exact origins, one a line."
          {...bind('origins')}
        />
      </fieldset>
      {door ? (
        <>
          <div class="pair">
            <SelectField
              label="Link"
              options={Object.fromEntries(
                doors.map(({ id, label }) => [id, label ?? `Link ${id.slice(0, 6)}…`]),
              )}
              value={door.id}
              onChange={setChosen}
            />
            <SelectField<string> label="Shown as" options={FORMS} value={form} onChange={setForm} />
          </div>
          <pre class="text sunken">{snippet}</pre>
          {!saved.origins?.length && (
            <Notice
              tone="warn"
              text="Browsers will not show it on your site until that site is saved in its `origins`."
            />
          )}
        </>
      ) : (
        <Hint text="Make a link, and the snippet for your site appears here." />
      )}
    </Card>
  );
}

function snippetFor({ id, url }: Door, isBubble: boolean): string {
  const agent = id.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  return [
    `<script src="${new URL('../embed.js', url)}" defer></script>`,
    `<compere-avatar agent="${agent}"${isBubble ? ' bubble' : ''}></compere-avatar>`,
  ].join('\n');
}
