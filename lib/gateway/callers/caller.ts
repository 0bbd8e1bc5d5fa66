/** Who is calling. All of it comes from the token's record, and none from the request. */
export interface Caller {
  kind: 'person' | 'workload';
  /** Of the person or the workload, so it is the same for all their tokens. */
  id: string;
  name: string;
  tokenId: string;
  /** For the call log: a person's email address. Null for a workload. */
  actor: string | null;
  /** For the call log: a workload's name. Null for a person. */
  workload: string | null;
  tenant: string | null;
  groups: string[];
  synthetic: boolean;
  /** The ids of the servers that synthetic tasks need. Empty for every other caller. */
  passes: string[];
}
