import type { InputHTMLAttributes } from 'preact';
import { useId } from 'preact/hooks';
import type { Field, FieldValue } from '../../src/protocol/questions.ts';
import type { AskingProps } from './asking.ts';

const TEXT_FORMATS: Record<string, InputHTMLAttributes<HTMLInputElement>> = {
  email: { type: 'email' },
  uri: { type: 'url' },
  date: { type: 'date' },
  'date-time': { type: 'datetime-local' },
};

export function Form({ question, fault, answer }: AskingProps<'form'>) {
  return (
    <form
      // The next person at this browser must not be offered these answers.
      autocomplete="off"
      onSubmit={(event) => {
        event.preventDefault();
        answer({ action: 'accept', content: contentOf(new FormData(event.currentTarget), question.fields) });
      }}
    >
      <div class="question-body">
        <h2 class="text" dir="auto">
          {question.message}
        </h2>
        {question.fields.map((field, index) => (
          <FormField key={field.name} field={field} name={inputName(index)} />
        ))}
      </div>
      {fault}
      <div class="choices">
        <button type="submit" class="button filled">
          Submit
        </button>
        <button type="button" class="button refuse" onClick={() => answer({ action: 'decline' })}>
          Decline
        </button>
      </div>
    </form>
  );
}

/** A tool's own names are not used, since an input's name hides the form's property of that name. */
const inputName = (index: number) => `field-${index}`;

function FormField({ field, name }: { field: Field; name: string }) {
  const id = useId();
  const { type, required, options = [], default: preset } = field;
  const label = (
    <>
      {field.label}
      {!required && type !== 'boolean' && <span class="hint"> (optional)</span>}
    </>
  );
  const hint = field.description && (
    <p class="hint" id={`${id}-hint`}>
      {field.description}
    </p>
  );
  const described = { 'aria-describedby': hint ? `${id}-hint` : undefined };

  if (type === 'boolean') {
    return (
      <div class="field">
        <label class="tick">
          <input type="checkbox" name={name} defaultChecked={preset === true} {...described} />
          {label}
        </label>
        {hint}
      </div>
    );
  }
  if (type === 'choices') {
    return (
      <fieldset class="field" {...described}>
        <legend>{label}</legend>
        {hint}
        {options.map(({ value, label }) => (
          <label class="tick" key={value}>
            <input
              type="checkbox"
              name={name}
              value={value}
              defaultChecked={Array.isArray(preset) && preset.includes(value)}
            />
            {label}
          </label>
        ))}
      </fieldset>
    );
  }
  const common = { id, name, required, ...described };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {hint}
      {type === 'choice' ? (
        <select {...common}>
          <option value="">Choose…</option>
          {options.map(({ value, label }) => (
            <option key={value} value={value} selected={value === preset}>
              {label}
            </option>
          ))}
        </select>
      ) : type === 'text' ? (
        <input
          {...common}
          {...(TEXT_FORMATS[field.format ?? ''] ?? { type: 'text' })}
          defaultValue={presetText(field)}
        />
      ) : (
        <input
          {...common}
          type="number"
          step={type === 'integer' ? 1 : 'any'}
          defaultValue={presetText(field)}
        />
      )}
    </div>
  );
}

function presetText({ default: preset = '', format }: Field): string {
  const time = format === 'date-time' ? new Date(String(preset)) : undefined;
  if (!time || Number.isNaN(time.getTime())) return String(preset);
  // The input takes local time, to the minute and with no zone.
  return new Date(time.getTime() - 60_000 * time.getTimezoneOffset()).toISOString().slice(0, 16);
}

function contentOf(data: FormData, fields: Field[]): Record<string, FieldValue> {
  return Object.fromEntries(
    fields.flatMap((field, index) => {
      const value = fieldValue(field, data.getAll(inputName(index)).map(String));
      return value === undefined ? [] : [[field.name, value]];
    }),
  );
}

function fieldValue({ type, format, required }: Field, given: string[]): FieldValue | undefined {
  const [text] = given;
  if (type === 'boolean') return text !== undefined;
  if (type === 'choices') return given.length > 0 || required ? given : undefined;
  if (!text) return undefined;
  if (type === 'number' || type === 'integer') return Number(text);
  return format === 'date-time' ? new Date(text).toISOString() : text;
}
