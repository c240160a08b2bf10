import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Display } from '../../src/protocol/display.ts';
import { mediaUrl } from '../client/urls.ts';
import { Icon } from './icon.tsx';
import { onDemand } from './on-demand.tsx';

interface DisplayProps {
  display: Display;
  /** The conversation's link, beneath which its blobs lie. */
  link: string;
  call: string;
  autoplay: boolean;
}

const AppFrame = onDemand(() => import('../apps/app-frame.tsx'));

export function DisplayBody({ display, link, call, autoplay }: DisplayProps) {
  const [failed, setFailed] = useState(false);
  if (display.operation === 'show_app')
    return <AppFrame link={link} call={call} title={display.title ?? 'App'} />;
  if (display.operation === 'display_text') {
    return (
      <p class="text" dir="auto">
        {display.message}
      </p>
    );
  }
  const url = mediaUrl(addressOf(display), link);
  if (!url) return <Fault>This cannot be shown, because its address is not a web address.</Fault>;
  const anchor = (
    <a class="link" href={url.href} target="_blank" rel="noopener noreferrer">
      {/* A blob's address holds the conversation's secret, which has no place on a screen. */}
      {url.href.startsWith(link) ? <strong>Open the file</strong> : <Address url={url} />}
      <Icon name="external" />
    </a>
  );
  if (display.operation === 'show_link') return anchor;
  if (failed) {
    return (
      <>
        <Fault>This did not load. It may have moved, or be in a format that this browser cannot show.</Fault>
        {anchor}
      </>
    );
  }
  const common = { src: url.href, onError: () => setFailed(true) };
  if (display.operation === 'show_image')
    return <img {...common} alt={display.title ?? 'The tool’s result'} />;
  const Tag = display.operation === 'show_video' ? 'video' : 'audio';
  return <Media {...common} Tag={Tag} label={display.title} autoplay={autoplay} />;
}

function addressOf(display: Exclude<Display, { operation: 'display_text' | 'show_app' }>): string {
  switch (display.operation) {
    case 'show_video':
      return display.video_url;
    case 'show_image':
      return display.image_url;
    case 'play_audio':
      return display.audio_url;
    case 'show_link':
      return display.url;
  }
}

interface MediaProps {
  Tag: 'video' | 'audio';
  src: string;
  label: string | undefined;
  autoplay: boolean;
  onError(): void;
}

function Media({ Tag, src, label, autoplay, onError }: MediaProps) {
  const element = useRef<HTMLVideoElement>(null);
  const started = useRef(false);

  useLayoutEffect(() => {
    const media = element.current;
    if (!media || !autoplay || started.current) return;
    started.current = true;
    media
      .play()
      .catch((error: Error) => {
        if (error.name !== 'NotAllowedError' || Tag !== 'video') return;
        media.muted = true;
        return media.play();
      })
      // The controls remain, and a file that will not load is reported through `onError`.
      .catch(() => {});
  }, [autoplay]);

  return (
    <Tag
      ref={element}
      src={src}
      aria-label={label}
      controls
      playsInline
      preload="metadata"
      onError={onError}
    />
  );
}

/** The host stands first and alone, since the rest of an address can be made to look like anything. */
export function Address({ url }: { url: URL }) {
  return (
    <span class="address">
      <strong>{url.host}</strong>
      <code>{url.href}</code>
    </span>
  );
}

export function Fault({ children }: { children: string }) {
  return (
    <p class="fault" role="alert">
      <Icon name="alert" />
      {children}
    </p>
  );
}
