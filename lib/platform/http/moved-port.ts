import { buildConnector } from 'undici';

/** Not a setting: the demo's launcher tells its own processes through it. */
const VARIABLE = 'GATEHOUSE_DEMO_MOVED_PORT';

/**
 * Approvals and credentials are bound to the sample servers' address. When another program has taken their port, they
 * listen elsewhere, and connections follow them there instead of reaching that program.
 */
export function movePort(recorded: number, actual: number): void {
  process.env[VARIABLE] = recorded === actual ? '' : `${recorded}:${actual}`;
}

export function followingMovedPort(
  options: buildConnector.BuildOptions,
): buildConnector.BuildOptions | buildConnector.connector {
  const [recorded, actual] = process.env[VARIABLE]?.split(':') ?? [];
  if (!actual) return options;
  const connect = buildConnector(options);
  return (target, done) =>
    connect(target.hostname === '127.0.0.1' && target.port === recorded ? { ...target, port: actual } : target, done);
}
