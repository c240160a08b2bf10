import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import type { Field } from './field.ts';

/** `${NAME}`, with an optional `scope:` before the name and `:-default` after it. `$${` is a plain `${`. */
const REFERENCE = /\$\$\{|\$\{(?:(\w+):(?!-))?([A-Za-z_][\w.-]*|\/)(?::-([^{}]*))?\}/g;

/** Fills in variables if the field is in a local file. What a variable holds is not read again. */
export function expand(field: Field<string>): string {
  const { variables, folder, origin } = field.source;
  if (!variables || origin !== 'operator') return field.value;

  const editorVariables = new Map([
    ['workspaceFolder', folder],
    ['workspaceFolderBasename', basename(folder)],
    ['userHome', homedir()],
    ['pathSeparator', sep],
    ['/', sep],
  ]);
  return field.value.replace(REFERENCE, (reference, scope?: string, name?: string, fallback?: string) => {
    if (name === undefined) return '${';
    if (scope !== undefined && scope !== 'env') {
      const variable = name.toUpperCase().replace(/\W/g, '_');
      throw field.error(
        `uses ${reference}, which only VS Code can fill in.`,
        `Write \${${variable}} there instead, and set ${variable} in the environment.`,
      );
    }
    const set = Object.hasOwn(variables, name) ? variables[name] : undefined;
    const value = (scope ? undefined : editorVariables.get(name)) ?? (set || (fallback ?? set));
    if (value !== undefined) return value;
    throw field.error(
      `uses the environment variable ${name}, which is not set.`,
      `Set ${name}, or write $\${${name}} to keep the text as it is.`,
    );
  });
}
