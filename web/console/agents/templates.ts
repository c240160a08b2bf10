import type { AgentSettings } from './settings.ts';

const yesOrNo = (description: string) => ({ type: 'boolean', description });

/** What a new agent starts as. One with no `tools` has the demo tools. */
export const TEMPLATES = {
  demo: { title: 'A demo, with a video player and a calculator', settings: {} },
  questions: {
    title: 'Answers questions from your documents',
    settings: {
      instruction: 'You answer questions about our business. If you do not know, say so.',
      greeting: 'Hello. What would you like to know?',
      tools: [],
      analysis: { fields: { unanswered: yesOrNo('A question of theirs went unanswered') } },
    },
  },
  desk: {
    title: 'A front desk that takes messages and can call you',
    settings: {
      instruction:
        'You are our receptionist. Find out what the visitor needs. If they want a call back, ask for their name and number.',
      greeting: 'Hello. How can I help?',
      tools: [],
      handover: true,
      analysis: {
        fields: {
          wants_callback: yesOrNo('They asked to be called'),
          name: { type: 'string', description: "The visitor's name" },
          phone: { type: 'string', description: "The visitor's phone number" },
        },
      },
    },
  },
  blank: { title: 'Blank', settings: { tools: [] } },
} satisfies Record<string, { title: string; settings: AgentSettings }>;
