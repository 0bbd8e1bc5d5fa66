'use client';

import { use, type ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { describeBounds } from '@/components/findings/describe-bounds';
import { Loaded } from '@/components/ui/loaded';
import { Card } from '@/components/ui/card';
import { Select } from '@/components/ui/select';
import type { SeverityBounds } from '@/lib/audit/evaluate/severity-bounds';
import { CUSTOM_PATTERN_RULE } from '@/lib/audit/model/custom-pattern';
import { atLeast, SEVERITIES, type Severity } from '@/lib/audit/model/severity';
import type { Policy } from '@/lib/policy/schemas';
import { Editable, Line } from './policy-controls';

const ENDS = [
  { end: 'min', words: 'At least', none: 'No minimum' },
  { end: 'max', words: 'At most', none: 'No maximum' },
] as const;

/** Moving one end past the other takes the other along. */
function withEnd(bounds: SeverityBounds, end: keyof SeverityBounds, severity?: Severity): SeverityBounds {
  const { min, max } = end === 'min' ? { ...bounds, min: severity } : { ...bounds, max: severity };
  return min && max && !atLeast(max, min) ? { min: severity, max: severity } : { min, max };
}

export function SeveritiesCard({
  policy,
  onChange,
}: {
  policy: Policy;
  onChange: (policy: Policy) => void;
}): ReactNode {
  const editable = use(Editable);
  const rules = useApi('GET /rules', {});
  function set(rule: string, bounds: SeverityBounds): void {
    const entries = Object.entries({ ...policy.severities, [rule]: bounds });
    onChange({ ...policy, severities: Object.fromEntries(entries.filter(([, { min, max }]) => min ?? max)) });
  }
  return (
    <Card
      flush
      title="Rule severities"
      description="Rules grade their own findings. Bound those grades here, or set both ends alike for one severity. Medium and above fails a check. A finding of medium or low confidence is never raised to critical."
    >
      <Loaded query={rules}>
        {({ items }) => (
          <div className="divide-y">
            {!editable && Object.keys(policy.severities).length === 0 && (
              <p className="p-4 text-[13px] text-muted">None is changed.</p>
            )}
            {items
              .filter(({ id, pattern, bounds }) => (editable ? !pattern && id !== CUSTOM_PATTERN_RULE : bounds))
              .map(({ id, title, defaultSeverity }) => {
                const bounds = policy.severities[id] ?? {};
                const control = (controlId: string): ReactNode =>
                  ENDS.map(({ end, words, none }) => (
                    <Select
                      key={end}
                      id={end === 'min' ? controlId : undefined}
                      aria-label={`${words}: ${title}`}
                      className="w-36 sm:w-40"
                      value={bounds[end] ?? ''}
                      onChange={({ target }) =>
                        set(
                          id,
                          withEnd(
                            bounds,
                            end,
                            SEVERITIES.find((one) => one === target.value),
                          ),
                        )
                      }
                    >
                      <option value="">{none}</option>
                      {SEVERITIES.map((severity) => (
                        <option key={severity} value={severity}>
                          {words} {severity}
                        </option>
                      ))}
                    </Select>
                  ));
                const note = `${id} · Default: up to ${defaultSeverity}`;
                return <Line key={id} label={title} note={note} text={describeBounds(bounds)} control={control} />;
              })}
          </div>
        )}
      </Loaded>
    </Card>
  );
}
