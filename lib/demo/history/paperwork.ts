import type { Worksheet } from '@/lib/inventory/worksheet';
import type { RowId } from '@/lib/policy/rows';
import { SAMPLES, type SampleName } from '../samples/fleet';

const VENDOR = 'The vendor';

const RISKS: Partial<Record<SampleName, Pick<Worksheet, 'outcomes' | 'worstOutcome'>>> = {
  'support-desk': {
    outcomes: { exposesData: true, actsIrreversibly: false, reachesAddresses: false, steerable: true },
    worstOutcome: 'A customer’s message steers the assistant into quoting another customer’s ticket.',
  },
  'customer-records': {
    outcomes: { exposesData: true, actsIrreversibly: true, reachesAddresses: false, steerable: true },
    worstOutcome: 'An incoming email has the assistant send customer records to a stranger.',
  },
  expenses: {
    outcomes: { exposesData: true, actsIrreversibly: false, reachesAddresses: false, steerable: false },
    worstOutcome: 'An employee’s claims are read by a colleague.',
  },
};

const LOW_RISK = {
  outcomes: { exposesData: false, actsIrreversibly: false, reachesAddresses: false, steerable: false },
  worstOutcome: 'The assistant gives a wrong or outdated answer, which its user can check at the source.',
};

/** What a careful owner enters about a sample server. */
export function recordOf(name: SampleName) {
  const worksheet: Worksheet = {
    ...(RISKS[name] ?? LOW_RISK),
    boundary: {
      ...{ host: 'IT', client: 'IT', code: VENDOR, image: VENDOR, hosting: VENDOR, deployment: VENDOR },
      ...{ identityProvider: 'IT', credentials: 'The platform team', schemas: VENDOR, network: 'The platform team' },
      ...{ downstreamData: 'The owner’s team', dataProcessor: VENDOR, logDestination: 'The security team' },
    },
    privilege: {
      leastPrivilege: 'Its key reaches only the data that its tools describe, in our own tenant.',
      workloadIdentity: `svc-${name}, which nothing else uses.`,
      secretStore: 'The company vault.',
      rotationPlan: 'Keys expire after 90 days, and the platform team replaces them a week before.',
      refreshTokens: 'There are none.',
      adminTokenIsolation: 'It holds no admin token.',
    },
  };
  return {
    description: `Sample server. ${SAMPLES[name].description}`,
    publisher: 'Example Software',
    deployedBy: 'Example Software',
    changeNotice: 'Release notes by email, a week ahead.',
    incidentContact: 'on-call@example.test',
    rollbackSteps: `Suspend ${name} in Gatehouse, revoke its key, and tell its users.`,
    identities: [{ name: `svc-${name}`, owner: 'The platform team' }],
    worksheet,
  };
}

/** For the rows that no audit of a hosted server can observe. */
export const STATEMENTS: Partial<Record<RowId, { title: string; text: string }>> = {
  'supply-chain': {
    title: 'Vendor’s statement on its supply chain',
    text: 'Releases are built from reviewed source, with pinned dependencies that are scanned on every build.',
  },
  destinations: {
    title: 'Vendor’s statement on network traffic',
    text: 'The service opens no outbound connections. Its firewall denies them all.',
  },
  'dynamic-test': {
    title: 'Test of every tool on the test tenant',
    text: 'Each tool was called with valid and with malformed arguments, and did only what it describes.',
  },
  'audit-logging': {
    title: 'Log entry of a traced test call',
    text: 'The call was found in the log with its caller, tool, outcome and trace id.',
  },
  authorization: {
    title: 'Authorization test across roles and tenants',
    text: 'A member was refused an admin’s actions, and each tenant was refused the other’s records.',
  },
  defences: {
    title: 'Test of the gateway’s defences',
    text: 'A withheld tool and a caller outside the audience were both denied.',
  },
};
