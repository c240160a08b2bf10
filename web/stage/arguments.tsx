/** Values nested deeper than this are shown as JSON, which stays legible where tables would not. */
const MAX_DEPTH = 3;

/** Characters that draw nothing or reorder their neighbours, and so could disguise what is approved. */
const INVISIBLE = /[\p{Cf}\u2028\u2029]|(?![\t\n])\p{Cc}/gu;

export function revealed(text: string): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(INVISIBLE, (character) => character.split('').map(escaped).join(''));
}

export const exactJson = (value: unknown) => revealed(JSON.stringify(value, null, 2));

/** `start_date` and `startDate` both become "Start date". */
export function inWords(identifier: string): string {
  const words = identifier
    .replace(/(?<=[a-z\d])[A-Z](?=[a-z])/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/(?<=\w)[_-]+(?=\w)/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Every argument in full: nothing that is being approved is left out. */
export function Arguments({ values, depth = 0 }: { values: object; depth?: number }) {
  const entries = Object.entries(values);
  if (entries.length === 0) return depth === 0 ? null : <p class="hint">Empty</p>;
  return (
    <dl class="arguments">
      {entries.map(([name, value]) => (
        <div key={name}>
          <dt>{revealed(inWords(name))}</dt>
          <dd>
            <Value value={value} depth={depth + 1} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Value({ value, depth }: { value: unknown; depth: number }) {
  if (value === null) return <span class="hint">None</span>;
  if (value === '' || (Array.isArray(value) && value.length === 0)) return <span class="hint">Empty</span>;
  if (typeof value === 'boolean') return <span>{value ? 'Yes' : 'No'}</span>;
  if (typeof value !== 'object') return <span class="text">{revealed(String(value))}</span>;
  if (depth > MAX_DEPTH) return <code class="text">{revealed(JSON.stringify(value))}</code>;
  if (!Array.isArray(value)) return <Arguments values={value} depth={depth} />;
  return (
    <ul>
      {value.map((item, index) => (
        <li key={index}>
          <Value value={item} depth={depth + 1} />
        </li>
      ))}
    </ul>
  );
}
