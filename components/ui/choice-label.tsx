import type { ReactNode } from 'react';

export interface ChoiceText {
  label?: ReactNode;
  hint?: ReactNode;
}

/** Puts a clickable label beside a checkbox, radio button or switch. */
export function ChoiceLabel({ label, hint, children }: ChoiceText & { children: ReactNode }): ReactNode {
  if (!label) return children;
  return (
    <label className="flex cursor-pointer items-start gap-2.5 has-disabled:cursor-not-allowed">
      <span className="flex h-5 items-center">{children}</span>
      <span className="min-w-0 wrap-anywhere">
        {label}
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  );
}
