'use client';

import { DropdownMenu as Primitive } from 'radix-ui';
import type { ReactNode } from 'react';
import { cn } from './cn';

export function DropdownMenu({
  trigger,
  align = 'end',
  children,
}: {
  trigger: ReactNode;
  align?: 'start' | 'center' | 'end';
  children: ReactNode;
}): ReactNode {
  return (
    <Primitive.Root modal={false}>
      <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          align={align}
          sideOffset={6}
          collisionPadding={8}
          className="floating max-w-xs min-w-44 p-1 outline-none"
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

export function DropdownMenuItem({
  danger,
  disabledReason,
  className,
  children,
  ...props
}: Primitive.DropdownMenuItemProps & { danger?: boolean; disabledReason?: string | null | false }): ReactNode {
  const classes = cn(
    'flex cursor-pointer items-center gap-x-2 rounded-md px-2 py-1.5 text-[13px] outline-none data-disabled:opacity-50 data-highlighted:bg-subtle [&_svg]:size-3.5',
    danger && 'text-danger',
    className,
  );
  if (!disabledReason)
    return (
      <Primitive.Item {...props} className={classes}>
        {children}
      </Primitive.Item>
    );
  return (
    <Primitive.Item
      aria-disabled
      onSelect={(event) => event.preventDefault()}
      className={cn(classes, 'cursor-not-allowed flex-wrap text-muted')}
    >
      <span className="pointer-events-none flex items-center gap-2">{children}</span>
      <span className="w-full text-xs">{disabledReason}</span>
    </Primitive.Item>
  );
}

export function DropdownMenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <Primitive.Label className="px-2 py-1.5 text-xs wrap-anywhere text-muted">{children}</Primitive.Label>;
}

export function DropdownMenuSeparator(): ReactNode {
  return <Primitive.Separator className="-mx-1 my-1 h-px bg-line" />;
}
