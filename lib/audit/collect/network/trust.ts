import { chmodSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isWithin, realPathOf, statOf } from '../paths';
import { INSIDE, type Mount, type SandboxSpec } from '../sandbox/spec';

const AUTHORITY_FILE = '/etc/ssl/cert.pem';
const TRUST_VARIABLES = [
  ...['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE', 'GIT_SSL_CAINFO'],
  ...['AWS_CA_BUNDLE', 'HTTPLIB2_CA_CERTS', 'DENO_CERT'],
];
/** The folders on the way from a mount to Python's packages. */
const TOWARDS_PACKAGES = /^(\.?venv|\.?env|lib|python[\d.]*|(site|dist)-packages)$/;
const MAX_DEPTH = 5;
/** In an image they lie deeper, beneath the usual places for an application. */
const IN_IMAGE = ['usr', 'usr/local', 'usr/src/app', 'app', 'opt', 'opt/app', 'srv', 'code', 'root/.local'];

/** Makes programs in a sandbox trust a certificate authority. */
export class Trust {
  private folder: string | undefined;

  constructor(private readonly pem: string) {}

  addTo(spec: SandboxSpec): SandboxSpec {
    // Python's certifi reads no variable, so its own bundle is covered.
    const bundles = spec.mounts.flatMap((mount) =>
      ['', ...(mount.target === INSIDE.image ? IN_IMAGE : [])]
        .map((start) => path.join(mount.source, start))
        .filter((start) => start === mount.source || realPathOf(start) === start)
        .flatMap((start) => certifiBundles(start, MAX_DEPTH))
        .filter((file) => !mount.masked?.some((masked) => isWithin(file, masked)))
        .map((file): Mount => ({
          source: this.file(),
          target: path.join(mount.target, path.relative(mount.source, file)),
        })),
    );
    return {
      ...spec,
      env: { ...spec.env, ...Object.fromEntries(TRUST_VARIABLES.map((name) => [name, AUTHORITY_FILE])) },
      planted: [...(spec.planted ?? []), { path: AUTHORITY_FILE, content: this.pem }],
      mounts: [...spec.mounts, ...bundles],
    };
  }

  close(): void {
    if (this.folder) rmSync(this.folder, { recursive: true, force: true });
  }

  /** Open to all, for the user that root's servers run as. It holds no key. */
  private file(): string {
    if (!this.folder) {
      this.folder = mkdtempSync('/tmp/gatehouse-authority-');
      writeFileSync(path.join(this.folder, 'cert.pem'), this.pem);
      chmodSync(path.join(this.folder, 'cert.pem'), 0o644);
      chmodSync(this.folder, 0o755);
    }
    return path.join(this.folder, 'cert.pem');
  }
}

function certifiBundles(folder: string, depth: number): string[] {
  const bundle = path.join(folder, 'certifi/cacert.pem');
  if (realPathOf(bundle) === bundle && statOf(bundle)?.isFile()) return [bundle];
  try {
    return (depth > 0 ? readdirSync(folder, { withFileTypes: true }) : [])
      .filter((entry) => entry.isDirectory() && TOWARDS_PACKAGES.test(entry.name))
      .flatMap((entry) => certifiBundles(path.join(folder, entry.name), depth - 1));
  } catch {
    return [];
  }
}
