import type { IncomingHttpHeaders } from 'node:http';
import type { Granted } from '../policy/access';
import type { Reply } from './reply';
import type { Sessions } from './sessions';

/** One HTTP request from a caller who may use the server. */
export interface Visit {
  sessions: Sessions;
  granted: Granted;
  token: string;
  headers: IncomingHttpHeaders;
  reply: Reply;
}
