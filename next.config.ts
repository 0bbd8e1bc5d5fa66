import type { NextConfig } from 'next';

const SECURITY_HEADERS = {
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
  'Content-Security-Policy': "frame-ancestors 'none'; base-uri 'none'; object-src 'none'",
  // One-time links carry their token in the address.
  'Referrer-Policy': 'same-origin',
  'Permissions-Policy': 'camera=(), microphone=(), geolocation=()',
};

process.env.NEXT_TELEMETRY_DISABLED = '1';

const config: NextConfig = {
  distDir: process.env.GATEHOUSE_BUILD_DIR || '.next',
  poweredByHeader: false,
  agentRules: false,
  // Otherwise 127.0.0.1 becomes localhost on the way in, and sign-in fails its CSRF check.
  skipProxyUrlNormalize: true,
  serverExternalPackages: ['@cyclonedx/cyclonedx-library', 'bullmq', 'ioredis', 'nodemailer', 'pg', 'pino', 'undici'],
  // In development Next prints each address, and this one carries an authorization code.
  logging: { incomingRequests: { ignore: [/\/api\/oauth\/callback/] } },
  images: { unoptimized: true },
  // A lockfile in a folder above the checkout would otherwise move the project's root there.
  turbopack: { root: process.cwd() },
  // `npm test` checks types. Next rewrites the tsconfig it is given unless that one extends another.
  typescript: { ignoreBuildErrors: true, tsconfigPath: 'tsconfig.next.json' },
  experimental: { agentUpgrade: false, authInterrupts: true, proxyClientMaxBodySize: '30mb' },
  headers: async () => [
    { source: '/:path*', headers: Object.entries(SECURITY_HEADERS).map(([key, value]) => ({ key, value })) },
  ],
};

export default config;
