'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import { SaveBar } from '@/components/forms/save-bar';
import { FieldChanges } from '@/components/trail/field-changes';
import { Callout } from '@/components/ui/callout';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { countOf } from '@/components/ui/format';
import { Textarea } from '@/components/ui/textarea';
import type { Policy, PolicyVersion } from '@/lib/policy/schemas';
import { policyChanges } from './policy-changes';
import { Editable } from './policy-controls';
import { PolicyFields } from './policy-fields';

interface Draft {
  base: PolicyVersion;
  policy: Policy;
}

/** The edits from `base` to `mine`, made on top of someone else's newer version. Lists are taken whole. */
function reapply(base: unknown, mine: unknown, theirs: unknown): unknown {
  if (JSON.stringify(base) === JSON.stringify(mine)) return theirs;
  if (typeof mine !== 'object' || Array.isArray(mine)) return mine;
  const [was, edited, newer] = [base, mine, theirs] as Record<string, unknown>[];
  return Object.fromEntries(
    Object.keys({ ...newer, ...edited })
      .map((key) => [key, reapply(was?.[key], edited?.[key], newer?.[key])])
      .filter(([, value]) => value !== undefined),
  );
}

export function PolicyEditor({ current }: { current: PolicyVersion }): ReactNode {
  const publish = useAction('POST /policies');
  const [draft, setDraft] = useState<Draft | null>(null);
  const [publishing, setPublishing] = useState(false);
  const policy = draft ? (reapply(draft.base.policy, draft.policy, current.policy) as Policy) : current.policy;
  const changes = policyChanges(current.policy, policy);

  async function submit(form: FormData): Promise<void> {
    const { version } = await publish.mutateAsync({
      body: { policy, note: textOf(form, 'note'), basedOn: current.version },
    });
    setDraft(null);
    toast.success(`Version ${version} is now in force.`);
  }

  return (
    <form
      className="space-y-6"
      onSubmit={(event) => {
        event.preventDefault();
        setPublishing(true);
      }}
    >
      {draft && changes.length > 0 && draft.base.version !== current.version && (
        <Callout tone="warning">
          {current.authorName} published version {current.version} while you were editing. Your edits now sit on top of
          it.
        </Callout>
      )}
      <Editable value>
        <PolicyFields policy={policy} onChange={(next) => setDraft({ base: current, policy: next })} />
      </Editable>
      <SaveBar
        unsaved={changes.length > 0 ? countOf(changes.length, 'unpublished change') : null}
        submitLabel="Review and publish"
        onDiscard={() => setDraft(null)}
      />
      <FormDialog
        wide
        open={publishing}
        onOpenChange={setPublishing}
        title="Publish the policy"
        description="Decision tables follow it at once, and a change to rules or severities has every server audited again. Approvals already given keep the version that they were given under."
        submitLabel="Publish"
        onSubmit={submit}
      >
        <FieldChanges changes={changes} />
        <Field label="Note" hint="Why it changes. This goes into the history and the trail.">
          <Textarea name="note" required maxLength={2000} />
        </Field>
      </FormDialog>
    </form>
  );
}
