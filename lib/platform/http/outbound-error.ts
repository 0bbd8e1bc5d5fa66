export type OutboundFault = 'address-refused' | 'timeout' | 'too-large' | 'redirect' | 'unreachable';

/** A request that was refused or cut short. Its message names at most the host, never a path or a query. */
export class OutboundError extends Error {
  override name = 'OutboundError';

  constructor(
    readonly fault: OutboundFault,
    message: string,
    /** The system's or OpenSSL's name for the cause. */
    readonly code?: string,
  ) {
    super(message);
  }
}

const EXPLANATIONS: [RegExp, string][] = [
  [/^(ENOTFOUND|EAI_)/, 'its name does not resolve. Check the address'],
  [/^ECONNREFUSED/, 'the connection was refused. Check the port, and that the server is running'],
  [/^(ECONNRESET|EPIPE|UND_ERR_SOCKET)/, 'it closed the connection without an answer'],
  [
    /TIMEOUT|TIMEDOUT|UNREACH/,
    'the connection could not be made. Check the firewall, and HTTPS_PROXY if one is needed',
  ],
  [/ALTNAME|EXPIRED/, 'its certificate is expired or for another name'],
  [/CERT|SIGNATURE/, 'its certificate is not trusted. For a private authority, set NODE_EXTRA_CA_CERTS to its file'],
  [/^ERR_SSL/, 'the TLS handshake failed. Check that it serves https on this port'],
];

/** Finds the real cause behind fetch's "fetch failed". */
export function explainNetworkError(error: unknown, host: string): OutboundError {
  let cause = error;
  while (cause instanceof Error && !(cause instanceof OutboundError) && cause.cause instanceof Error) {
    cause = cause.cause;
  }
  if (cause instanceof OutboundError) return cause;
  const { code = '', message } = cause as NodeJS.ErrnoException;
  const explanation = EXPLANATIONS.find(([pattern]) => pattern.test(code))?.[1];
  return new OutboundError('unreachable', `Could not reach ${host}: ${explanation ?? message}.`, code);
}
