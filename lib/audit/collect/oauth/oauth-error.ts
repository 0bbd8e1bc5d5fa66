/**
 * - `lapsed`: the sign-in is over, and a person must connect again.
 * - `outage`: nothing is known to be wrong with it; try later.
 * - `refused`: this request or set-up cannot work.
 */
export type OAuthFault = 'lapsed' | 'outage' | 'refused';

/** Its message holds no secret, and no free text from a server. */
export class SignInError extends Error {
  override name = 'SignInError';

  constructor(
    readonly fault: OAuthFault,
    message: string,
    /** The OAuth error code, if the authorization server gave a known one. */
    readonly code?: string,
  ) {
    super(message);
  }
}

/** By name, because Next bundles this module once per route. */
export function isSignInError(error: unknown): error is SignInError {
  return error instanceof Error && error.name === 'SignInError';
}

const KNOWN_CODE =
  /^(invalid_(request|client|grant|scope|target|token|redirect_uri|client_metadata)|unauthorized_client|access_denied|unsupported_(grant|token|response)_type|(login|consent|interaction)_required|server_error|temporarily_unavailable|bad_refresh_token|invalid_refresh_token)$/;

/** Any other text might repeat a secret that was sent. */
export function knownCode(code: unknown): string | undefined {
  return typeof code === 'string' && KNOWN_CODE.test(code) ? code : undefined;
}

export function isOutageStatus(status: number): boolean {
  return status >= 500 || status === 429 || status === 408;
}
