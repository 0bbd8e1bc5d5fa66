import type { ReactNode } from 'react';

/** Rule docs mark code with backticks. */
export function RuleProse({ text }: { text: string }): ReactNode {
  return (
    <span className="whitespace-pre-line wrap-anywhere">
      {text.split(/`([^`]+)`/).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <code key={index} className="rounded bg-subtle px-1 font-mono text-xs">
            {part}
          </code>
        ),
      )}
    </span>
  );
}
