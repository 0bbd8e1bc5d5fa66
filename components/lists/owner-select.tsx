'use client';

import { useState, type ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { Field } from '@/components/ui/field';
import { Select } from '@/components/ui/select';

interface OwnerSelectProps {
  defaultOwnerId?: string | null;
  required?: boolean;
  hint?: string;
  onChange?: (ownerId: string) => void;
}

/** A form's `ownerId`; empty for no owner. */
export function OwnerSelect({ defaultOwnerId, required, hint, onChange }: OwnerSelectProps): ReactNode {
  const { data, error } = useApi('GET /owners', {});
  const [chosen, setChosen] = useState(defaultOwnerId);
  return (
    <Field label="Owner" hint={hint} error={data ? undefined : error?.message}>
      <Select
        name="ownerId"
        required={required}
        value={data?.items.find(({ id }) => id === chosen)?.id ?? ''}
        onChange={({ target }) => {
          setChosen(target.value);
          onChange?.(target.value);
        }}
      >
        <option value="">{required ? 'Choose a person' : 'No owner'}</option>
        {data?.items.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
  );
}
