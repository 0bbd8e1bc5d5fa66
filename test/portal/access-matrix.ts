/**
 * Who may use each route, written out apart from the permission table so that a slip in either shows.
 * A admin, R reviewer, O the server's owner, o any other owner, V viewer; T an admin's token with every scope.
 */
const BY_AUDIENCE = {
  AROoVT: `GET /servers, GET /servers/{id}, GET /snapshots/{id}, GET /servers/{id}/runs, GET /runs/{id}, GET /findings,
    GET /findings/{id}, GET /exceptions, GET /rules, GET /servers/{id}/decision, GET /requests,
    GET /servers/{id}/approvals, GET /posture, GET /results, GET /repairs, GET /inbox, GET /me, GET /owners,
    GET /policies, GET /policies/current, GET /snapshots/{id}/capabilities, POST /servers/{id}/path-previews,
    GET /servers/{id}/gateway-rules, GET /servers/{id}/listings,
    GET /servers/{id}/run-days, GET /demo, PATCH /demo/faults,
    GET /servers/{id}/baseline, GET /servers/{id}/revisions/{revision}/supply-chain,
    GET /servers/{id}/revisions/{revision}/sbom, GET /packages, GET /servers/{id}/gateway`,
  AROoV: `PUT /me/password, GET /sessions, DELETE /sessions/{id}, GET /tokens, POST /tokens, DELETE /tokens/{id},
    GET /held-calls, GET /held-calls/{id},
    POST /sign-in-completions, GET /gateway-tokens, POST /gateway-tokens, DELETE /gateway-tokens/{id},
    PUT /servers/{id}/own-credential, DELETE /servers/{id}/own-credential, POST /servers/{id}/own-sign-ins`,
  AROoT: `POST /servers, POST /import-previews, POST /imports, GET /call-events, GET /investigations`,
  AROT: `PATCH /servers/{id}, PATCH /servers/{id}/revisions/{revision}, DELETE /servers/{id}/revisions/{revision},
    PUT /servers/{id}/revisions/{revision}/credentials, PUT /servers/{id}/revisions/{revision}/catalogue,
    POST /servers/{id}/runs, POST /findings/{id}/acknowledgements, POST /findings/{id}/comments,
    POST /servers/{id}/requests, DELETE /requests/{id}, GET /servers/{id}/evidence, POST /servers/{id}/evidence,
    GET /evidence/{id}/content, GET /servers/{id}/revisions/{revision}/behaviour,
    GET /servers/{id}/revisions/{revision}/steps, POST /servers/{id}/revisions/{revision}/tests,
    GET /servers/{id}/revisions/{revision}/test-setup, PUT /servers/{id}/revisions/{revision}/samples,
    PUT /servers/{id}/revisions/{revision}/seed-files, DELETE /servers/{id}/revisions/{revision}/listing-network,
    PUT /servers/{id}/revisions/{revision}/vendor-sbom, DELETE /servers/{id}/revisions/{revision}/vendor-sbom,
    POST /servers/{id}/revisions/{revision}/scans, GET /servers/{id}/revisions/{revision}/access,
    POST /servers/{id}/revisions/{revision}/connections, POST /servers/{id}/revisions/{revision}/disconnections,
    PUT /servers/{id}/access-cases, GET /servers/{id}/test-calls, POST /servers/{id}/test-calls`,
  ARO: `POST /servers/{id}/revisions/{revision}/sign-ins`,
  ART: `POST /servers/{id}/suspensions, GET /events, GET /decoys, GET /task-files, GET /task-files/{id}/runs,
    POST /task-files/{id}/runs, GET /trail-checkpoint`,
  AR: `POST /findings/{id}/exceptions, POST /findings/{id}/false-positives, POST /findings/{id}/reopenings,
    DELETE /exceptions/{id}, POST /servers/{id}/sign-offs, POST /servers/{id}/exceptions, POST /requests/{id}/approvals,
    POST /requests/{id}/change-requests, POST /requests/{id}/rejections, POST /servers/{id}/reinstatements,
    POST /servers/{id}/rejections, POST /servers/{id}/retirements, POST /servers/{id}/rollbacks, POST /adoptions,
    POST /evidence/{id}/reviews, POST /snapshots/{id}/corrections, PUT /servers/{id}/revisions/{revision}/listing-network,
    PUT /servers/{id}/revisions/{revision}/access-permits, PUT /servers/{id}/card-keys,
    PUT /servers/{id}/gateway-rules, POST /held-calls/{id}/decisions, POST /decoys, POST /task-files,
    PUT /task-files/{id}, DELETE /task-files/{id},
    GET /callers, GET /workloads, POST /workloads, PATCH /workloads/{id}, POST /workloads/{id}/tokens,
    DELETE /workload-tokens/{id}, PUT /servers/{id}/shared-credential, DELETE /servers/{id}/shared-credential`,
  AT: `GET /settings, PATCH /settings, GET /settings/model, GET /settings/sources, PUT /settings/advisories,
    GET /alert-channels, POST /alert-channels, PATCH /alert-channels/{id}, DELETE /alert-channels/{id},
    POST /alert-channels/{id}/tests, GET /alert-deliveries, POST /alert-deliveries/{id}/retries,
    GET /registries, POST /registries, PATCH /registries/{id}, DELETE /registries/{id}, POST /registry-previews,
    POST /registries/{id}/reads, GET /registries/{id}/entries,
    POST /trail-checkpoint, POST /trail-verifications, GET /streams, POST /streams, PATCH /streams/{id},
    DELETE /streams/{id}, POST /streams/{id}/tests, POST /streams/{id}/settlements, GET /retention, PUT /retention,
    GET /legal-holds, POST /legal-holds, POST /legal-holds/{id}/releases,
    PUT /servers/{id}/own-gateway, GET /call-sources, POST /call-sources, PUT /call-sources/{id},
    DELETE /call-sources/{id}, POST /call-sources/{id}/events`,
  A: `GET /users, PATCH /users/{id}, DELETE /users/{id}/sessions, POST /users/{id}/password-resets, GET /invitations,
    DELETE /users/{id}/identity, GET /single-sign-on, PUT /single-sign-on/mappings,
    POST /invitations, DELETE /invitations/{id}, POST /policies, POST /pattern-trials`,
};

export const ACCESS: Record<string, string> = Object.fromEntries(
  Object.entries(BY_AUDIENCE).flatMap(([audience, routes]) => routes.split(/,\s+/).map((route) => [route, audience])),
);

/** Open to whoever holds a one-time link. */
export const LINK_ROUTES = ['POST /invitation-previews', 'POST /invitation-acceptances'];
