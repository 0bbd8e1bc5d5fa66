import path from 'node:path';
import { tryJson } from '@/lib/audit/snapshot/json';

export const SCRIPT = /\.([cm]?[jt]s|[jt]sx|vue|svelte)$/i;
export const DECLARATIONS = /\.d\.([\w-]+\.)?[cm]?ts$|\.js\.flow$|\.pyi$/i;
const NATIVE = /\.(node|wasm|so(\.\d+)*|dylib|dll|pyd|exe)$/i;
export const NATIVE_SOURCE = /\.(c|cc|cpp|rs|go|zig|pyx|wat|swift)$/i;
export const OTHER_CODE = /\.(py[cw]?|pth|sh|bash|zsh|bat|cmd|ps1|rb|pl|php|jar|gyp)$/i;
export const BUILD_FOLDER = /(^|\/)(dist|build|out|bundle|esm|cjs|umd)\//;
/** Code that stays behind when a package is built. */
export const NOT_SHIPPED =
  /(^|\/)(__tests__|__mocks__|(?<!src\/.*)(tests?|e2e|fixtures|examples?|docs?|bench(marks?)?|scripts|\.[\w-]+))\/|\.(test|spec|stories|config)\.\w+$|(^|\/)(build|esbuild|gulpfile)\.\w+$/;

const EXECUTABLE_HEADERS = ['7f454c46', 'cffaedfe', 'cafebabe', '0061736d', '4d5a9000'];

export const isScript = (file: string): boolean => SCRIPT.test(file) && !DECLARATIONS.test(file);

export function isNative(file: string, bytes: Buffer): boolean {
  return NATIVE.test(file) || EXECUTABLE_HEADERS.includes(bytes.toString('hex', 0, 4));
}

/** Null for a binary file. Line endings and byte order marks depend on the machine that packed it. */
export function plainText(bytes: Buffer): string | null {
  const utf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  if (!utf16 && bytes.subarray(0, 1024).includes(0)) return null;
  return bytes
    .toString(utf16 ? 'utf16le' : 'utf8')
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n');
}

/** `index` for dist/index.min.js and src/index.ts alike. */
export function stemOf(file: string): string {
  return path.posix.basename(file).replace(/(\.(min|esm|cjs|umd|es))*\.([cm]?[jt]s|[jt]sx|vue|svelte)$/i, '');
}

/** Undefined for anything but a JSON object or array. */
export function jsonObject(text: string | null | undefined): Record<string, unknown> | undefined {
  const value = tryJson(text ?? '');
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : undefined;
}
