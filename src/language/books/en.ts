import { en as claims } from '../claims/en.ts';
import { anyOf, either, list, type Phrasebook } from '../phrasebook.ts';

const HELPING = anyOf(
  'am, is, are, was, were, do, does, did, have, has, had, can, could, will, would, shall, should, may, might, must',
);
const LEADING =
  anyOf(`some, any, every, each, another, other, whether, so, while, in, on, by, as, between, without, i, we,
  they, he, she, im, id, ive, youre, its, his, theres, whats, thats, what, which, who, whose, when, where, why, how, be,
  been, not, dont, cant, very, most, more, rather, even, many, much, new, good, best, next, last, first, second, latest`);
const TAKING_AN_OBJECT =
  anyOf(`want, need, like, get, find, show, tell, give, make, take, know, see, look, check, book, send,
  provide, recommend, suggest, explain, create, change, use, buy, add, trying, looking, going`);

export const en: Phrasebook = {
  lines: {
    acknowledgements: ['Right.', 'Checking.', 'On it.', 'One moment.', 'Let me see.', 'Just a second.'],
    approval: (tool) => `May I use the ${tool} tool?`,
    unclear: 'Sorry, I need a clear answer.',
    link: 'The link is on your screen. Tell me when I should carry on.',
    send: 'Shall I send the form as it is?',
    field: (label) => `What is the ${label}?`,
    choice: (label, options) => `Which ${label}: ${either('en', options)}?`,
    toolFailed: 'Sorry, that did not work.',
    outcomeUnknown: 'Sorry, I lost the connection, and I do not know whether that went through.',
    modelFailed: 'Sorry, my language model did not answer. Please try again.',
    noAnswer: 'Sorry, I have no answer to that.',
    cannotDo: "Sorry, I can't do that.",
    doNotKnow: "Sorry, I don't have that information.",
  },
  claims,
  consent: {
    once: list(`yes, yeah, yep, yup, y, ok, okay, sure, fine, alright, all right, of course, certainly,
      absolutely, definitely, allow, allowed, approve, approved, accept, confirm, proceed, go ahead, go on,
      go for it, do it, please do, you may, you can, sounds good, no problem`),
    this_time: list('once, this time'),
    conversation: list(`conversation, for this conversation, for the conversation, session, for this session,
      for the session, for session, for this chat, for the rest of this conversation,
      for the rest of the conversation`),
    always: list(`always, from now on, don't ask again, don't ask me again, do not ask again`),
    deny: list(`no, nope, nah, n, not, don't, never, deny, denied, decline, refuse, reject, cancel, stop`),
    filler: list(`please, thanks, thank you, and, it, that, this, that's, it's, just, only, oh, now, I`),
  },
  forms: {
    cancel: list('cancel, cancel that, cancel it, cancel please, please cancel, never mind, forget it'),
    skip: list('skip, skip it, skip that'),
    done: list(`done, finished, I'm done, I am done, I've finished, I have finished, all done, carry on`),
    negations: list(`not, don't, except, but, without`),
  },
  unfinished: list(`a, an, the, my, your, our, their, and, or, but, because, if, than, of, to, for, with,
    from, at, into, about, um, uh, er`),
  undecided: [
    new RegExp(`\\b(?:${HELPING}|${LEADING}|${TAKING_AN_OBJECT})$`),
    // Adjectives, by their endings.
    /\w{3}(?:ive|ic|ous|ful|ant|ial|cal|nal)$/,
    // "Can you show me", "tell me", "does the museum": the question has not reached its point.
    /^(?:\w+ ){0,4}(?:you|me|us|it|this|that|these|those|there)$/,
    new RegExp(`\\b${HELPING} (?:i|you|we|they|it|the|my|our|your) \\w+$`),
  ],
  backchannel: list(
    'mm, mmm, hm, hmm, mhm, mmhm, mmhmm, um, uh, huh, aha, ah, oh, yeah, yep, ok, okay, right',
  ),
};
