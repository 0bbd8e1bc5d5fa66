import 'reflect-metadata';
import { KeyObject, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import { createSecureContext, type SecureContext } from 'node:tls';
import * as x509 from '@peculiar/x509';
import { DAY } from '@/lib/platform/clock';

/** Its key is never written anywhere, and only sandboxes trust it. */
export interface Authority {
  pem: string;
  /** For a server with these names and addresses. */
  contextFor(hosts: string[]): Promise<SecureContext>;
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const MAX_CONTEXTS = 256;
const ISSUER = 'CN=Sandbox Root';

/** Strict verifiers, such as Python's since 3.13, need the key identifiers and usages. */
export async function createAuthority(): Promise<Authority> {
  const generate = (): Promise<CryptoKeyPair> =>
    webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']) as Promise<CryptoKeyPair>;
  const [root, leaf] = await Promise.all([generate(), generate()]);
  const key = KeyObject.from(leaf.privateKey).export({ type: 'pkcs8', format: 'pem' });
  const issue = async (subject: string, publicKey: CryptoKey, extensions: x509.Extension[]): Promise<string> => {
    const certificate = await x509.X509CertificateGenerator.create({
      subject,
      issuer: ISSUER,
      notBefore: new Date(Date.now() - DAY),
      notAfter: new Date(Date.now() + 30 * DAY),
      signingAlgorithm: ALGORITHM,
      signingKey: root.privateKey,
      publicKey,
      extensions: [
        ...extensions,
        await x509.SubjectKeyIdentifierExtension.create(publicKey),
        await x509.AuthorityKeyIdentifierExtension.create(root.publicKey),
      ],
    });
    return `${certificate.toString('pem')}\n`;
  };

  async function createContext(hosts: string[]): Promise<SecureContext> {
    const names = hosts.map((value): x509.JsonGeneralName => ({ type: isIP(value) ? 'ip' : 'dns', value }));
    const cert = await issue('CN=Sandbox Host', leaf.publicKey, [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(names),
    ]);
    return createSecureContext({ key, cert });
  }

  const contexts = new Map<string, Promise<SecureContext>>();
  return {
    pem: await issue(ISSUER, root.publicKey, [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
    ]),
    contextFor(hosts) {
      if (contexts.size >= MAX_CONTEXTS) contexts.clear();
      const context = contexts.get(hosts.join()) ?? createContext([...new Set(hosts)]);
      contexts.set(hosts.join(), context);
      return context;
    },
  };
}
