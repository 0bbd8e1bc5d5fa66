import { AppError } from '@/lib/platform/errors';
import type { Operation } from './operation';
import { OPERATIONS } from './operations';
import { SHEETS } from './sheets';
import type { Sheet } from './sheets/sheet';

export const API_ROOT = '/api/v1';

export interface Route {
  method: string;
  path: string;
  operation: Operation;
  /** Present when the route also answers as CSV. */
  sheet?: Sheet;
}

export const ROUTES: (Route & { pattern: RegExp })[] = Object.entries(OPERATIONS).map(([key, operation]) => {
  const [method = '', path = ''] = key.split(' ');
  const pattern = path.replace('{id}', '(?<id>[\\w-]{1,64})').replace('{revision}', '(?<revision>live|candidate)');
  const sheet = SHEETS.find(({ route }) => route === key);
  return { method, path, operation: operation as Operation, sheet, pattern: new RegExp(`^${API_ROOT}${pattern}$`) };
});

/** The route with its path parameters, or the error for a caller who is allowed to know that there is none. */
export function findRoute(method: string, pathname: string): (Route & { params: Record<string, string> }) | AppError {
  const onPath = ROUTES.filter((route) => route.pattern.test(pathname));
  const route = onPath.find((candidate) => candidate.method === (method === 'HEAD' ? 'GET' : method));
  if (route) return { ...route, params: { ...route.pattern.exec(pathname)?.groups } };
  return onPath.length > 0
    ? new AppError('method-not-allowed', `This path takes ${onPath.map((other) => other.method).join(', ')}.`)
    : new AppError('not-found', `There is no such route. ${API_ROOT}/openapi.json lists them.`);
}
