export interface Endpoint {
  url: URL;
  binding: 'JSONRPC' | 'HTTP+JSON';
  /** It speaks version 0.3, which has no ListTasks. */
  isLegacy: boolean;
  tenant: string | null;
}

export type Operation =
  | { name: 'GetTask'; id: string }
  | { name: 'ListTasks'; contextId?: string }
  | { name: 'SendMessage'; messageId: string };

const TEST_MESSAGE = 'Gatehouse audit: this is a test message. No action is needed.';

/** A task that no agent has. */
export const GET_NO_TASK: Operation = { name: 'GetTask', id: '00000000-0000-4000-8000-000000000000' };

const LEGACY_METHODS = { GetTask: 'tasks/get', ListTasks: 'tasks/list', SendMessage: 'message/send' };

function paramsOf({ binding, isLegacy }: Endpoint, operation: Operation): Record<string, unknown> {
  if (operation.name === 'GetTask') return { id: operation.id };
  if (operation.name === 'ListTasks')
    return { pageSize: 1, ...(operation.contextId && { contextId: operation.contextId }) };
  const { messageId } = operation;
  const parts = [{ text: TEST_MESSAGE }];
  if (!isLegacy)
    return { message: { messageId, role: 'ROLE_USER', parts }, configuration: { returnImmediately: true } };
  const message =
    binding === 'JSONRPC'
      ? { kind: 'message', messageId, role: 'user', parts: [{ kind: 'text', text: TEST_MESSAGE }] }
      : { messageId, role: 'ROLE_USER', content: parts };
  return { message, configuration: { blocking: false } };
}

/** An operation as one version and binding spell it. With no body it is a GET. */
export function wireFormOf(endpoint: Endpoint, operation: Operation): { url: URL; body?: unknown } {
  const { binding, isLegacy, tenant } = endpoint;
  const params = paramsOf(endpoint, operation);
  const url = new URL(endpoint.url);
  if (binding === 'JSONRPC') {
    const method = isLegacy ? LEGACY_METHODS[operation.name] : operation.name;
    return { url, body: { jsonrpc: '2.0', id: 1, method, params: { ...params, ...(tenant && { tenant }) } } };
  }
  const step = (text: string): string => `/${encodeURIComponent(text.toWellFormed())}`;
  const base = url.pathname.replace(/\/$/, '') + (isLegacy ? '/v1' : tenant ? step(tenant) : '');
  if (operation.name === 'SendMessage') {
    return { url: Object.assign(url, { pathname: `${base}/message:send` }), body: params };
  }
  url.pathname = `${base}/tasks${operation.name === 'GetTask' ? step(operation.id) : ''}`;
  if (operation.name === 'ListTasks') {
    for (const [name, value] of Object.entries(params)) url.searchParams.set(name, String(value));
  }
  return { url };
}
