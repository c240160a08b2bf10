import { isObject } from '../../base/json.ts';
import { inWords } from '../../base/words.ts';
import type { OfferedTool } from '../../reasoning/model.ts';
import type { Library } from '../library.ts';
import { Recent } from '../recent.ts';
import type { Entry, SearchIndex } from '../search-index.ts';

const MOST_CHARACTERS = 2000;
const MOST_MATCHES = 16;
const REMEMBERED_SEARCHES = 16;
/** The most new text that a turn waits for: some 500 tools, or a few seconds. */
const AWAITED_BYTES = 60_000;

export interface Match {
  tool: OfferedTool;
  isRelevant: boolean;
}

/** One state of a large catalogue. Indexing begins at once, and a search waits unless much is new. */
export class ToolIndex {
  readonly #tools: readonly OfferedTool[];
  readonly #byName: Map<string, OfferedTool>;
  readonly #index: Promise<SearchIndex>;
  readonly #searches = new Recent<Match[]>(REMEMBERED_SEARCHES);

  constructor(tools: readonly OfferedTool[], library: Library) {
    this.#tools = tools;
    this.#byName = new Map(tools.map((tool) => [tool.name, tool]));
    this.#index = library.index(tools.map(entryOf), `Indexing ${tools.length} tools`, AWAITED_BYTES);
    // A failure reaches whoever searches.
    this.#index.catch(() => {});
  }

  holds(tools: readonly OfferedTool[]): boolean {
    const isSame = (a: OfferedTool, b?: OfferedTool) =>
      a.name === b?.name && a.description === b.description && a.inputSchema === b.inputSchema;
    return tools.length === this.#tools.length && tools.every((tool, at) => isSame(tool, this.#tools[at]));
  }

  /** Those of `names` that it has, once each. */
  named(names: readonly string[]): OfferedTool[] {
    return [...new Set(names)].flatMap((name) => this.#byName.get(name) ?? []);
  }

  /** The best first. Each round asks again, and each turn asks about those before it. */
  search(query: string): Promise<Match[]> {
    return this.#searches.get(query, async () =>
      (await (await this.#index).search(query, MOST_MATCHES)).flatMap(({ at, isRelevant }) => {
        const tool = this.#tools[at];
        return tool ? [{ tool, isRelevant }] : [];
      }),
    );
  }
}

function entryOf({ name, description, inputSchema: { properties } }: OfferedTool): Entry {
  const [server = '', ...own] = name.split('/');
  const parameters = isObject(properties) ? Object.keys(properties) : [];
  return {
    text: `${inWords(own.join(' '))}: ${description}`.slice(0, MOST_CHARACTERS),
    keywords: inWords([server, ...parameters].join(' ')).slice(0, MOST_CHARACTERS),
  };
}
