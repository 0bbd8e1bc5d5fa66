import type { Access, AccessPart } from '@/lib/audit/model/access';
import type { AccessSetup } from '@/lib/audit/model/access-setup';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { AuditSubject, Collection } from '@/lib/audit/model/snapshot';
import type { TestIdentity } from './oauth/test-identity';

export interface AccessContext {
  /** Its headers hold the audit's own credential, whether static or from a sign-in. */
  subject: AuditSubject;
  collection: Collection;
  setup: AccessSetup;
  identities: readonly TestIdentity[];
  /** The scopes that the audit's own sign-in was granted, if it has one. */
  grantedScopes?: string[];
  /** The client that the audit signed in with. It lets redirect addresses be tested without registering one. */
  knownClient?: { issuer: string; id: string; redirectUri: string };
  options: CollectOptions;
}

/** May throw: the part is then skipped, with the error's message as the reason. */
export type Prober<Part extends AccessPart> = (context: AccessContext) => Promise<NonNullable<Access[Part]>>;
