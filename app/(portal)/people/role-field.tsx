import type { ReactNode } from 'react';
import { Field } from '@/components/ui/field';
import { RadioGroup } from '@/components/ui/radio-group';
import { ROLE_DESCRIPTIONS, ROLES, type Role } from '@/lib/access/permissions';

export const ROLE_LABELS: Record<Role, string> = {
  admin: 'Admin',
  reviewer: 'Reviewer',
  owner: 'Owner',
  viewer: 'Viewer',
};
const OPTIONS = ROLES.map((role) => ({ value: role, label: ROLE_LABELS[role], hint: ROLE_DESCRIPTIONS[role] }));

export function RoleField({ value, onChange }: { value: Role; onChange: (role: Role) => void }): ReactNode {
  return (
    <Field label="Role">
      <RadioGroup value={value} onValueChange={onChange} options={OPTIONS} />
    </Field>
  );
}
