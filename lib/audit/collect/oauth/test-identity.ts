/** Someone to test a server as. */
export interface TestIdentity {
  name: string;
  role: string;
  tenant: string;
  /** For the server's own origin, with a token that is valid now. Rejects when its sign-in has lapsed. */
  headers(): Promise<Record<string, string>>;
}
