import { alertOperations } from './alerts';
import { approvalOperations } from './approvals';
import { behaviourOperations } from './behaviour';
import { callOperations } from './calls';
import { connectionOperations } from './connections';
import { demoOperations } from './demo';
import { evidenceOperations } from './evidence';
import { exfiltrationOperations } from './exfiltration';
import { findingOperations } from './findings';
import { gatewayAccessOperations } from './gateway-access';
import { gatewayControlOperations } from './gateway-controls';
import { installationOperations } from './installation';
import { packOperations } from './packs';
import { peopleOperations } from './people';
import { postureOperations } from './posture';
import { registryOperations } from './registries';
import { recordOperations } from './records';
import { searchOperations } from './search';
import { serverOperations } from './servers';
import { supplyChainOperations } from './supply-chain';
import { syntheticOperations } from './synthetic';

/** Every route under /api/v1, by method and path. The router, OpenAPI and the portal's client all read it. */
export const OPERATIONS = {
  ...serverOperations,
  ...findingOperations,
  ...approvalOperations,
  ...packOperations,
  ...behaviourOperations,
  ...connectionOperations,
  ...evidenceOperations,
  ...exfiltrationOperations,
  ...supplyChainOperations,
  ...gatewayAccessOperations,
  ...gatewayControlOperations,
  ...callOperations,
  ...syntheticOperations,
  ...postureOperations,
  ...searchOperations,
  ...peopleOperations,
  ...alertOperations,
  ...registryOperations,
  ...recordOperations,
  ...installationOperations,
  ...demoOperations,
};
export type Operations = typeof OPERATIONS;
