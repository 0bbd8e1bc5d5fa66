import { portalBaselineSchema } from '@/lib/audit/gate/schemas';
import { getBaseline } from '@/lib/supply-chain/get-baseline';
import { exportSbom, getSupplyChain } from '@/lib/supply-chain/get-supply-chain';
import { importScan } from '@/lib/supply-chain/import-scan';
import { describeSources, uploadAdvisories } from '@/lib/supply-chain/offline-advisories';
import { findPackage } from '@/lib/supply-chain/package-index';
import {
  packagePageSchema,
  packageQuerySchema,
  scanImportSchema,
  sourcesViewSchema,
  supplyChainSchema,
  uploadInputSchema,
} from '@/lib/supply-chain/schemas';
import { setVendorSbom } from '@/lib/supply-chain/vendor-sbom';
import { download, nothing, operation } from '../operation';

export const supplyChainOperations = {
  'GET /servers/{id}/baseline': operation({
    summary: 'Get the current approval, for a CI run to compare with',
    permission: 'fleet:read',
    reply: portalBaselineSchema,
    run: ({ id }) => getBaseline(id),
  }),
  'GET /servers/{id}/revisions/{revision}/supply-chain': operation({
    summary: 'Get what a revision is made of, and what could not be checked',
    permission: 'fleet:read',
    reply: supplyChainSchema,
    run: getSupplyChain,
  }),
  'GET /servers/{id}/revisions/{revision}/sbom': operation({
    summary: 'Download a revision’s dependency tree as CycloneDX',
    permission: 'fleet:read',
    reply: download,
    run: exportSbom,
  }),
  'PUT /servers/{id}/revisions/{revision}/vendor-sbom': operation({
    summary: 'Have audits compare the tree with a vendor’s SBOM (CycloneDX or SPDX JSON)',
    permission: 'evidence:add',
    body: uploadInputSchema,
    largeBody: true,
    reply: nothing,
    run: (call) => setVendorSbom(call, call.body.file),
  }),
  'DELETE /servers/{id}/revisions/{revision}/vendor-sbom': operation({
    summary: 'Stop comparing with the vendor’s SBOM',
    permission: 'evidence:add',
    reply: nothing,
    run: (call) => setVendorSbom(call, null),
  }),
  'POST /servers/{id}/revisions/{revision}/scans': operation({
    summary: 'Import another scanner’s SARIF as evidence and findings',
    permission: 'evidence:add',
    body: uploadInputSchema,
    largeBody: true,
    reply: scanImportSchema,
    status: 201,
    run: (call) => importScan(call, call.body.file),
  }),
  'GET /packages': operation({
    summary: 'Find the servers that contain a package',
    permission: 'fleet:read',
    query: packageQuerySchema,
    reply: packagePageSchema,
    run: ({ query }) => findPackage(query),
  }),
  'GET /settings/sources': operation({
    summary: 'Describe the outside sources, and the imported archives of advisories',
    permission: 'settings:manage',
    reply: sourcesViewSchema,
    run: describeSources,
  }),
  'PUT /settings/advisories': operation({
    summary: 'Import an OSV archive. The body is the file itself',
    permission: 'settings:manage',
    rawBody: true,
    reply: sourcesViewSchema,
    run: ({ actor, bytes }) => uploadAdvisories(actor, bytes),
  }),
};
