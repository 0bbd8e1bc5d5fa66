import type { ContentFile } from '../contents/contents';
import { MEGABYTE } from '../limits';

const LANGUAGES: [string, RegExp][] = [
  ['JavaScript', /\.([cm]?js|jsx)$/],
  ['TypeScript', /\.([cm]?ts|tsx)$/],
  ['Python', /\.py$/],
];
const OTHER_CODE: [string, RegExp][] = [
  ['Go', /\.go$/],
  ['Rust', /\.rs$/],
  ['Java or Kotlin', /\.(java|kt|jar|class)$/],
  ['C, C++, C# or Swift', /\.(c|cc|cpp|cs|swift)$/],
  ['Ruby, PHP, Perl or Lua', /\.(rb|php|pl|lua)$/],
  ['A shell script', /\.(sh|bash|zsh|ps1|bat|cmd)$/],
  ['Compiled code', /\.(node|so|dll|dylib|exe|wasm|pyc|pyd)$/],
];
const NOT_ITS_OWN = /(^|\/)(node_modules|\.?venv|site-packages|__pycache__|\.git)\/|\.d\.[cm]?ts$/;
const ASIDE =
  /(^|\/)(tests?|__tests__|__mocks__|e2e|fixtures|examples?|samples|docs|benchmarks?|coverage)\/|\.(test|spec)\.\w+$|(^|\/)(test_[^/]*|[^/]*_test|conftest)\.py$/;
const BUILT = /(^|\/)(dist|build|out)\//;

const MAX_FILE_MB = 12;
const MAX_TOTAL_MB = 24;

export interface LeftOut {
  path: string;
  reason: string;
  matters: boolean;
}

export const languageOf = (path: string): string | undefined => LANGUAGES.find(([, ending]) => ending.test(path))?.[0];

/** The files to read, sources before their builds, and the code that is left out. */
export function selectFiles(files: ContentFile[]): { chosen: { path: string; aside: boolean }[]; leftOut: LeftOut[] } {
  const order = ({ path }: ContentFile): number => (ASIDE.test(path) ? 2 : BUILT.test(path) ? 1 : 0);
  const own = files.filter(({ path }) => !NOT_ITS_OWN.test(path)).sort((a, b) => order(a) - order(b));
  const chosen: { path: string; aside: boolean }[] = [];
  const leftOut: LeftOut[] = [];
  let total = 0;
  for (const { path, size } of own) {
    const aside = ASIDE.test(path);
    const other = OTHER_CODE.find(([, ending]) => ending.test(path))?.[0];
    if (other) leftOut.push({ path, reason: `${other} is not analysed.`, matters: false });
    if (!languageOf(path)) continue;
    if (size > MAX_FILE_MB * MEGABYTE)
      leftOut.push({ path, reason: `Larger than ${MAX_FILE_MB} MB.`, matters: !aside });
    else if (total + size > MAX_TOTAL_MB * MEGABYTE) {
      leftOut.push({ path, reason: `Past the first ${MAX_TOTAL_MB} MB of code.`, matters: !aside });
    } else {
      total += size;
      chosen.push({ path, aside });
    }
  }
  return { chosen, leftOut };
}
