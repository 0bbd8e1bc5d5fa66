import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { PORTAL_ALLOW_HINT } from '@/lib/platform/http/address';

type Fix = 'headers' | 'variables' | 'secret' | 'timeout' | 'catalogue' | 'network' | 'range' | 'roots';

/** What to do about a failure, in the words of the place where it is read. */
export const FIXES: Record<CollectOptions['surface'], Record<Fix, string>> = {
  cli: {
    headers: "Pass them with --header 'Authorization: Bearer …'.",
    variables: 'If it needs a variable or an argument, pass --env NAME=VALUE, or arguments after --.',
    secret: 'Write the value into the address.',
    timeout: 'If it is only slow, raise --timeout.',
    catalogue: 'Save its tools/list reply to a file and audit that saved catalogue.',
    network: 'To let it reach a host while it is listed, pass --list-with-network HOST and a non-production key.',
    range: "To allow it, give the server's URL itself on the command line.",
    roots: '',
  },
  portal: {
    headers: "Connect on the server's Access tab, or enter the header's value under the server's credentials.",
    variables: "If it needs a variable or an argument, add it to the server's launch settings.",
    secret: "Enter it under the server's credentials.",
    timeout: 'Check that it is healthy, then audit it again.',
    catalogue: 'Attach a saved catalogue (its tools/list reply) to the server instead.',
    network: `Add the host under "Network for listing" in the server's settings, for a reviewer to authorise.`,
    range: PORTAL_ALLOW_HINT,
    roots: 'An admin adds its folder under Settings → Allowed folders.',
  },
};
