'use client';

import { useMemo, useState, type ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { FindingEvidenceView } from '@/components/text/finding-evidence-view';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/textarea';
import { useDebounced } from '@/components/ui/use-debounced';
import type { Expression } from '@/lib/audit/model/custom-pattern';

const PAUSE_MS = 300;

/** The server does the matching, so that the answer is the one an audit would give. */
export function PatternTrial({ expression, caseSensitive }: Expression): ReactNode {
  const [text, setText] = useState('');
  const typed = useMemo(() => ({ expression, caseSensitive, text }), [expression, caseSensitive, text]);
  const body = useDebounced(typed, PAUSE_MS);
  const { data, error } = useApi('POST /pattern-trials', { body }, { enabled: body.expression !== '', retry: false });

  return (
    <div className="space-y-2 rounded-md border bg-canvas p-3">
      <Field label="Try it on sample text">
        <Textarea rows={2} maxLength={10_000} value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
      <div role="status" className="min-h-5 text-[13px]">
        {error && <p className="wrap-anywhere text-danger">{error.message}</p>}
        {data?.match === null && <p className="text-muted">{body.text ? 'No match.' : 'The pattern is valid.'}</p>}
        {data?.match && (
          <FindingEvidenceView evidence={{ spans: [{ pointer: 'It matches', text: body.text, ...data.match }] }} />
        )}
      </div>
    </div>
  );
}
