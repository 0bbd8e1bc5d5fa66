import type { JsonObject } from '@/lib/audit/snapshot/json';
import type { Caller } from './callers/caller';
import type { ApprovedTool, Route } from './route';

/** One request that has passed the audience, the tool list and the definition check. */
export interface Call {
  /** Of its event in the call log. */
  id: string;
  caller: Caller;
  route: Route;
  /** A legacy client's session. For a stateless client, its `Gatehouse-Session` header, or else its token and hour. */
  sessionId: string;
  traceId: string;
  /** Such as `tools/call`, `resources/read` or `prompts/get`. */
  method: string;
  /** Null unless the method is `tools/call`. */
  tool: ApprovedTool | null;
  /** As they go upstream, less `_meta`. A resource's address is `params.uri`. */
  params: JsonObject;
  /** `params.arguments`, or an empty object. */
  arguments: JsonObject;
  requestBytes: number;
}
