/** What the presenter says in words of its own. None of it may sound like consent, in case of echo. */
export const LINES = {
  approval: (tool: string) => `May I use the ${tool} tool?`,
  unclear: 'Sorry, I need a clear answer.',
  link: 'The link is on your screen. Tell me when you have finished there.',
  send: 'Shall I send the form as it is?',
  field: (label: string) => `What is the ${label}?`,
  choice: (label: string, options: string[]) =>
    `Which ${label}: ${new Intl.ListFormat('en', { type: 'disjunction' }).format(options)}?`,
  toolFailed: (cause: string) => `Sorry, that did not work. ${cause}`,
  modelFailed: 'Sorry, my language model did not answer. Please try again.',
  noAnswer: 'Sorry, I have no answer to that.',
};
