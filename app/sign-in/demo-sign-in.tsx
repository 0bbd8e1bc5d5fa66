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
        <details className="open:space-y-4">
          <summary className="cursor-pointer text-xs text-muted">Use an email and password</summary>
          <p className="text-xs text-muted">
            Each role has an account such as <code>reviewer@example.test</code>, with the password{' '}
            <code>{DEMO_PASSWORD}</code>.
          </p>
          <SignInForm next={next} secondary />
        </details>
      </Doorway>
    </>
  );
}
