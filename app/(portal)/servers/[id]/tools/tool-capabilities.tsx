'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Textarea } from '@/components/ui/textarea';
import { Time } from '@/components/ui/time';
import { CAPABILITIES, CAPABILITY_LABELS, type Capability } from '@/lib/audit/model/capability';
import type { Classification } from '@/lib/exfiltration/schemas';

type Classified = Classification['tools'][number];

const LOOKS: Record<Capability, { badge: string; hint: string }> = {
  'untrusted-content': {
    badge: 'Untrusted input',
    hint: 'Returns text that outsiders can write: web pages, mail, tickets.',
  },
  'private-data': { badge: 'Private data', hint: 'Returns data that is not public.' },
  'sends-outward': { badge: 'Sends out', hint: 'Can carry data to a person or address that the caller chooses.' },
  irreversible: { badge: 'Irreversible', hint: 'Deletes, overwrites, pays or sends.' },
  executes: { badge: 'Executes', hint: 'Runs commands, code or queries that the caller writes.' },
};

export function CapabilityBadges({ tool }: { tool: Classified | undefined }): ReactNode {
  if (!tool) return <span className="text-muted">Not loaded</span>;
  return (
    <div className="flex flex-wrap gap-1">
      {tool.capabilities.map(({ capability }) => (
        <Badge key={capability}>{LOOKS[capability].badge}</Badge>
      ))}
      {tool.capabilities.length === 0 && <span className="text-muted">—</span>}
      {tool.correction && <Badge tone="info">Corrected</Badge>}
    </div>
  );
}

function CorrectDialog({
  snapshotId,
  tool,
  onClose,
}: {
  snapshotId: string;
  tool: Classified;
  onClose: () => void;
}): ReactNode {
  const correct = useAction('POST /snapshots/{id}/corrections');
  const [capabilities, setCapabilities] = useState(tool.capabilities.map(({ capability }) => capability));

  async function submit(form: FormData): Promise<void> {
    await correct.mutateAsync({
      id: snapshotId,
      body: { tool: tool.tool, capabilities, reason: textOf(form, 'reason') },
    });
    toast.success('Corrected. The server is being audited again.');
  }

  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title="Correct capabilities"
      description="Your correction lasts until the tool’s definition changes."
      submitLabel="Save correction"
      onSubmit={submit}
    >
      <fieldset className="min-w-0 space-y-2">
        <legend className="mb-2 text-[13px] font-medium">
          What <ServerText mono text={tool.tool} /> does
        </legend>
        {CAPABILITIES.map((one) => (
          <Checkbox
            key={one}
            label={CAPABILITY_LABELS[one]}
            hint={LOOKS[one].hint}
            checked={capabilities.includes(one)}
            onCheckedChange={(on) =>
              setCapabilities(on ? [...capabilities, one] : capabilities.filter((other) => other !== one))
            }
          />
        ))}
      </fieldset>
      <Field label="Reason" hint="It goes into the trail.">
        <Textarea name="reason" required rows={2} maxLength={2000} />
      </Field>
    </FormDialog>
  );
}

export function ToolCapabilities({
  classification,
  position,
}: {
  classification: Classification;
  position: number;
}): ReactNode {
  const [correcting, setCorrecting] = useState(false);
  const { snapshotId, tools, correctionRefusal } = classification;
  const tool = tools[position];
  if (!tool) return null;
  const { capabilities, correction } = tool;
  return (
    <section aria-label="Capabilities" className="space-y-1.5 rounded-md border p-3">
      <div className="flex items-center justify-between gap-2">
        <h3 className="font-medium">Capabilities</h3>
        <Button size="sm" disabledReason={correctionRefusal} onClick={() => setCorrecting(true)}>
          Correct
        </Button>
      </div>
      {capabilities.length === 0 && <p className="text-muted">{correction ? 'None.' : 'Its definition shows none.'}</p>}
      {capabilities.map(({ capability, reason }) => (
        <p key={capability}>
          {CAPABILITY_LABELS[capability]}. {!correction && <ServerText text={reason} className="text-muted" />}
        </p>
      ))}
      {correction && (
        <p className="text-muted">
          Corrected by {correction.reviewerName} <Time value={correction.createdAt} />:{' '}
          <ServerText text={correction.reason} />
        </p>
      )}
      {correcting && <CorrectDialog snapshotId={snapshotId} tool={tool} onClose={() => setCorrecting(false)} />}
    </section>
  );
}
