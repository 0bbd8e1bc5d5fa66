'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { toUpload } from '@/components/api/client';
import { useAction } from '@/components/api/hooks';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { FileDrop } from '@/components/ui/file-drop';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { Textarea } from '@/components/ui/textarea';
import { MAX_FILE_BYTES } from '@/lib/inventory/schemas';
import { ROW_IDS, ROWS, type RowId } from '@/lib/policy/rows';
import { textOf } from '@/components/forms/form-text';
import { useServer } from './server-context';

const EVIDENCE_ROWS = ROW_IDS.filter((row) => ROWS[row].evidence);
const KINDS = [
  { value: 'file', label: 'File' },
  { value: 'statement', label: 'Vendor’s statement' },
] as const;

export function AddEvidenceDialog({ row, onClose }: { row?: RowId; onClose: () => void }): ReactNode {
  const { server, choice } = useServer();
  const add = useAction('POST /servers/{id}/evidence');
  const [kind, setKind] = useState<'file' | 'statement'>('file');
  const [file, setFile] = useState<File | null>(null);
  const [title, setTitle] = useState('');
  const [statement, setStatement] = useState('');
  const [rows, setRows] = useState(row ? [row] : []);
  const [snapshotDigest] = useState(server[choice]?.snapshot?.digest);
  const isCallLog = rows.some((one) => ROWS[one].countsCalls);

  async function submit(form: FormData): Promise<void> {
    const content = kind === 'file' && file ? { file: await toUpload(file) } : { statement };
    const calls = isCallLog ? Number(textOf(form, 'calls')) : undefined;
    await add.mutateAsync({
      id: server.id,
      body: { title, rows, revision: choice, snapshotDigest, calls, ...content },
    });
    toast.success('Evidence added', { description: 'It counts once a reviewer accepts it.' });
  }

  return (
    <FormDialog
      open
      wide
      onOpenChange={onClose}
      title="Add evidence"
      description="It is bound to the current snapshot, and counts once a reviewer accepts it."
      submitLabel="Add evidence"
      disabledReason={kind === 'file' && !file && 'Choose a file.'}
      onSubmit={submit}
    >
      <SegmentedControl label="Kind of evidence" value={kind} onValueChange={setKind} options={KINDS} />
      {kind === 'file' ? (
        <Field label="File">
          <FileDrop
            hint="Up to 10 MB. It is stored encrypted."
            maxBytes={MAX_FILE_BYTES}
            fileName={file?.name}
            onFile={(chosen) => {
              setFile(chosen);
              setTitle(title || chosen.name.slice(0, 200));
            }}
          />
        </Field>
      ) : (
        <Field label="Statement" hint="What the vendor said, who said it, and when.">
          <Textarea
            required
            rows={4}
            maxLength={50_000}
            value={statement}
            onChange={(event) => setStatement(event.target.value)}
          />
        </Field>
      )}
      <Field label="Title">
        <Input required maxLength={200} value={title} onChange={(event) => setTitle(event.target.value)} />
      </Field>
      {isCallLog && (
        <Field label="Number of calls" hint="How many calls the log shows.">
          <Input name="calls" type="number" required min={0} max={2_000_000_000} />
        </Field>
      )}
      <fieldset className="space-y-2 text-[13px]">
        <legend className="font-medium">Criteria it speaks to</legend>
        {EVIDENCE_ROWS.toSorted((a, b) => Number(b === row) - Number(a === row)).map((one) => (
          <Checkbox
            key={one}
            label={ROWS[one].title}
            hint={`Give ${ROWS[one].evidence}.`}
            checked={rows.includes(one)}
            onCheckedChange={(checked) => setRows(checked ? [...rows, one] : rows.filter((other) => other !== one))}
          />
        ))}
      </fieldset>
    </FormDialog>
  );
}
