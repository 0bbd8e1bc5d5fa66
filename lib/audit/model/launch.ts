import { z } from 'zod';

const text = (max: number) => z.string().max(max);
const words = z.array(text(4096)).max(200).default([]);
const names = z.array(text(300).min(1)).max(200).default([]);

/**
 * Where a server comes from and how it starts. In a URL or an argument, `{secret:NAME}` stands for a value that
 * was taken out, and `{work}` for a disposable folder in the sandbox.
 */
export const sourceSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('remote'),
    url: text(4096).min(1),
    transport: z.enum(['auto', 'streamable-http', 'sse']).default('auto'),
  }),
  z.object({
    type: z.literal('npm'),
    name: text(214).min(1),
    /** As written: an exact version, a range or a tag. The snapshot's artifact has what it resolved to. */
    version: text(256).nullable().default(null),
    bin: text(214).nullable().default(null),
    args: words,
  }),
  z.object({
    type: z.literal('pypi'),
    name: text(214).min(1),
    extras: z.array(text(100).min(1)).max(50).optional(),
    version: text(256).nullable().default(null),
    bin: text(214).nullable().default(null),
    args: words,
  }),
  z.object({ type: z.literal('oci'), image: text(1024).min(1), runFlags: words, args: words }),
  z.object({
    type: z.literal('command'),
    command: text(4096).min(1),
    args: words,
    cwd: text(4096).nullable().default(null),
  }),
  z.object({ type: z.literal('folder'), path: text(4096).min(1), args: words }),
  z.object({
    type: z.literal('git'),
    url: text(4096).min(1),
    /** As written: a commit, a tag or a branch. The snapshot's artifact has the commit that it resolved to. */
    ref: text(256).nullable().default(null),
    /** The server's folder in the repository. */
    directory: text(1024).nullable().default(null),
    args: words,
  }),
  /** An A2A agent, by its origin or its card's address. */
  z.object({ type: z.literal('a2a'), url: text(4096).min(1) }),
  /** Known only by a saved catalogue. */
  z.object({ type: z.literal('catalogue') }),
]);
export type Source = z.infer<typeof sourceSchema>;

/** One way to run a server. Holds no secret, so it is safe to store, hash and show. */
export const settingsSchema = z.object({
  source: sourceSchema,
  envNames: names,
  headerNames: names,
  scopes: names,
  destinations: names,
  networkRules: text(4000).default(''),
  identityProvider: text(1000).default(''),
  auditLogging: text(4000).default(''),
});
export type Settings = z.infer<typeof settingsSchema>;

/** The values behind a revision's names. Never logged, hashed or shown. */
export interface Credentials {
  env: Record<string, string>;
  headers: Record<string, string>;
  /** By the NAME in `{secret:NAME}`. */
  inline: Record<string, string>;
}

/** A secret that was written out in launch settings: where it stood, never what it is. */
export type ExposedSecret = {
  location: 'env' | 'header' | 'argument' | 'url';
  /** The variable's or header's name, or the NAME in `{secret:NAME}`. */
  name: string;
  /** In words, such as "GitHub token". */
  kind: string;
};

export const SECRET_PLACEHOLDER = /\{secret:([\w.-]+)\}/g;

/** Whether it runs elsewhere, and is reached at an address. */
export function isReachedByUrl(source: Source): source is Extract<Source, { type: 'remote' | 'a2a' }> {
  return source.type === 'remote' || source.type === 'a2a';
}

/** The source in one line, as `gatehouse audit` takes it. */
export function targetOf(source: Source): string {
  switch (source.type) {
    case 'remote':
      return source.url;
    case 'a2a':
      return `a2a:${source.url}`;
    case 'npm':
    case 'pypi': {
      const extras = source.type === 'pypi' && source.extras?.length ? `[${source.extras.join(',')}]` : '';
      return `${source.type}:${source.name}${extras}${source.version ? `@${source.version}` : ''}`;
    }
    case 'oci':
      return `oci:${source.image}`;
    case 'git': {
      const fragment = `${source.ref ?? ''}${source.directory ? `:${source.directory}` : ''}`;
      return `git:${source.url}${fragment && `#${fragment}`}`;
    }
    case 'command':
      return `command:${[source.command, ...source.args].join(' ')}`;
    case 'folder':
      return source.path;
    case 'catalogue':
      return 'saved catalogue';
  }
}

/** The arguments that the target leaves out. */
export function argumentsOf(source: Source): string[] {
  return 'args' in source && source.type !== 'command' ? source.args : [];
}
