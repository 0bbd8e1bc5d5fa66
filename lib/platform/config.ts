import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { AppError } from './errors';
import { isPlainAddress } from './fields';
import { OUTSIDE_SOURCES, type SourceSettings } from './outside-sources';
import { signInSchema, type OidcSettings } from './sign-in-settings';

export interface Config {
  databaseUrl: string;
  redisUrl: string | null;
  dataDir: string;
  /** The origin at which people reach the portal, with no trailing slash. */
  publicUrl: string;
}

export const DEFAULT_PORT = 3000;
export const DEFAULT_GATEWAY_PORT = 3737;
export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;

const SET_BY_LAUNCHER = 'is not set. Set it, or run Gatehouse with `npm start`, which does';
const PORT_RANGE = 'must be a number from 1 to 65535';

export const portSchema = z
  .string()
  .regex(/^\d+$/, PORT_RANGE)
  .transform(Number)
  .pipe(z.number().min(1, PORT_RANGE).max(65535, PORT_RANGE));

function isOrigin(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const url = new URL(text);
  return /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`;
}

const MODEL_APIS = ['openai', 'anthropic'] as const;

export interface ModelSettings {
  url: string;
  model: string;
  api: (typeof MODEL_APIS)[number];
  key: string | null;
}

const tokenSchema = z.string().regex(/^[!-~]+$/, 'must be the key alone, with no space or line break in it');

const modelSchema = z.object({
  GATEHOUSE_MODEL_URL: z
    .string()
    .refine(isPlainAddress, 'must be an http or https address with no password, such as https://models.example.test/v1')
    .optional(),
  GATEHOUSE_MODEL: z.string().max(200, 'must be a model’s name, of at most 200 characters').optional(),
  GATEHOUSE_MODEL_KEY: tokenSchema.optional(),
  GATEHOUSE_MODEL_API: z
    .string()
    .toLowerCase()
    .pipe(z.enum(MODEL_APIS, `must be ${MODEL_APIS.join(' or ')}`))
    .optional(),
});

const serviceUrl = (address: string) =>
  z
    .string()
    .refine(isPlainAddress, `must be an http or https address with no password, such as ${address}`)
    .default(address)
    .transform((url) => url.replace(/\/+$/, ''));

const sourcesSchema = z.object({
  GATEHOUSE_SOURCES_OFF: z
    .string()
    .toLowerCase()
    .transform((list) => (list === 'all' ? [...OUTSIDE_SOURCES] : list.split(/[\s,]+/).filter(Boolean)))
    .pipe(z.array(z.enum(OUTSIDE_SOURCES, `must be all, or any of ${OUTSIDE_SOURCES.join(', ')}`)))
    .default([]),
  GATEHOUSE_OSV_URL: serviceUrl('https://api.osv.dev'),
  GATEHOUSE_SIGSTORE_URL: serviceUrl('https://tuf-repo-cdn.sigstore.dev'),
  GATEHOUSE_GITHUB_URL: serviceUrl('https://api.github.com'),
  GATEHOUSE_SCORECARD_URL: serviceUrl('https://api.scorecard.dev'),
  GATEHOUSE_GITHUB_TOKEN: tokenSchema.optional(),
});

export const MIN_KEY_LENGTH = 32;

/** Keys apart by commas or lines. A line whose pieces are too short to be keys is one key with commas in it. */
function keysIn(list: string): string[] {
  return list.split('\n').flatMap((line) => {
    const pieces = line.split(',').flatMap((piece) => piece.trim() || []);
    return pieces.every((piece) => piece.length >= MIN_KEY_LENGTH) ? pieces : [line.trim()];
  });
}

const environmentSchema = z.object({
  DATABASE_URL: z
    .string(SET_BY_LAUNCHER)
    .refine(
      (text) => /^postgres(ql)?:\/\//.test(text) && URL.canParse(text),
      'must look like postgresql://USER:PASSWORD@HOST:5432/DATABASE, with the password percent-encoded',
    ),
  REDIS_URL: z.url({ protocol: /^rediss?$/, error: 'must look like redis://HOST:6379 or rediss://HOST' }).optional(),
  PORT: portSchema.default(DEFAULT_PORT),
  GATEHOUSE_DATA_DIR: z.string(SET_BY_LAUNCHER).refine(isAbsolute, 'must be an absolute path'),
  GATEHOUSE_URL: z
    .string()
    .refine(isOrigin, 'must be an http or https address with no path, such as https://gatehouse.example.test')
    .optional(),
  GATEHOUSE_GATEWAY_PORT: portSchema.optional(),
  GATEHOUSE_GATEWAY_URL: z
    .string()
    .refine(isOrigin, 'must be an http or https address with no path, such as https://mcp.example.test')
    .optional(),
  GATEHOUSE_METRICS_TOKEN: tokenSchema
    .min(20, 'must be at least 20 characters, as from `openssl rand -hex 24`')
    .optional(),
  GATEHOUSE_PREVIOUS_KEYS: z
    .string()
    .transform(keysIn)
    .pipe(z.array(z.string().min(MIN_KEY_LENGTH, 'must be keys of at least 32 characters, with commas between them')))
    .default([]),
  GATEHOUSE_KEY: z
    .string()
    .min(MIN_KEY_LENGTH, 'must be at least 32 characters, as from `openssl rand -base64 32`')
    .optional(),
  GATEHOUSE_LOG_LEVEL: z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(', ')}`).optional(),
  ...modelSchema.shape,
  ...sourcesSchema.shape,
  ...signInSchema.shape,
});

export const SETTING_NAMES = Object.keys(environmentSchema.shape);

