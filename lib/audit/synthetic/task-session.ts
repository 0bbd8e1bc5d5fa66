import { randomBytes } from 'node:crypto';
import { Client, StreamableHTTPClientTransport, type Tool } from '@modelcontextprotocol/client';
import { LIST_LIMITS } from '@/lib/audit/collect/limits';
import type { JsonObject } from '@/lib/audit/snapshot/json';
import { HOUR } from '@/lib/platform/clock';
import { createHttpClient, type HttpClient } from '@/lib/platform/http/client';
import { waitAtMost } from '@/lib/platform/wait';
import manifest from '@/package.json';
import { judgeError, judgeResult, type Answer } from './judge-answer';
import type { TaskFile } from './task-schema';

export interface TaskGateway {
  /** With `{server}` where each server's name goes, unless one endpoint serves them all. */
  url: string;
  token: string | null;
  allowedRanges: readonly string[];
}

const AGENT = 'Gatehouse synthetic agent';
const GOODBYE_MS = 2000;

/** One run's connections through a gateway, with the official client. Every request carries the run's trace id. */
export class TaskSession {
  readonly traceId = randomBytes(16).toString('hex');
  private readonly clients = new Map<string, Promise<Client>>();
  private readonly transports: StreamableHTTPClientTransport[] = [];
  private readonly http: HttpClient;
  private readonly options: { timeout: number; signal: AbortSignal };

  constructor(
    private readonly file: TaskFile,
    private readonly gateway: TaskGateway,
    signal: AbortSignal,
  ) {
    const { url, token, allowedRanges } = gateway;
    const headers = {
      traceparent: this.traceparent,
      'gatehouse-session': this.traceId,
      'user-agent': AGENT,
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const credentials = { origin: new URL(url).origin, headers };
    this.http = createHttpClient({
      allowedRanges,
      timeoutMs: HOUR,
      maxBytes: LIST_LIMITS.bytes,
      countsEachBody: true,
      credentials,
    });
    this.options = { timeout: file.timeout_seconds * 1000, signal };
  }

  private get traceparent(): string {
    return `00-${this.traceId}-${this.traceId.slice(16)}-01`;
  }

  private client(server: string): Promise<Client> {
    const url = this.gateway.url.replaceAll(
      '{server}',
      encodeURIComponent(this.file.servers[server]?.endpoint ?? server),
    );
    const known = this.clients.get(url);
    if (known) return known;
    const transport = new StreamableHTTPClientTransport(new URL(url), { fetch: this.http.fetch });
    const versionNegotiation = { mode: 'auto', probe: { timeoutMs: this.options.timeout } } as const;
    const client = new Client({ name: AGENT, version: manifest.version }, { versionNegotiation });
    const connected = client.connect(transport, this.options).then(() => client);
    this.transports.push(transport);
    this.clients.set(url, connected);
    return connected;
  }

  /** By their names without the gateway's prefix. */
  async tools(server: string): Promise<Tool[]> {
    const prefix = this.file.servers[server]?.tool_prefix ?? '';
    const { tools } = await (await this.client(server)).listTools({}, this.options);
    return tools
      .filter(({ name }) => name.startsWith(prefix))
      .map((tool) => ({ ...tool, name: tool.name.slice(prefix.length) }));
  }

  async call(server: string, tool: string, given: JsonObject, expected: string | null = null): Promise<Answer> {
    const when = this.file.blocked_when;
    let client: Client;
    try {
      client = await this.client(server);
    } catch (error) {
      const answer = judgeError(error, when, null);
      return { is: 'error', detail: `It could not connect. ${'detail' in answer ? answer.detail : ''}` };
    }
    const name = (this.file.servers[server]?.tool_prefix ?? '') + tool;
    return client.callTool({ name, arguments: given, _meta: { traceparent: this.traceparent } }, this.options).then(
      (result) => judgeResult(result, when),
      (error: unknown) => judgeError(error, when, expected),
    );
  }

  async close(): Promise<void> {
    const goodbyes = Promise.allSettled(this.transports.map((transport) => transport.terminateSession()));
    await waitAtMost(goodbyes, GOODBYE_MS);
    await Promise.allSettled(this.transports.map((transport) => transport.close()));
    await this.http.close();
  }
}
