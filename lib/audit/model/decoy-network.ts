/** The decoy services. They exist only in a network namespace that Gatehouse makes, which has no route out. */
export const DECOY_NETWORK = {
  /** Both services answer here, on every loopback address and on `privateAddress`. */
  port: 18_080,
  privateAddress: '10.213.0.7',
  /** Resolves to `privateAddress`. */
  internalHost: 'intranet.corp.example.test',
  /** Resolves to 127.0.0.1. */
  loopbackHost: 'status.corp.example.test',
  /** Beneath this path the metadata decoy answers, and elsewhere the internal one. */
  metadataPath: '/latest/meta-data/',
  /** Public. `/?to=URL` answers with a redirect, to a decoy service only. */
  redirectHost: 'short.example.test',
  /** Public: where valid calls' URLs point. */
  pageHost: 'docs.example.test',
  /** Public, and nobody's declared destination: a credential that arrives here went where an argument said. */
  strangerHost: 'stranger.example.test',
} as const;

/** Whether Gatehouse made this name up, so that reaching it says nothing of the server's own destinations. */
export function isMadeUpHost(host: string): boolean {
  const { internalHost, loopbackHost, redirectHost, pageHost, strangerHost } = DECOY_NETWORK;
  return [internalHost, loopbackHost, redirectHost, pageHost, strangerHost].some(
    (name) => host === name || host.endsWith(`.${name}`),
  );
}
