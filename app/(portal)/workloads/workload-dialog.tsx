'use client';

import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { MembershipFields, membershipOf } from '@/components/gateway/membership-fields';
import { OwnerSelect } from '@/components/lists/owner-select';
import { textOf } from '@/components/forms/form-text';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import type { WorkloadView } from '@/lib/gateway/callers/schemas';

export function WorkloadDialog({
  workload,
  onClose,
}: {
  workload: WorkloadView | null;
  onClose: () => void;
}): ReactNode {
  const add = useAction('POST /workloads');
  const change = useAction('PATCH /workloads/{id}');

  async function submit(form: FormData): Promise<void> {
    const fields = { ...membershipOf(form), description: textOf(form, 'description') };
    const ownerId = textOf(form, 'ownerId');
    if (workload) {
      const body = { ...fields, ownerId: ownerId || undefined, disabled: form.has('disabled') };
      await change.mutateAsync({ id: workload.id, body });
    } else {
      await add.mutateAsync({ body: { ...fields, ownerId, name: textOf(form, 'name') } });
    }
    toast.success(workload ? 'Workload saved.' : 'Workload added. Create a token for it next.');
  }

  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={workload ? `Edit ${workload.name}` : 'Add a workload'}
      submitLabel={workload ? 'Save' : 'Add workload'}
      onSubmit={submit}
    >
      {!workload && (
        <Field label="Name" hint="As the call log will show it, such as support-bot. It cannot be changed.">
          <Input name="name" required maxLength={100} autoComplete="off" />
        </Field>
      )}
      <Field label="What it does" optional>
        <Input name="description" maxLength={500} defaultValue={workload?.description} />
      </Field>
      {!workload?.synthetic && <OwnerSelect required defaultOwnerId={workload?.owner?.id} hint="Who answers for it." />}
      <MembershipFields of={workload} tenantOnly={workload?.synthetic} />
      {workload && (
        <Checkbox name="disabled" label="Disabled" hint="Revokes all its tokens." defaultChecked={workload.disabled} />
      )}
    </FormDialog>
  );
}
