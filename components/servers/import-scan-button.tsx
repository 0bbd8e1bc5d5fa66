'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { toUpload } from '@/components/api/client';
import { useAction } from '@/components/api/hooks';
import { UploadDialog } from '@/components/forms/upload-dialog';
import { Button } from '@/components/ui/button';
import { countOf } from '@/components/ui/format';
import { useServer } from './server-context';
import { useEditRefusal } from './use-edit-refusal';

export function ImportScanButton(): ReactNode {
  const { server, choice } = useServer();
  const [open, setOpen] = useState(false);
  const send = useAction('POST /servers/{id}/revisions/{revision}/scans');
  async function upload(file: File): Promise<void> {
    const { scans } = await send.mutateAsync({ id: server.id, revision: choice, body: { file: await toUpload(file) } });
    const each = scans.map(({ tool, findings, gap }) => `${tool}: ${countOf(findings, 'finding')}. ${gap ?? ''}`);
    toast.success('Scan imported', { description: each.join(' ') });
  }
  return (
    <>
      <Button disabledReason={useEditRefusal('evidence:add')} onClick={() => setOpen(true)}>
        Import SARIF
      </Button>
      {open && (
        <UploadDialog
          title="Import another scanner’s results"
          description="Its results open as findings at once. Those that the same scanner no longer reports close when a reviewer accepts the upload."
          hint="SARIF 2.1.0, up to 10 MB. It is kept as evidence."
          submitLabel="Import"
          onFile={upload}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
