/** Connects to the providers once, and gives the way to start conversations. Each keeps its own history. */
export type Framework = (urls: { openai: string; mcp: string }) => Promise<() => Converse>;

/** Takes one typed turn, and gives the reply. */
export type Converse = (text: string) => Promise<string>;
