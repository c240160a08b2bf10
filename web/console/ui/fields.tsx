import type { ComponentChildren } from 'preact';
import { useId, useState } from 'preact/hooks';
import { Button } from './actions.tsx';
import { Hint } from './blocks.tsx';

/** What the API shows in place of a secret. Sent back, it keeps that secret. */
const MASK = '***';

interface Labelled {
  label: string;
  hint?: string;
  /** The label is for screen readers alone. */
  bare?: boolean;
}

/** An empty field is `undefined`, which leaves its key out. */
interface Props<Value> extends Labelled {
  value: Value | undefined;
  onChange(value: Value | undefined): void;
  placeholder?: string;
}

type Control = { id: string; 'aria-describedby'?: string };

export function Field({
  label,
  hint,
  bare,
  children,
}: Labelled & { children(control: Control): ComponentChildren }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={bare ? 'unseen' : undefined}>
        {label}
      </label>
      {children({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && <Hint id={`${id}-hint`} text={hint} />}
    </div>
  );
}

interface TextProps extends Props<string> {
  /** With these, it takes several lines. */
  rows?: number;
  type?: 'password' | 'url' | 'date';
  inputMode?: 'decimal';
  autocomplete?: string;
  required?: boolean;
  autofocus?: boolean;
}

export function TextField({ label, hint, bare, value = '', onChange, rows, type, ...rest }: TextProps) {
  const onInput = (event: { currentTarget: { value: string } }) =>
    onChange(event.currentTarget.value || undefined);
  const shared = { autocomplete: 'off', dir: 'auto', ...rest, value, onInput } as const;
  return (
    <Field {...{ label, hint, bare }}>
      {(control) =>
        rows ? (
          <textarea {...control} {...shared} rows={rows} />
        ) : (
          <input {...control} {...shared} type={type as 'text'} />
        )
      }
    </Field>
  );
}

/** What is not plainly a number is sent as it was typed, so that the API can say what is wrong with it. */
export function NumberField({ value, onChange, ...rest }: Props<number | string>) {
  const change = (text?: string) =>
    onChange(String(Number(text)) === text && text !== 'NaN' ? Number(text) : text);
  return <TextField {...rest} value={value?.toString()} onChange={change} />;
}

/** A list with an item on each line. */
export function LinesField({ value, onChange, ...rest }: Props<string[]>) {
  // Blank lines and spaces must stay while they are typed.
  const [typed, setTyped] = useState({ text: '', meant: '' });
  const given = value?.join('\n') ?? '';
  function change(text = '') {
    const lines = text.split('\n').flatMap((line) => line.trim() || []);
    setTyped({ text, meant: lines.join('\n') });
    onChange(lines.length > 0 ? lines : undefined);
  }
  return (
    <TextField {...rest} rows={3} value={typed.meant === given ? typed.text : given} onChange={change} />
  );
}

/** Names and their values, a pair on each line. A value that is not text is kept as it is until its line is changed. */
export function PairsField<Value>({
  value,
  onChange,
  separator = ' = ',
  ...rest
}: Props<Record<string, Value | string>> & { separator?: string }) {
  // A line is not a pair until it is whole, so the lines are kept as they were typed.
  const [typed, setTyped] = useState<{ lines?: string[]; meant: string }>();
  const written = (item: unknown) =>
    typeof item === 'string' ? item : item === null ? '' : JSON.stringify(item);
  function pairIn(line: string): [string, Value | string] {
    const [start = '', ...after] = line.split(separator.trim());
    const [name, text] = [start.trim(), after.join(separator.trim()).trim()];
    const before = value?.[name];
    return [name, before !== undefined && written(before) === text ? before : text];
  }
  function change(lines?: string[]) {
    const pairs = lines && Object.fromEntries(lines.map(pairIn));
    setTyped({ lines, meant: JSON.stringify(pairs) });
    onChange(pairs);
  }
  const given = value && Object.entries(value).map(([name, item]) => name + separator + written(item));
  return (
    <LinesField
      {...rest}
      value={typed && typed.meant === JSON.stringify(value) ? typed.lines : given}
      onChange={change}
    />
  );
}

export function SecretField(props: Props<string>) {
  const { label, hint, value, onChange } = props;
  if (value !== MASK) return <TextField {...props} type="password" autocomplete="new-password" />;
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <div class="row">
          <input {...control} readOnly value="Stored, and never shown" />
          <Button label="Clear" of={label} onClick={() => onChange(undefined)} />
        </div>
      )}
    </Field>
  );
}

/** `options` has the label of each value. `placeholder` is that of no value. */
export function SelectField<Value extends string>(
  props: Props<Value> & { options: Partial<Record<Value, string>> },
) {
  const { value, onChange, options, placeholder, ...labelled } = props;
  return (
    <Field {...labelled}>
      {(control) => (
        <select
          {...control}
          value={value ?? ''}
          onChange={({ currentTarget }) => onChange((currentTarget.value || undefined) as Value | undefined)}
        >
          {placeholder && <option value="">{placeholder}</option>}
          {Object.entries<string | undefined>(options).map(([key, label]) => (
            <option key={key} value={key}>
              {label}
            </option>
          ))}
          {value && !Object.hasOwn(options, value) && <option value={value}>{value}</option>}
        </select>
      )}
    </Field>
  );
}

interface CheckProps {
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
  children: ComponentChildren;
}

export function Check({ onChange, children, ...state }: CheckProps) {
  return (
    <label class="check">
      <input type="checkbox" {...state} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      <span>{children}</span>
    </label>
  );
}

interface FileProps extends Labelled {
  accept: string;
  multiple?: boolean;
  onChange(files: File[]): void;
}

export function FileField({ label, hint, onChange, ...rest }: FileProps) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <input
          {...control}
          {...rest}
          type="file"
          required
          onChange={({ currentTarget }) => onChange(Array.from(currentTarget.files ?? []))}
        />
      )}
    </Field>
  );
}

/** Gives a field the value of one key, and the way to change it. */
export function binder<Values extends object>(values: Values, edit: (change: Partial<Values>) => void) {
  return <Key extends keyof Values>(key: Key) => ({
    value: values[key],
    onChange: (value: Values[Key] | undefined) => edit({ [key]: value } as Partial<Values>),
  });
}

/** The values of a dialog's form. */
export function useValues<Values extends object>(initial: Values) {
  const [values, setValues] = useState(initial);
  return [values, binder(values, (change) => setValues((before) => ({ ...before, ...change })))] as const;
}
