import type { ComponentChildren } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useAction } from '../load.ts';
import { Notice, type Parent } from './blocks.tsx';
import { Icon, type IconName } from './icon.tsx';

interface ButtonProps {
  label: string;
  /** What it acts on, for screen readers, where several have one label. */
  of?: string;
  icon?: IconName;
  /** Any of `filled`, `quiet` and `refuse`. */
  look?: string;
}

/** Without `onClick` it submits its form. While busy it is not disabled, since that would drop the focus. */
export function Button(props: ButtonProps & { isBusy?: boolean; onClick?(): void }) {
  const { label, of, icon, look = '', isBusy, onClick } = props;
  return (
    <button
      type={onClick ? 'button' : 'submit'}
      class={`button ${look}`}
      aria-label={of && `${label} ${of}`}
      aria-disabled={isBusy}
      onClick={isBusy ? undefined : onClick}
    >
      {isBusy ? <Icon name="spinner" /> : icon && <Icon name={icon} />}
      {label}
    </button>
  );
}

/** Waits for what it sets off, and says so if that fails. */
export function Action({ run, ...button }: ButtonProps & { run(): unknown }) {
  const action = useAction();
  return (
    <>
      <Button {...button} isBusy={action.isBusy} onClick={() => action.run(run)} />
      {action.error && (
        <div class="toast">
          <Notice tone="danger" text={action.error}>
            <Button label="Dismiss" look="quiet" onClick={action.clear} />
          </Notice>
        </div>
      )}
    </>
  );
}

export function Copy({ text, ...button }: Partial<ButtonProps> & { text: string }) {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setCopied, 2000, false);
    return () => clearTimeout(timer);
  }, [isCopied]);
  async function copy() {
    if (!isSecureContext)
      throw new Error(`Browsers copy only over HTTPS or on localhost. Copy it by hand:\n${text}`);
    await navigator.clipboard.writeText(text);
    setCopied(true);
  }
  return (
    <Action {...button} label={isCopied ? 'Copied' : 'Copy'} icon={isCopied ? 'check' : 'copy'} run={copy} />
  );
}

interface FormProps extends Parent {
  submit: string;
  look?: string;
  onSubmit(): unknown;
}

export function Form(props: FormProps & { inline?: boolean; onCancel?(): void }) {
  const { submit, look = 'filled', inline, onSubmit, onCancel, children } = props;
  const action = useAction();
  return (
    <form
      class={inline ? 'inline-form' : 'stack'}
      onSubmit={(event) => {
        event.preventDefault();
        void action.run(onSubmit);
      }}
    >
      {children}
      <div class="stack outcome">
        <Notice tone="danger" text={action.error} />
        <div class="row wrap submit">
          {onCancel && <Button label="Cancel" onClick={onCancel} />}
          <Button label={submit} look={look} isBusy={action.isBusy} />
        </div>
      </div>
    </form>
  );
}

export interface Closable {
  onClose(): void;
}

/** A form that closes once it has been accepted, and otherwise keeps what was typed. */
export function Dialog({ title, onClose, onSubmit, ...form }: FormProps & Closable & { title: string }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  return (
    <dialog ref={dialog} class="card padded" aria-labelledby={heading} onClose={onClose}>
      <h2 id={heading}>{title}</h2>
      <Form
        {...form}
        onCancel={close}
        onSubmit={async () => {
          await onSubmit();
          close();
        }}
      />
    </dialog>
  );
}

/** A button that opens a dialog. */
export function Opener({
  children,
  ...button
}: ButtonProps & { children(close: () => void): ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)} />
      {isOpen && children(() => setOpen(false))}
    </>
  );
}

/** Asks before something that cannot be undone. Its children say what will follow. */
export function Confirm(props: ButtonProps & Parent & { question: string; onConfirm(): unknown }) {
  const { question, onConfirm, children, look = 'quiet refuse', ...button } = props;
  return (
    <Opener {...button} look={look}>
      {(close) => (
        <Dialog
          title={question}
          submit={button.label}
          look="filled grave"
          onSubmit={onConfirm}
          onClose={close}
        >
          <p>{children}</p>
        </Dialog>
      )}
    </Opener>
  );
}
