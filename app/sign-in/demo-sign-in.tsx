import type { ReactNode } from 'react';
import { RoleButtons } from '@/components/demo/role-buttons';
import { SampleDataStrip } from '@/components/demo/sample-data-strip';
import { Doorway } from '@/components/shell/doorway';
import { DEMO_PASSWORD } from '@/lib/demo/accounts';
import { signInAsSample } from './demo-action';
import { SignInForm } from './sign-in-form';

export function DemoSignIn({ next }: { next: string }): ReactNode {
  return (
    <>
      <SampleDataStrip />
      <Doorway title="Try Gatehouse" description="Choose a role. You can switch to another at any time.">
        <RoleButtons next={next} signInAs={signInAsSample} />
        <p className="border-t pt-4 text-xs text-muted">
          Or sign in as <code>reviewer@example.test</code>, or another role, with the password{' '}
          <code className="whitespace-nowrap">{DEMO_PASSWORD}</code>.
        </p>
        <SignInForm next={next} secondary />
      </Doorway>
    </>
  );
}
