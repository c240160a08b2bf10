import type { InputHTMLAttributes } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { limitsOf } from '../../src/protocol/fields.ts';
import type { Field, FieldValues, FormState } from '../../src/protocol/questions.ts';
import { inWords } from './arguments.tsx';
import type { AskingProps } from './asking.ts';
import { type Input, readField, writeField } from './form-inputs.ts';
import { Icon } from './icon.tsx';
import { QuestionBody } from './question-body.tsx';

const TEXT_FORMATS: Record<string, InputHTMLAttributes<HTMLInputElement>> = {
  email: { type: 'email' },
  uri: { type: 'url' },
  date: { type: 'date' },
  'date-time': { type: 'datetime-local' },
};

interface FormProps extends AskingProps<'form'> {
  /** How the server has it, once anything has been entered. */
  state: FormState | undefined;
  isConnected: boolean;
  fill(values: FieldValues): void;
}

/** The server holds the form, so that it can be filled both here and in words, and it alone judges the values. */
export function Form({ question: { message, fields }, state, isConnected, fault, fill, answer }: FormProps) {
  const form = useRef<HTMLFormElement>(null);
  /** The fields in which this page is ahead of the server, or level with it. */
  const edited = useRef(new Set<Field>()).current;
  const awaitsVerdict = useRef(false);
  const problems = new Map(Object.entries(state?.problems ?? {}));

  const inputsOf = (field: Field) => [
    ...(form.current?.querySelectorAll<Input>(`[name="${inputName(fields.indexOf(field))}"]`) ?? []),
  ];
  const valuesOf = (some: Field[]) =>
    Object.fromEntries(some.map((field) => [field.name, readField(field, inputsOf(field))]));

  useLayoutEffect(() => {
    for (const field of fields) {
      if (state?.heard.includes(field.name)) edited.delete(field);
      if (!edited.has(field))
        writeField(field, inputsOf(field), state?.values[field.name] ?? field.default ?? '');
    }
    const wrong = fields.find(({ name }) => problems.has(name));
    if (wrong && awaitsVerdict.current) inputsOf(wrong)[0]?.focus();
    const next = wrong ?? fields.find(({ name }) => name === state?.asking);
    if (next && (awaitsVerdict.current || state?.heard.length)) reveal(inputsOf(next)[0]);
    awaitsVerdict.current = false;
  }, [state]);
  useLayoutEffect(() => {
    if (isConnected && edited.size > 0) fill(valuesOf([...edited]));
  }, [isConnected]);

  return (
    <form
      ref={form}
      noValidate
      // The next person at this browser must not be offered these answers.
      autocomplete="off"
      onSubmit={(event) => {
        event.preventDefault();
        awaitsVerdict.current = true;
        answer({ action: 'accept', content: valuesOf(fields) });
      }}
    >
      <QuestionBody>
        <h2 class="text" dir="auto">
          {message}
        </h2>
        <div class="fields">
          {fields.map((field, index) => (
            <div
              key={field.name}
              class="field"
              data-type={field.type}
              data-asking={field.name === state?.asking}
              onInput={() => {
                edited.add(field);
                fill(valuesOf([field]));
              }}
            >
              <FormField field={field} name={inputName(index)} problem={problems.get(field.name)} />
            </div>
          ))}
        </div>
      </QuestionBody>
      {problems.size === 0 && fault}
      <div class="choices">
        <button type="submit" class="button filled">
          Submit
        </button>
        <button type="button" class="button" onClick={() => answer({ action: 'cancel' })}>
          Cancel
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

/** Not `scrollIntoView`, which would also scroll a page that embeds us. */
function reveal(input: Input | undefined): void {
  const field = input?.closest<HTMLElement>('.field');
  field?.closest('.question-scroll')?.scrollTo(0, field.offsetTop - 8);
}

function FormField({ field, name, problem }: { field: Field; name: string; problem: string | undefined }) {
  const id = useId();
  const { type, required, options = [], min, max, description } = field;
  const asides = [limitsOf(field), !required && type !== 'boolean' && 'optional'].filter(Boolean);
  const label = (
    <>
      {inWords(field.label)}
      {asides.length > 0 && <span class="hint"> ({asides.join(', ')})</span>}
    </>
  );
  const notes = (
    <div id={`${id}-notes`} class="field-notes">
      {problem && (
        <p class="fault" role="alert">
          <Icon name="alert" />
          <span class="unseen">{field.label}: </span>
          {problem}
        </p>
      )}
      {description && <p class="hint">{description}</p>}
    </div>
  );
  const common = { name, 'aria-describedby': `${id}-notes`, 'aria-invalid': problem !== undefined };

  if (type === 'boolean') {
    return (
      <>
        <label class="tick">
          <input type="checkbox" {...common} />
          {label}
        </label>
        {notes}
      </>
    );
  }
  if (type === 'choices') {
    return (
      <fieldset>
        <legend>{label}</legend>
        {options.map(({ value, label }) => (
          <label class="tick" key={value}>
            <input type="checkbox" value={value} {...common} />
            {label}
          </label>
        ))}
        {notes}
      </fieldset>
    );
  }
  const single = { id, required, ...common };
  return (
    <>
      <label for={id}>{label}</label>
      {type === 'choice' ? (
        <select {...single}>
          <option value="">Choose…</option>
          {options.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      ) : type === 'text' ? (
        <input {...single} {...(TEXT_FORMATS[field.format ?? ''] ?? { type: 'text' })} />
      ) : (
        <input {...single} {...{ min, max }} type="number" step={type === 'integer' ? 1 : 'any'} />
      )}
      {notes}
    </>
  );
}
