import { proposalFor } from '../../src/language/action/question.ts';
import { readConsent } from '../../src/language/consent.ts';
import { readRemark, readText } from '../../src/language/form-replies.ts';
import { phrasebookFor } from '../../src/language/index.ts';

const CALLS = {
  pay_invoice: { invoice_id: 1041 },
  book_table: { party_size: 2 },
  send_email: { to: 'ada@example.com' },
  cancel_order: { order_id: 17 },
  delete_files: { paths: ['a.txt', 'b.txt'] },
};

/** Texts with bars or new lines between them. */
export const each = (texts: string) => texts.trim().split(/\||\n\s*/);

export function webhook(name: string, rest = {}) {
  return { name: `webhook/${name}`, description: '', inputSchema: {}, readOnly: false, ...rest };
}

/** How an answer to the question about this tool is read. */
export function answering(tool: string, text: string, language = 'en') {
  const book = phrasebookFor(language);
  return readConsent(text, book, proposalFor(webhook(tool), CALLS[tool], book)).choice;
}

/** The remark that the words are, or else `=` and the value that they give a text field. */
export function filling(label: string, text: string, language = 'en') {
  const book = phrasebookFor(language);
  const field = { name: label, label, type: 'text', required: true } as const;
  return readRemark(text, field, book) ?? `=${readText(text, field, book)}`;
}
