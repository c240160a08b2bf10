/** Test options. Piper never says a thing the same way twice, and about one word in a hundred is misheard. */
export const RANDOM_VOICE = { retry: 2 };
