import type { Offer } from './engine.ts';

const SPEAKING = 'Your words are spoken aloud, so answer in a few short, plain sentences with no markup.';
const TOOLS = 'Use a tool when it helps. If one fails, say what went wrong.';

export interface Brief {
  instruction: string;
  language?: string;
  isPersonal?: boolean;
}

/** What never changes comes first, so that providers can cache it. */
export function systemPrompt({ instruction, language }: Brief, offer: Offer, budget: number): string {
  return [
    language
      ? `${instruction} Speak ${new Intl.DisplayNames('en', { type: 'language' }).of(language)}.`
      : instruction,
    offer.tools.length > 0 ? `${SPEAKING} ${TOOLS}` : SPEAKING,
    ...offer.instructions.map(
      ({ server, text }) => `The tool server "${server}" says of its tools:\n${text.slice(0, budget)}`,
    ),
    ...offer.unavailable.map(({ server, cause }) => `The tool server "${server}" is unavailable: ${cause}`),
  ].join('\n\n');
}
