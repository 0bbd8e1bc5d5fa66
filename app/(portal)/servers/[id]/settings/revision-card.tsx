'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { useServer } from '@/components/servers/server-context';
import { useEditRefusal } from '@/components/servers/use-edit-refusal';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { FormDialog } from '@/components/ui/form-dialog';
import { RevisionDialog } from './revision-dialog';
import { REVISION_FIELDS, revisionTexts } from './revision-fields';

export function RevisionCard(): ReactNode {
  const { server, revision, choice, choose } = useServer();
  const [dialog, setDialog] = useState<'edit' | 'fork' | 'discard' | null>(null);
  const discard = useAction('DELETE /servers/{id}/revisions/{revision}');
  const refusal = useEditRefusal();
  const close = (): void => setDialog(null);

  async function discardCandidate(): Promise<void> {
    await discard.mutateAsync({ id: server.id, revision: 'candidate' });
    choose('live');
    toast.success('Candidate discarded');
  }

  return (
    <Card
      title={`Revision ${revision.number} (${choice})`}
      description={
        revision.editable
          ? 'How the server is reached or started, and what it may do.'
          : 'It is approved, so it stays as it is. A new version or setting goes into a candidate.'
      }
      actions={
        <>
          {choice === 'live' && server.candidate && <Button onClick={() => choose('candidate')}>Show candidate</Button>}
          {server.candidate && (
            <Button disabledReason={refusal} onClick={() => setDialog('discard')}>
              Discard candidate
            </Button>
          )}
          {revision.editable && (
            <Button disabledReason={refusal} onClick={() => setDialog('edit')}>
              Edit revision
            </Button>
          )}
          {!revision.editable && !server.candidate && (
            <Button disabledReason={refusal} onClick={() => setDialog('fork')}>
              Add candidate
            </Button>
          )}
        </>
      }
    >
      <DescriptionList
        items={[
          { label: 'Source', value: <ServerText mono text={revision.target} /> },
          ...revisionTexts(revision).map(([field, text]) => ({
            label: REVISION_FIELDS[field].label,
            value: text && <ServerText text={text} />,
          })),
        ]}
      />
      {(dialog === 'edit' || dialog === 'fork') && <RevisionDialog fork={dialog === 'fork'} onClose={close} />}
      <FormDialog
        open={dialog === 'discard'}
        onOpenChange={close}
        title="Discard the candidate"
        description="Its settings and any open request for it go. The live revision stays as it is."
        submitLabel="Discard candidate"
        danger
        onSubmit={discardCandidate}
      />
    </Card>
  );
}
