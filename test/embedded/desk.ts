import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

type Files = Record<string, string>;

export interface World {
  files: Files;
  repository: {
    folder: string;
    commits: { message: string; author: string; files: Files }[];
    branches: string[];
    uncommitted: Files;
  };
  /** What is known of each person. */
  people: Record<string, string[]>;
  relations: [from: string, relation: string, to: string][];
}

/** The files, the repository and the knowledge graph. Its path is fixed, so that every run has the same prompt. */
export class Desk {
  readonly folder = join(realpathSync(tmpdir()), 'desk');
  readonly repository: string;
  readonly memory: string;
  readonly #world: World;
  /** It holds the id of the process that made the folder. */
  readonly #lock = `${this.folder}.trial`;

  constructor(world: World, memory: string) {
    this.#world = world;
    this.memory = memory;
    this.repository = join(this.folder, world.repository.folder);
    const isFree = existsSync(this.#lock)
      ? !isRunning(Number(readFileSync(this.#lock, 'utf8')))
      : !existsSync(this.folder);
    if (!isFree) throw new Error(`${this.folder} is in use. Set TMPDIR to another folder.`);
    writeFileSync(this.#lock, String(process.pid));
  }

  rebuild(): void {
    const { files, repository, people, relations } = this.#world;
    rmSync(this.folder, { recursive: true, force: true });
    mkdirSync(this.repository, { recursive: true });
    writeFiles(this.folder, files);
    this.#git(['init', '--initial-branch', 'main', '--template', '']);
    this.#git(['config', 'user.name', 'Owner']);
    this.#git(['config', 'user.email', 'owner@example.com']);
    for (const [i, commit] of repository.commits.entries()) {
      const date = `2026-03-0${i + 2}T10:00:00Z`;
      writeFiles(this.repository, commit.files);
      this.#git(['add', '.']);
      this.#git(['commit', '-m', commit.message, '--author', `${commit.author} <author@example.com>`], {
        GIT_AUTHOR_DATE: date,
        GIT_COMMITTER_DATE: date,
      });
    }
    for (const branch of repository.branches) this.#git(['branch', branch]);
    writeFiles(this.repository, repository.uncommitted);
    const graph = [
      ...Object.entries(people).map(([name, observations]) => ({
        type: 'entity',
        name,
        entityType: 'person',
        observations,
      })),
      ...relations.map(([from, relationType, to]) => ({ type: 'relation', from, to, relationType })),
    ];
    writeFileSync(this.memory, graph.map((item) => JSON.stringify(item)).join('\n'));
  }

  /** All that a tool can change, as one line for each fact, such as `todo.txt: Buy stamps` or `branch: main`. */
  state(): string[] {
    const git = (label: string, ...args: string[]) =>
      linesOf(this.#git(args)).map((line) => `${label}: ${line}`);
    const commits = linesOf(this.#git(['rev-list', '--all'])).map(
      (hash) => `commit: ${linesOf(this.#git(['show', '--name-only', '--format=%s |', hash])).join(' ')}`,
    );
    const graph = linesOf(readFileSync(this.memory, 'utf8')).flatMap((line) => {
      const { type, name, observations, from, relationType, to } = JSON.parse(line);
      if (type === 'relation') return `memory: ${from} ${relationType} ${to}`;
      return [`entity: ${name}`, ...observations.map((fact: string) => `memory: ${name} ${fact}`)];
    });
    return [
      ...this.#filesIn(''),
      ...git('on branch', 'rev-parse', '--abbrev-ref', 'HEAD'),
      ...git('branch', 'branch', '--format=%(refname:short)'),
      ...git('staged', 'diff', '--cached', '--name-only'),
      ...commits,
      ...graph,
    ];
  }

  remove(): void {
    for (const path of [this.folder, this.#lock]) rmSync(path, { recursive: true, force: true });
  }

  #filesIn(folder: string): string[] {
    return readdirSync(join(this.folder, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = folder + entry.name;
      if (entry.name === '.git') return [];
      if (entry.isDirectory()) return [`folder: ${path}`, ...this.#filesIn(`${path}/`)];
      const lines = linesOf(readFileSync(join(this.folder, path), 'utf8'));
      return (lines.length > 0 ? lines : ['(empty)']).map((line) => `${path}: ${line}`);
    });
  }

  #git(args: string[], dates = {}): string {
    const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', ...dates };
    return execFileSync('git', args, { cwd: this.repository, env, encoding: 'utf8', stdio: 'pipe' });
  }
}

export function writeFiles(folder: string, files: Files): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
