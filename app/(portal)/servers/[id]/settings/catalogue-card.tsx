'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { toUpload } from '@/components/api/client';
import { useAction } from '@/components/api/hooks';
import { useServer } from '@/components/servers/server-context';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { messageOf } from '@/components/ui/error-message';
import { FileDrop } from '@/components/ui/file-drop';
import { FormDialog } from '@/components/ui/form-dialog';
import { Time } from '@/components/ui/time';
import { MAX_FILE_BYTES } from '@/lib/inventory/schemas';

export function CatalogueCard(): ReactNode {
  const { server, revision, choice, whyNot } = useServer();
  const attach = useAction('PUT /servers/{id}/revisions/{revision}/catalogue');
  const [error, setError] = useState<string | null>(null);
  const [removing, setRemoving] = useState(false);
  const { savedCatalogueAt } = revision;
  const refusal =
    whyNot('servers:edit') ??
    (!revision.editable && 'This revision is approved, so a catalogue can only be attached to a candidate.');

  async function send(file: File | null): Promise<void> {
    setError(null);
    await attach.mutateAsync({ id: server.id, revision: choice, body: { file: file && (await toUpload(file)) } });
    toast.success(file ? 'Catalogue attached' : 'Catalogue removed');
  }

  return (
    <Card
      title="Saved catalogue"
      description="For a server that cannot list its tools in an audit. What comes from it is labelled as not live."
      actions={
        savedCatalogueAt &&
        revision.kind !== 'catalogue' && (
          <Button disabledReason={refusal} onClick={() => setRemoving(true)}>
            Remove catalogue
          </Button>
        )
      }
    >
      <div className="space-y-3 text-[13px]">
        {savedCatalogueAt && (
          <p>
            A catalogue was attached <Time value={savedCatalogueAt} />.
          </p>
        )}
        {error && <Callout tone="danger">{error}</Callout>}
        {refusal ? (
          <p className="text-muted">{refusal}</p>
        ) : (
          <FileDrop
            label={
              attach.isPending ? 'Saving…' : `Drop ${savedCatalogueAt ? 'a newer' : 'a'} catalogue here, or choose one`
            }
            hint="A tools/list reply, or JSON with a “tools” list."
            maxBytes={MAX_FILE_BYTES}
            onFile={(file) => void send(file).catch((thrown) => setError(messageOf(thrown)))}
          />
        )}
      </div>
      <FormDialog
        open={removing}
        onOpenChange={setRemoving}
        title="Remove the saved catalogue"
        description="Audits will ask the server itself for its tools."
        submitLabel="Remove"
        danger
        onSubmit={() => send(null)}
      />
    </Card>
  );
}
