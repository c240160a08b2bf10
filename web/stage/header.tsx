import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isClosed } from '../client/view.ts';
import { type Props, useWindowEvent } from './hooks.ts';
import { Icon, type IconName } from './icon.tsx';
import { titleOf } from './look.ts';

interface HeaderProps extends Props {
  captions: boolean;
  onCaptions(on: boolean): void;
  onStartOver?(): void;
  onClose?(): void;
}

export function Header({ client, view, captions, onCaptions, onStartOver, onClose }: HeaderProps) {
  const [isMenuOpen, setMenuOpen] = useState(false);
  const [isConfirming, setConfirming] = useState(false);
  const [hasLogoFailed, setLogoFailed] = useState(false);
  const more = useRef<HTMLDivElement>(null);
  const { logoUrl, title: ownTitle } = view.session?.look ?? {};
  const title = titleOf(view.session);

  const closeMenu = () => {
    if (isMenuOpen) more.current?.querySelector('button')?.focus();
    setMenuOpen(false);
  };
  const closeIfOutside = ({ target }: Event) =>
    target instanceof Node && more.current?.contains(target) ? undefined : setMenuOpen(false);
  useWindowEvent('pointerdown', closeIfOutside);
  useWindowEvent('focusin', closeIfOutside);
  useWindowEvent('keydown', ({ key }) => {
    if (key !== 'Escape' || isConfirming) return;
    const { phase } = client.view;
    if (isMenuOpen) closeMenu();
    else if (phase === 'speaking' || phase === 'thinking' || !onClose) client.interrupt();
    else onClose();
  });

  const startOver = () => {
    closeMenu();
    const { transcript, waiting, draft } = client.view;
    const hasSomethingToLose = waiting.length > 0 || draft || transcript.some(({ kind }) => kind === 'user');
    if (hasSomethingToLose && !isClosed(client.view)) setConfirming(true);
    else onStartOver?.();
  };

  return (
    <header>
      <h1>
        {logoUrl && !hasLogoFailed && <img src={logoUrl} alt="" onError={() => setLogoFailed(true)} />}
        {title && !logoUrl && !ownTitle && <span class="mark" />}
        <span class={title ? 'title' : 'unseen'}>{title ?? 'Conversation'}</span>
      </h1>
      <Control
        icon={view.muted ? 'muted' : 'sound'}
        label="Mute"
        aria-pressed={view.muted}
        onClick={() => client.setMuted(!view.muted)}
      />
      <div class="more" ref={more}>
        <Control
          icon="dots"
          label="More"
          aria-expanded={isMenuOpen}
          onClick={() => setMenuOpen(!isMenuOpen)}
        />
        <div class="menu">
          <Control
            icon="captions"
            label="Captions"
            aria-pressed={captions}
            onClick={() => onCaptions(!captions)}
          />
          <Control
            icon="hand"
            label="Push to talk"
            aria-pressed={view.talk !== 'free'}
            onClick={() => {
              client.stopMicrophone();
              client.setTalk(view.talk === 'free' ? 'released' : 'free');
            }}
          />
          {onStartOver && <Control icon="restart" label="Start over" onClick={startOver} />}
        </div>
      </div>
      {onClose && <Control icon="close" label="Close" onClick={onClose} />}
      {isConfirming && onStartOver && <Confirm onYes={onStartOver} onClose={() => setConfirming(false)} />}
    </header>
  );
}

interface ControlProps {
  icon: IconName;
  label: string;
  'aria-pressed'?: boolean;
  'aria-expanded'?: boolean;
  onClick(): void;
}

function Control({ icon, label, ...rest }: ControlProps) {
  return (
    <button type="button" class="control" {...rest}>
      <Icon name={icon} />
      {label}
    </button>
  );
}

function Confirm({ onYes, onClose }: { onYes(): void; onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog class="card confirm" ref={dialog} aria-labelledby="confirm-title" onClose={onClose}>
      <h2 id="confirm-title">Start a new conversation?</h2>
      <p>This one will end, and you will not be able to come back to it.</p>
      <div class="choices">
        <button type="button" class="button" onClick={() => dialog.current?.close()}>
          Keep talking
        </button>
        <button type="button" class="button filled" onClick={onYes}>
          End and start over
        </button>
      </div>
    </dialog>
  );
}
