import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { WelcomeView } from './welcome-view';

export const metadata: Metadata = { title: 'Welcome' };

export default function WelcomePage(): ReactNode {
  return <WelcomeView />;
}
