import { useState } from 'preact/hooks';
import type { Card } from '../../src/protocol/display.ts';
import type { CompereClient } from '../client/client.ts';
import { mediaUrl, webUrl } from '../client/urls.ts';
import { Icon } from './icon.tsx';

interface CardsProps {
  client: CompereClient;
  /** An open question would take a button's words for its answer, and those words are the tool's. */
  isAsking: boolean;
}

export function Cards({ cards, ...props }: CardsProps & { cards: Card[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard can scroll only what it can reach
    <ul class="cards" tabIndex={0}>
      {cards.map((card, index) => (
        <OneCard key={index} card={card} {...props} />
      ))}
    </ul>
  );
}

function OneCard({ card, client, isAsking }: CardsProps & { card: Card }) {
  const { title, text, price, image_url, buttons } = card;
  const [hasFailed, setFailed] = useState(false);
  const picture = image_url && mediaUrl(image_url, client.link);
  return (
    <li class="card">
      {picture && (
        <div class="card-picture">
          {!hasFailed && <img src={picture.href} alt="" loading="lazy" onError={() => setFailed(true)} />}
        </div>
      )}
      <div class="card-words" dir="auto">
        <strong>{title}</strong>
        {text && <p class="hint text">{text}</p>}
        {price && <p class="price">{price}</p>}
      </div>
      {buttons.map((button, index) => {
        // Out of their card, a row of "Add to basket" would all sound alike.
        const common = { class: index === 0 ? 'button filled' : 'button', 'aria-description': title };
        if ('say' in button) {
          return (
            <button
              key={index}
              type="button"
              {...common}
              disabled={isAsking}
              onClick={() => client.send(button.say)}
            >
              {button.label}
            </button>
          );
        }
        const url = webUrl(button.url);
        return (
          url && (
            <a
              key={index}
              {...common}
              href={url.href}
              title={url.host}
              target="_blank"
              rel="noopener noreferrer"
            >
              {button.label}
              <Icon name="external" />
            </a>
          )
        );
      })}
    </li>
  );
}
