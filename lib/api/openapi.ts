import { z } from 'zod';
import { PERMISSIONS } from '@/lib/access/permissions';
import { revisionChoiceSchema } from '@/lib/inventory/revision-choice';
import { ERROR_STATUS } from '@/lib/platform/errors';
import { EXPORT_ROWS } from '@/lib/sheets/limits';
import { formatSchema } from './answer-csv';
import { download, nothing, type Operation } from './operation';
import { API_ROOT, ROUTES, type Route } from './routes';

type Json = Record<string, unknown>;

const errorSchema = z.object({
  error: z.object({
    code: z.enum([...Object.keys(ERROR_STATUS), 'internal']),
    message: z.string(),
    fields: z.record(z.string(), z.string()).optional(),
  }),
});

const formatParameter = formatSchema.describe(
  `\`csv\` gives every row that matches, whatever \`cursor\` and \`limit\` say. Past ${EXPORT_ROWS.toLocaleString('en')} rows, a last row says that it is incomplete.`,
);

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema, ...described } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    // Replies may gain fields, so clients must not be told that there are no others.
    override: ({ jsonSchema: part }) => {
      if (io === 'output' && part.additionalProperties === false) delete part.additionalProperties;
    },
  });
  return described;
}

function jsonContent(schema: z.ZodType, io: 'input' | 'output'): Json {
  return { 'application/json': { schema: jsonSchema(schema, io) } };
}

function parameters({ path, operation, sheet }: Route): Json[] {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: name === 'revision' ? { type: 'string', enum: revisionChoiceSchema.options } : { type: 'string' },
  }));
  const query = {
    ...(operation.query && jsonSchema(operation.query, 'output').properties),
    ...(sheet && { format: jsonSchema(formatParameter, 'output') }),
  };
  return [...inPath, ...Object.entries(query).map(([name, schema]) => ({ name, in: 'query', schema }))];
}

function success({ operation: { reply, status }, sheet }: Route): Json {
  if (reply === nothing) return { 204: { description: 'Done.' } };
  const content = reply === download ? { 'application/octet-stream': {} } : jsonContent(reply, 'output');
  const csv = sheet && {
    'text/csv': { schema: { type: 'string', description: `Columns: ${Object.keys(sheet.columns).join(', ')}.` } },
  };
  return { [status ?? 200]: { description: 'Success.', content: { ...content, ...csv } } };
}

function requestBody({ body, rawBody }: Operation): Json | undefined {
  if (rawBody) return { required: true, content: { 'application/octet-stream': {} } };
  return body && { required: true, content: jsonContent(body, 'input') };
}

function access({ permission }: Operation): Json {
  if (permission === 'link-holder') return { description: 'The one-time token is the credential.', security: [] };
  const { roles, scope } = PERMISSIONS[permission];
  const who = Object.entries(roles).map(([role, grant]) => (grant === 'own' ? `${role} (own servers)` : role));
  return {
    description: `Roles: ${who.join(', ')}. ${scope ? `Token scope: ${scope}.` : 'Not for API tokens.'}`,
    security: scope ? [{ token: [scope] }, { session: [] }] : [{ session: [] }],
  };
}

function describe(route: Route): Json {
  const { method, path, operation } = route;
  return {
    operationId: method.toLowerCase() + path.replace(/\W+(\w?)/g, (_, letter: string) => letter.toUpperCase()),
    summary: operation.summary,
    tags: [path.split('/')[1]],
    ...access(operation),
    parameters: parameters(route),
    requestBody: requestBody(operation),
    responses: { ...success(route), default: { $ref: '#/components/responses/error' } },
  };
}

export function openApiDocument(): Json {
  const paths: Record<string, Json> = {};
  for (const route of ROUTES)
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: describe(route) };
  return {
    openapi: '3.1.0',
    info: { title: 'Gatehouse', version: '1' },
    servers: [{ url: API_ROOT }],
    paths,
    components: {
      responses: { error: { description: 'The cause and the fix.', content: jsonContent(errorSchema, 'output') } },
      securitySchemes: {
        token: { type: 'http', scheme: 'bearer' },
        session: { type: 'apiKey', in: 'cookie', name: 'authjs.session-token' },
      },
    },
  };
}