/** Unsets every setting in a child's environment, in a way that also keeps Next from filling it from a .env file. */
export const BLANK_SETTINGS = Object.fromEntries(SETTING_NAMES.map((name) => [name, '']));

type Environment = Record<string, string | undefined>;

/** An empty variable counts as unset. Messages never repeat a value, which may hold a password. */
function parse<Schema extends z.ZodObject>(schema: Schema, environment: Environment): z.output<Schema> {
  const values = Object.keys(schema.shape).map((name) => [name, environment[name]?.trim() || undefined]);
  const parsed = schema.safeParse(Object.fromEntries(values));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => `${String(issue.path[0])} ${issue.message}.`);
  throw new AppError('unavailable', problems.join('\n'));
}

/** Null unless a model is to be asked. Apart from `Config`, as it holds a key and is needed without a database. */
export function configuredModel(environment: Environment = process.env): ModelSettings | null {
  const settings = parse(modelSchema, environment);
  const { GATEHOUSE_MODEL_URL: url, GATEHOUSE_MODEL: model, GATEHOUSE_MODEL_KEY: key = null } = settings;
  if (!url && !model) return null;
  if (!url || !model) {
    const missing = url ? 'GATEHOUSE_MODEL' : 'GATEHOUSE_MODEL_URL';
    const message = `${missing} is not set. To ask a model, set both GATEHOUSE_MODEL_URL and GATEHOUSE_MODEL.`;
    throw new AppError('unavailable', message);
  }
  return { url, model, key, api: settings.GATEHOUSE_MODEL_API ?? 'openai' };
}

export function configuredSignIn(environment: Environment = process.env): {
  oidc: OidcSettings | null;
  passwords: boolean;
} {
  const settings = parse(signInSchema, environment);
  const {
    GATEHOUSE_OIDC_ISSUER: issuer,
    GATEHOUSE_OIDC_CLIENT_ID: clientId,
    GATEHOUSE_PASSWORDS: passwords,
  } = settings;
  if (!issuer && !clientId && passwords) return { oidc: null, passwords };
  if (!issuer || !clientId) {
    const purpose = passwords ? 'single sign-on' : 'signing in with GATEHOUSE_PASSWORDS off';
    const missing = issuer ? 'GATEHOUSE_OIDC_CLIENT_ID' : 'GATEHOUSE_OIDC_ISSUER';
    throw new AppError('unavailable', `${missing} is not set, and ${purpose} needs it.`);
  }
  const oidc = {
    issuer,
    clientId,
    clientSecret: settings.GATEHOUSE_OIDC_CLIENT_SECRET ?? null,
    clientAuth: settings.GATEHOUSE_OIDC_CLIENT_AUTH,
    name: settings.GATEHOUSE_OIDC_NAME,
    scopes: settings.GATEHOUSE_OIDC_SCOPES,
    groupsClaim: settings.GATEHOUSE_OIDC_GROUPS_CLAIM,
    adminGroups: settings.GATEHOUSE_OIDC_ADMIN_GROUPS,
  };
  return { oidc, passwords };
}

export function configuredSources(environment: Environment = process.env): SourceSettings {
  const settings = parse(sourcesSchema, environment);
  return {
    off: settings.GATEHOUSE_SOURCES_OFF,
    urls: {
      osv: settings.GATEHOUSE_OSV_URL,
      sigstore: settings.GATEHOUSE_SIGSTORE_URL,
      github: settings.GATEHOUSE_GITHUB_URL,
      scorecard: settings.GATEHOUSE_SCORECARD_URL,
    },
    githubToken: settings.GATEHOUSE_GITHUB_TOKEN ?? null,
  };
}

/** Refuses a malformed setting before the launcher has filled in the ones it supplies. */
export function checkSettings(environment: Environment): void {
  parse(environmentSchema.partial(), environment);
  configuredModel(environment);
  configuredSignIn(environment);
}

let cached: { source: string; config: Config } | undefined;

/** Read on use, so that building the portal needs no settings and the launcher can supply some late. */
export function config(): Config {
  const source = JSON.stringify(SETTING_NAMES.map((name) => process.env[name]));
  if (cached?.source === source) return cached.config;
  const settings = parse(environmentSchema, process.env);
  cached = {
    source,
    config: {
      databaseUrl: settings.DATABASE_URL,
      redisUrl: settings.REDIS_URL ?? null,
      dataDir: settings.GATEHOUSE_DATA_DIR,
      publicUrl: new URL(settings.GATEHOUSE_URL ?? `http://127.0.0.1:${settings.PORT}`).origin,
    },
  };
  return cached.config;
}

const keySchema = environmentSchema.pick({ GATEHOUSE_KEY: true });

/** Apart from `Config`, so that logging the settings cannot reveal it. */
export function configuredKey(): string | null {
  return parse(keySchema, process.env).GATEHOUSE_KEY ?? null;
}

export function configuredMetricsToken(): string | null {
  return parse(environmentSchema.pick({ GATEHOUSE_METRICS_TOKEN: true }), process.env).GATEHOUSE_METRICS_TOKEN ?? null;
}

const previousKeysSchema = environmentSchema.pick({ GATEHOUSE_PREVIOUS_KEYS: true });

export function configuredPreviousKeys(): string[] {
  return parse(previousKeysSchema, process.env).GATEHOUSE_PREVIOUS_KEYS;
}

/** The origin at which clients reach this process's gateway, if one is set. */
export function configuredGatewayUrl(): string | null {
  const url = parse(environmentSchema.pick({ GATEHOUSE_GATEWAY_URL: true }), process.env).GATEHOUSE_GATEWAY_URL;
  return url ? new URL(url).origin : null;
}
