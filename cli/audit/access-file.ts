import { z } from 'zod';
import { decode } from '@/lib/audit/import/document/decode';
import { readDocument } from '@/lib/audit/import/document/read-document';
import { accessSetupSchema } from '@/lib/audit/model/access-setup';
import { BAD_TOKEN_KINDS } from '@/lib/audit/model/matrix';
import { isObject } from '@/lib/audit/snapshot/json';
import { parseOrRefuse } from '@/lib/platform/errors';
import { readInput } from '../io/read-input';
import { isHeader } from './flags';

// A value here may be a secret, so no message quotes one.

const MAX_BYTES = 1024 ** 2;
const MAX_IDENTITIES = 20;
const ADVICE =
  '--access takes JSON or YAML such as {"identities": [{"name": "member", "headers": {"Authorization": "Bearer ${TOKEN}"}}]}. See docs/cli.md.';

/** YAML reads a tenant such as 1042 as a number. */
const text = z.union([z.string(), z.int().transform(String)], 'Expected text');
const label = text.pipe(z.string().trim().max(200));

/** `${NAME}` anywhere, or `$NAME` as the last word. */
const VARIABLE = /\$\{(?:env:)?([A-Za-z_]\w*)\}|(?<=^|\s)\$([A-Za-z_]\w*)$/g;

const expanded = text.transform((value, context) =>
  value
    .replaceAll('\u00a0', ' ')
    .replace(VARIABLE, (_, braced?: string, bare?: string) => {
      const name = braced ?? bare ?? '';
      const found = process.env[name]?.trim();
      if (!found) context.addIssue(`The environment variable ${name} is not set`);
      return found ?? '';
    })
    .trim(),
);

const headersSchema = z
  .record(z.string(), expanded.pipe(z.string().min(1, 'The header has no value')))
  .refine((headers) => Object.keys(headers).length > 0, 'Name at least one header')
  .refine(
    (headers) => Object.entries(headers).every(([name, value]) => isHeader(name, value)),
    'A header has a character that HTTP cannot carry, such as a line break',
  );

const clientSchema = z.strictObject({
  /** Required, so that a server cannot have the secret sent elsewhere by changing its metadata. */
  issuer: expanded.pipe(z.url()),
  id: expanded.pipe(z.string().min(1)),
  secret: expanded.pipe(z.string().min(1)),
  scopes: z.union([z.array(z.string()), z.string().transform((all) => all.split(/[\s,]+/).filter(Boolean))]).optional(),
});
export type ClientCredentials = z.infer<typeof clientSchema>;

const identitySchema = z
  .strictObject({
    name: label.pipe(z.string().min(1)),
    role: label.default(''),
    tenant: label.default(''),
    headers: headersSchema.optional(),
    badTokens: z.partialRecord(z.enum(BAD_TOKEN_KINDS), headersSchema).optional(),
    client: clientSchema.optional(),
  })
  .refine(({ headers, client }) => !headers !== !client, 'Give either `headers` or `client`')
  .refine(({ badTokens, client }) => !(badTokens && client), '`badTokens` goes with `headers`, not with `client`');

const accessFileSchema = z
  .strictObject({
    ...accessSetupSchema.shape,
    identities: z.array(identitySchema).max(MAX_IDENTITIES).default([]),
    client: clientSchema.optional(),
  })
  .superRefine(({ identities, cases }, context) => {
    const names = identities.map(({ name }) => name);
    const complain = (path: (string | number)[], message: string) =>
      context.addIssue({ code: 'custom', path, message });
    names.forEach((name, at) => names.indexOf(name) < at && complain(['identities', at], `${name} is named twice`));
    cases.forEach(({ tool, resource, allowed }, at) => {
      if (!tool === !resource) complain(['cases', at], 'Give either `tool` or `resource`');
      const unknown = allowed.filter((name) => !names.includes(name));
      if (unknown.length > 0) complain(['cases', at, 'allowed'], `No identity is called ${unknown.join(', ')}`);
    });
  });
export type AccessFile = z.infer<typeof accessFileSchema>;

export function readAccessFile(file: string): Promise<AccessFile> {
  const parse = (bytes: Buffer): AccessFile => {
    const { value } = readDocument(decode(bytes), file);
    if (!isObject(value)) throw new Error('It does not hold named settings');
    // In YAML, a key with nothing under it.
    const given = Object.entries(value).filter(([name, member]) => member !== null && name !== '$schema');
    return parseOrRefuse(accessFileSchema, Object.fromEntries(given));
  };
  return readInput(file, `the access file ${file}`, MAX_BYTES, parse, ADVICE);
}
