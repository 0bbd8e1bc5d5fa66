'use client';

import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { useFieldControl } from './field';

export function Input({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return <input {...useFieldControl()} {...props} className={cn('form-control h-8', className)} />;
}
