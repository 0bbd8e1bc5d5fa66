import type { z } from 'zod';
import type { Operations } from '@/lib/api/operations';
import { withFieldLabels } from './field-problems';

export type Route = keyof Operations;
export type Reply<R extends Route> = z.output<Operations[R]['reply']>;
export type QueryOf<R extends Route> = z.input<NonNullable<Operations[R]['query']>>;
export type BodyOf<R extends Route> = z.input<NonNullable<Operations[R]['body']>>;

export type Input<R extends Route> = (R extends `${string}{id}${string}` ? { id: string } : unknown) &
  (R extends `${string}{revision}${string}` ? { revision: 'live' | 'candidate' } : unknown) &
  (BodyOf<R> extends undefined ? unknown : { body: BodyOf<R> }) & { query?: QueryOf<R>; file?: Blob };

export const NO_ANSWER = 'Gatehouse did not answer. Check that it is running, then try again.';

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** Messages by input field. */
    readonly fields: Record<string, string> = {},
  ) {
    super(message);
  }
}

interface LooseInput {
  id?: string;
  revision?: string;
  query?: Record<string, unknown>;
  body?: unknown;
  /** Sent as it is, in place of a JSON body. */
  file?: Blob;
}

export function urlOf<R extends Route>(route: R, input: Input<R>): string {
  const { id = '', revision = '', query = {} } = input as LooseInput;
  const path = route
    .slice(route.indexOf(' ') + 1)
    .replace('{id}', encodeURIComponent(id))
    .replace('{revision}', revision);
  const search = new URLSearchParams(
    Object.entries(query)
      .map(([name, value]) => [name, String(value ?? '')])
      .filter(([, value]) => value !== ''),
  ).toString();
  return `/api/v1${path}${search && `?${search}`}`;
}

async function request(url: string, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(url, init).catch((error: unknown) => {
    if (init.signal?.aborted) throw error;
    throw new ApiError(503, NO_ANSWER);
  });
  if (response.ok) return response;
  // The API's own words are for scripts with a token. A spent one-time link is a 401 too, and says so itself.
  if (response.status === 401 && !url.startsWith('/api/v1/invitation-'))
    throw new ApiError(401, 'Your session has ended. Sign in again in a new tab, then try again here.');
  const reply = await response.json().catch(() => null);
  const { message = `Gatehouse answered with status ${response.status}.`, fields } = reply?.error ?? {};
  throw new ApiError(response.status, withFieldLabels(message, fields), fields);
}

/** Calls /api/v1, typed by the same schemas that the server parses with. */
export async function api<R extends Route>(route: R, input: Input<R>, signal?: AbortSignal): Promise<Reply<R>> {
  const { body, file } = input as LooseInput;
  const response = await request(urlOf(route, input), {
    method: route.slice(0, route.indexOf(' ')),
    signal,
    ...(body === undefined
      ? { body: file }
      : { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } }),
  });
  return (response.status === 204 ? undefined : await response.json().catch(() => null)) as Reply<R>;
}

/** An attachment, under the name that the API gives it. */
export async function fetchFile(url: string): Promise<File> {
  const response = await request(url);
  const content = await response.blob().catch(() => {
    throw new ApiError(503, 'The download broke off. Try again.');
  });
  const name = /filename="([^"]+)"/.exec(response.headers.get('content-disposition') ?? '')?.[1];
  return new File([content], name ?? 'download', { type: content.type });
}

/** A file as the API takes it. */
export async function toUpload(file: File): Promise<{ name: string; base64: string }> {
  const dataUrl = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new ApiError(400, `${file.name} could not be read. Choose it again.`));
    reader.readAsDataURL(file);
  });
  return { name: file.name, base64: file.size === 0 ? '' : dataUrl.slice(dataUrl.lastIndexOf(',') + 1) };
}
