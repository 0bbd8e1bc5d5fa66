import { isConfidential } from '@/lib/platform/http/address';

/** Why a task's token may not be sent to this address, or null. */
export function gatewayUrlRefusal(text: string): string | null {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || url.username || url.password || url.host.includes('{')) {
    return 'Give the gateway’s address, with no password and with {server} only in its path: https://mcp.example.test/{server}.';
  }
  return isConfidential(url) ? null : 'The gateway’s address must be https, unless it is on this machine.';
}
