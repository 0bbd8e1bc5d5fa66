import type { ExposedSecret } from '@/lib/audit/model/launch';
import type { Rule } from '@/lib/audit/model/rule';
import { finding } from '../../finding';

const PLACES: Record<ExposedSecret['location'], (name: string) => string> = {
  env: (name) => `the variable ${name}`,
  header: (name) => `the header ${name}`,
  argument: (name) => `an argument (${name})`,
  url: (name) => `the URL (${name})`,
};

export const launchSettings: Rule = {
  id: 'secrets.launch-settings',
  suite: 'secrets',
  version: 1,
  severity: 'high',
  hazard: 'exposed-secret',
  cwe: ['CWE-798'],
  owasp: ['MCP01:2025'],
  doc: {
    title: 'A secret is written out in the launch settings',
    why: 'Client configs get committed, synced and pasted into chats, arguments show in process lists, and URLs land in logs. Whoever reads one of them holds the credential.',
    example: 'A config gives `API_TOKEN` the token itself under `env`, instead of a reference such as `${API_TOKEN}`.',
    remedy:
      'Rotate the secret, keep the new one in a secret store, and refer to it by name in the settings. To audit a server that takes its key as an argument, write `{secret:NAME}` there, and it gets a made-up one.',
  },
  reads: ['exposedSecrets'],
  check({ exposedSecrets }) {
    const bySubject = new Map(exposedSecrets.map((secret) => [`${secret.location}:${secret.name}`, secret]));
    return [...bySubject].map(([subject, { location, name, kind }]) => {
      const message = `A secret is written out in ${PLACES[location](name)}: ${kind}.`;
      return finding(subject, 'high', message, { location, name, kind }, 'high');
    });
  },
};
