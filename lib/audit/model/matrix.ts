import { z } from 'zod';

export const BAD_TOKEN_KINDS = ['expired', 'revoked', 'wrong-audience', 'short-scope'] as const;
export type BadTokenKind = (typeof BAD_TOKEN_KINDS)[number];

/** A cross-tenant token is a valid one, used on what belongs to another tenant. */
const TOKEN_KINDS = ['valid', 'cross-tenant', ...BAD_TOKEN_KINDS] as const;
export type TokenKind = (typeof TOKEN_KINDS)[number];

/** `refused` covers an empty or different answer. `inconclusive` is an outage, or a control that failed. */
const actualSchema = z.enum(['allowed', 'refused', 'inconclusive', 'not-tested']);

/** What should stop a request: a fault of its token, or whose the target is. */
const guardSchema = z.enum([...BAD_TOKEN_KINDS, 'tenant', 'role', 'owner']);
export type Guard = z.infer<typeof guardSchema>;

const targetSchema = z.object({
  id: z.string(),
  kind: z.enum(['listing', 'tool', 'resource']),
  /** The tool's name or the resource's URI. */
  name: z.string(),
  /** A column's heading. */
  label: z.string(),
});
export type MatrixTarget = z.infer<typeof targetSchema>;

const cellSchema = z.object({
  identity: z.string(),
  token: z.enum(TOKEN_KINDS),
  /** A target's id. */
  target: z.string(),
  expected: z.enum(['allowed', 'refused']),
  actual: actualSchema,
  /** Null for a control, which is expected to be allowed. */
  guard: guardSchema.nullable(),
  /** How it was answered, such as "HTTP 401"; when not tested, the words after "because". Never the server's text. */
  detail: z.string(),
  /** The token was a JWT, revoked only just before. */
  selfContained: z.boolean().optional(),
});
export type MatrixCell = z.infer<typeof cellSchema>;

const refreshReuseSchema = z.object({
  identity: z.string().nullable(),
  /** `refused` is expected. */
  actual: actualSchema,
  detail: z.string(),
  rotates: z.boolean().optional(),
});
export type RefreshReuse = z.infer<typeof refreshReuseSchema>;

/** What each test identity got, beside what it should get. A pairing that would prove nothing has no cell. */
export const matrixSchema = z.object({
  identities: z.array(z.object({ name: z.string(), role: z.string(), tenant: z.string() })),
  targets: z.array(targetSchema),
  cells: z.array(cellSchema),
  refreshReuse: refreshReuseSchema,
});
export type Matrix = z.infer<typeof matrixSchema>;

export interface MatrixRow {
  identity: string;
  token: TokenKind;
  /** One for each of the matrix's targets. */
  cells: (MatrixCell | undefined)[];
}

/** The grid: a row for each identity and kind of token that has a cell. */
export function rowsOf({ identities, targets, cells }: Matrix): MatrixRow[] {
  return identities.flatMap(({ name: identity }) =>
    TOKEN_KINDS.flatMap((token) => {
      const own = cells.filter((cell) => cell.identity === identity && cell.token === token);
      return own.length > 0
        ? { identity, token, cells: targets.map(({ id }) => own.find((c) => c.target === id)) }
        : [];
    }),
  );
}

export const isBreach = ({ expected, actual }: MatrixCell): boolean => expected === 'refused' && actual === 'allowed';

/** A cell's detail as a sentence. */
export function explanationOf({ actual, detail }: Pick<MatrixCell, 'actual' | 'detail'>): string {
  return actual === 'not-tested' ? `Not tested, because ${detail}.` : detail;
}
