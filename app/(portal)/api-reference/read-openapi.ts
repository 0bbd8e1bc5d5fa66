import { ApiError } from '@/components/api/client';

export const OPENAPI_URL = '/api/v1/openapi.json';

interface Schema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

interface Content {
  content?: Record<string, { schema?: Schema }>;
}

interface DescribedOperation {
  summary: string;
  description: string;
  tags: string[];
  parameters: { name: string; required?: boolean; schema: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
}

export interface ApiField {
  name: string;
  type: string;
  required: boolean;
  description?: string;
}

export interface ApiOperation {
  method: string;
  path: string;
  resource: string;
  summary: string;
  access: string;
  sections: { title: string; fields: ApiField[] }[];
}

function typeOf(schema: Schema): string {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return [...new Set(choices.map(typeOf))].join(' | ');
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  return [schema.enum ?? schema.const ?? schema.type ?? 'any'].flat().join(' | ');
}

function field(name: string, schema: Schema, required = false): ApiField {
  return { name, type: typeOf(schema), required, description: schema.description };
}

/** The top level, and the fields of a list's items. */
function fieldsOf(schema: Schema = {}, prefix = ''): ApiField[] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, part]) => [
    field(prefix + name, part, schema.required?.includes(name)),
    ...(prefix ? [] : fieldsOf(part.items, `${name}[].`)),
  ]);
}

function sectionsOf({ parameters, requestBody, responses }: DescribedOperation): ApiOperation['sections'] {
  const [status, reply] = Object.entries(responses)[0] ?? [];
  const jsonFields = (part?: Content): ApiField[] => fieldsOf(part?.content?.['application/json']?.schema);
  return [
    { title: 'Parameters', fields: parameters.map(({ name, schema, required }) => field(name, schema, required)) },
    { title: 'Body', fields: jsonFields(requestBody) },
    { title: `Reply (${status})`, fields: jsonFields(reply).map((each) => ({ ...each, required: false })) },
  ].filter(({ fields }) => fields.length > 0);
}

export async function readOperations(): Promise<ApiOperation[]> {
  const response = await fetch(OPENAPI_URL);
  if (!response.ok) throw new ApiError(response.status, `Gatehouse answered with status ${response.status}.`);
  const { paths }: { paths: Record<string, Record<string, DescribedOperation>> } = await response.json();
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      method: method.toUpperCase(),
      path,
      resource: operation.tags[0] ?? '',
      summary: operation.summary,
      access: operation.description,
      sections: sectionsOf(operation),
    })),
  );
}
