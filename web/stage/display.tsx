import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Operation } from '../../src/protocol/display.ts';
import type { CompereClient } from '../client/client.ts';
import type { StageDisplay } from '../client/transcript.ts';
import { mediaUrl } from '../client/urls.ts';
import { Cards } from './cards.tsx';
import { Data } from './data.tsx';
import { Icon } from './icon.tsx';
import { Markdown } from './markdown.tsx';
import type { MediaFloor } from './media-floor.ts';
import { onDemand } from './on-demand.tsx';

interface DisplayProps<Shown = StageDisplay> {
  client: CompereClient;
  display: Shown;
  call: string;
  floor: MediaFloor;
  /** It has just arrived, and is not being shown for a second time. */
  fresh: boolean;
  autoplay: boolean;
  isAsking: boolean;
}

type Addressed = Exclude<Operation, { operation: 'display_text' }>;

const AppFrame = onDemand(() => import('../apps/app-frame.tsx'));

export function DisplayBody({ display, ...props }: DisplayProps) {
  switch (display.operation) {
    case 'show_app':
      return (
        <AppFrame
          link={props.client.link}
          call={props.call}
          title={display.title ?? 'App'}
          fresh={props.fresh}
          isAsking={props.isAsking}
        />
      );
    case 'show_cards':
      return <Cards cards={display.cards} client={props.client} isAsking={props.isAsking} />;
    case 'show_data':
      return <Data {...display} />;
    case 'display_text':
      return <Markdown text={display.message} />;
    default:
      return <FromAddress display={display} {...props} />;
  }
}

function FromAddress({ client, display, call, floor, fresh, autoplay }: DisplayProps<Addressed>) {
  const { link } = client;
  const [failed, setFailed] = useState(false);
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
  const onError = () => {
    setFailed(true);
    if (fresh) client.reportFailedDisplay(call);
  };
  const common = { src: url.href, onError };
  if (display.operation === 'show_image') return <img {...common} alt={display.title ?? 'A picture'} />;
  const Tag = display.operation === 'show_video' ? 'video' : 'audio';
  return <Media {...common} Tag={Tag} label={display.title} floor={floor} autoplay={autoplay} />;
}

function addressOf(display: Addressed): string {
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
  floor: MediaFloor;
  autoplay: boolean;
  onError(): void;
}

function Media({ Tag, src, label, floor, autoplay, onError }: MediaProps) {
  const element = useRef<HTMLVideoElement>(null);
  useLayoutEffect(() => (element.current ? floor.add(element.current, autoplay) : undefined), []);
  return (
    <Tag
      ref={element}
      src={src}
      aria-label={label}
      controls
      playsInline
      preload={autoplay ? 'auto' : 'metadata'}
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
