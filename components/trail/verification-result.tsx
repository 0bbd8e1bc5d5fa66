import type { ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { Callout } from '@/components/ui/callout';
import { coverageOf } from '@/lib/trail/coverage';
import type { Verification } from '@/lib/trail/schemas';

export function VerificationResult({ report }: { report: Verification }): ReactNode {
  const { intact, problems, unlistedProblems, notes } = report;
  return (
    <Callout tone={intact ? 'success' : 'danger'} title={intact ? 'The trail is intact' : 'The trail was altered'}>
      {!intact && (
        <ul className="mb-1 list-disc pl-4">
          {problems.map(({ message }, index) => (
            <li key={index}>
              <ServerText text={message} />
            </li>
          ))}
          {unlistedProblems > 0 && <li>And {unlistedProblems} more.</li>}
        </ul>
      )}
      {[coverageOf(report), ...notes].join(' ')}
    </Callout>
  );
}
