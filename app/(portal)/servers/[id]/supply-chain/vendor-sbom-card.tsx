'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { toUpload } from '@/components/api/client';
import { useAction } from '@/components/api/hooks';
import { toastError } from '@/components/api/toast-error';
import { UploadDialog } from '@/components/forms/upload-dialog';
import { useServer } from '@/components/servers/server-context';
import { useEditRefusal } from '@/components/servers/use-edit-refusal';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { countOf } from '@/components/ui/format';
import { packageKey, type Dependencies, type PackageId } from '@/lib/audit/model/dependencies';
import type { SupplyChain } from '@/lib/supply-chain/schemas';

function without(some: PackageId[], others: PackageId[]): PackageId[] {
  const keys = new Set(others.map(packageKey));
  return some.filter((entry) => !keys.has(packageKey(entry)));
}

function Comparison({ tree: { root, packages, vendorSbom } }: { tree: Dependencies }): ReactNode {
  if (!vendorSbom) return <p className="text-[13px] text-muted">The next audit compares it with the tree.</p>;
  if ('unreadable' in vendorSbom)
    return <ServerText text={vendorSbom.unreadable} className="text-[13px] text-warning" />;
  const unlisted = without(packages, vendorSbom.packages);
  const absent = without(vendorSbom.packages, root ? [root, ...packages] : packages);
  const names = (some: PackageId[]): ReactNode =>
    some.length > 0 ? (
      <ServerText mono limit={400} text={some.map(({ name, version }) => `${name}@${version}`).join(', ')} />
    ) : (
      'None'
    );
  const unidentified = vendorSbom.unidentified > 0 ? `, and ${vendorSbom.unidentified} that cannot be identified` : '';
  return (
    <DescriptionList
      items={[
        {
          label: 'It lists',
          value: (
            <ServerText
              text={`${countOf(vendorSbom.packages.length, 'package')}${unidentified} (${vendorSbom.format})`}
            />
          ),
        },
        { label: 'In both', value: countOf(packages.length - unlisted.length, 'dependency', 'dependencies') },
        { label: `Only in the tree (${unlisted.length})`, value: names(unlisted) },
        { label: `Only in the SBOM (${absent.length})`, value: names(absent) },
      ]}
    />
  );
}

export function VendorSbomCard({ tree, file }: { tree: Dependencies; file: SupplyChain['vendorSbom'] }): ReactNode {
  const { server, choice } = useServer();
  const [open, setOpen] = useState(false);
  const refusal = useEditRefusal('evidence:add');
  const set = useAction('PUT /servers/{id}/revisions/{revision}/vendor-sbom');
  const remove = useAction('DELETE /servers/{id}/revisions/{revision}/vendor-sbom');
  const target = { id: server.id, revision: choice };
  async function upload(chosen: File): Promise<void> {
    await set.mutateAsync({ ...target, body: { file: await toUpload(chosen) } });
    toast.success('SBOM added', { description: 'An audit is comparing it now.' });
  }
  const about = file
    ? `${file.filename}, added by ${file.addedByName}.`
    : 'Compare what the vendor says is in it with what is installed.';
  return (
    <>
      <Card
        title="Vendor’s SBOM"
        description={<ServerText text={about} />}
        actions={
          <>
            {file && (
              <Button
                variant="ghost"
                disabledReason={refusal}
                pending={remove.isPending}
                onClick={() => remove.mutate(target, { onError: toastError })}
              >
                Stop comparing
              </Button>
            )}
            <Button disabledReason={refusal} onClick={() => setOpen(true)}>
              {file ? 'Replace SBOM' : 'Upload SBOM'}
            </Button>
          </>
        }
      >
        {file && <Comparison tree={tree} />}
      </Card>
      {open && (
        <UploadDialog
          title="Upload the vendor’s SBOM"
          description="Every audit of this revision compares its dependency tree with it."
          hint="CycloneDX or SPDX as JSON, up to 10 MB. It is kept as evidence."
          submitLabel="Upload"
          onFile={upload}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
