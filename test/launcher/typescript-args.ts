/** Arguments for Node that run a few lines with the project's modules at hand, as another process. */
export function typescriptArgs(code: string) {
  return ['--import', new URL('../../bin/typescript.mjs', import.meta.url).href, '--input-type=module', '--eval', code];
}
