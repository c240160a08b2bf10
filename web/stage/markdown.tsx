import type { MarkedToken, Token, Tokens } from 'marked';
import type { ComponentChild } from 'preact';
import { useMemo } from 'preact/hooks';
import { webUrl } from '../client/urls.ts';
import { Grid } from './data.tsx';
import { useTokens } from './markdown-tokens.ts';

const ENTITIES: Record<string, string> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  '#39': "'",
  nbsp: '\u00a0',
};

/** Tokens become elements, and no HTML is ever parsed. An image becomes a link, so that text fetches nothing. */
export function Markdown({ text }: { text: string }) {
  const tokens = useTokens(text);
  const content = useMemo(() => tokens.map(draw), [tokens]);
  return (
    <div class="markdown text" dir="auto">
      {content}
    </div>
  );
}

function childrenOf(token: Token): Token[] | undefined {
  if (token.type === 'list') return token.items;
  return 'tokens' in token ? token.tokens : undefined;
}

function draw(unknown: Token): ComponentChild {
  const token = unknown as MarkedToken;
  const inner = () => childrenOf(token)?.map(draw);
  switch (token.type) {
    case 'paragraph':
      return <p>{inner()}</p>;
    // Real headings would upset the page's own outline.
    case 'heading':
      return <p class="heading">{inner()}</p>;
    case 'list':
      return token.ordered ? <ol start={token.start || 1}>{inner()}</ol> : <ul>{inner()}</ul>;
    case 'list_item':
      return <li>{inner()}</li>;
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'blockquote':
      return <blockquote>{inner()}</blockquote>;
    case 'code':
      return <pre>{token.text}</pre>;
    case 'table': {
      const cells = (row: Tokens.TableCell[]) => row.map(({ tokens }) => tokens.map(draw));
      const toEnd = token.align.map((side) => side === 'right');
      return <Grid columns={cells(token.header)} rows={token.rows.map(cells)} toEnd={toEnd} />;
    }
    case 'hr':
      return <hr />;
    case 'br':
      return <br />;
    case 'strong':
      return <strong>{inner()}</strong>;
    case 'em':
      return <em>{inner()}</em>;
    case 'del':
      return <del>{inner()}</del>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'link':
      return anchor(token, inner());
    case 'image':
      return anchor(token, token.text || 'Image');
    case 'text':
      return inner() ?? decode(token.text);
    case 'escape':
      return token.text;
    case 'space':
    case 'def':
      return null;
    default:
      return token.raw;
  }
}

/** A link's words can claim anything, so its host stands beside them. */
function anchor({ href, text }: Tokens.Link | Tokens.Image, words: ComponentChild): ComponentChild {
  const url = webUrl(href);
  if (!url) return words;
  return (
    <>
      <a href={url.href} target="_blank" rel="noopener noreferrer">
        {words}
      </a>
      {webUrl(text)?.host !== url.host && text !== url.host && <span class="hint"> ({url.host})</span>}
    </>
  );
}

function decode(text: string): string {
  return text.replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (entity, name: string) => ENTITIES[name] ?? entity);
}
