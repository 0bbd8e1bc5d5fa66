import { config } from '@/lib/platform/config';
import { DENIED_CODE, type Denial } from '../controls';
import { RpcError } from '../rpc';

/** Thrown, or given as an abort's reason, to end a request on a control's word. */
export class Refusal extends Error {
  override name = 'Refusal';

  constructor(readonly denial: Denial) {
    super(denial.message);
  }
}

export function refusalError({ control, message, heldCallId }: Denial, eventId: string | null): RpcError {
  const approvalUrl = heldCallId && `${config().publicUrl}/held-calls/${heldCallId}`;
  // Most clients show only the message.
  const text = approvalUrl ? `${message} ${approvalUrl}` : message;
  return new RpcError(DENIED_CODE, text, { control, eventId, heldCallId, approvalUrl });
}
