import type { Engine } from './engine.ts';

/** Says whatever it is given, and needs no model. */
export const textToTalk: Engine = {
  async *reply({ messages }) {
    const last = messages().at(-1);
    if (last?.role === 'user') yield { type: 'text', text: last.text };
  },
  async preload() {},
};
