import { posix } from 'node:path';
import { EXPORTS, type Node } from '../syntax/tree';
import type { Run } from './run';
import { Scope, type Module } from './scope';
import { objectOf, outside, UNKNOWN, type Value } from './values';

const ENDINGS = ['', '.js', '.ts', '.mjs', '.cjs', '.mts', '.cts', '.tsx', '.jsx', '/index.js', '/index.ts'];
const SOURCE_ALIAS = /^(@\/|~\/|#\/?|src\/)/;

/** Finds the package's own modules and walks each once. */
export class Modules {
  private readonly byPath: Map<string, Module>;
  private readonly folders = new Set<string>();

  constructor(
    modules: Module[],
    private readonly lower: (module: Module) => Node | undefined,
  ) {
    this.byPath = new Map(modules.map((module) => [module.path, module]));
    for (const { path, python } of modules) if (python) this.folders.add(posix.dirname(path));
  }

  import(run: Run, name: string, importer: Module): Value {
    if (importer.python) return this.importPython(run, name, importer) ?? outside(name);
    const found = this.findScript(name, importer);
    if (found) return this.load(run, found);
    return name.startsWith('.') ? UNKNOWN : outside(name.replace(/^node:/, '').replace('/promises', ''));
  }

  /** A Python module or package, by its path without an ending. */
  pythonAt(run: Run, path: string): Value | undefined {
    const found = this.byPath.get(`${path}.py`) ?? this.byPath.get(posix.join(path, '__init__.py'));
    if (found) return this.load(run, found);
    if (!this.folders.has(path)) return undefined;
    return { ...objectOf({}, 'module'), module: { path: `${path}/__init__.py`, text: '', python: true } };
  }

  load(run: Run, module: Module): Value {
    if (!module.loaded) {
      const exports = { ...objectOf({}, 'module'), module };
      module.loaded = module.python ? exports : objectOf({ exports });
      const scope = new Scope(module, null, true, module.python ? exports.members : undefined);
      scope.variables.set(EXPORTS, exports);
      if (!module.python) scope.variables.set('exports', exports).set('module', module.loaded);
      const tree = this.lower(module);
      const { frames, facts } = run;
      run.frames = [];
      if (tree) run.evaluate(tree, scope);
      Object.assign(run, { frames, facts, exit: null });
    }
    return module.python ? module.loaded : (module.loaded.members.get('exports') ?? UNKNOWN);
  }

  private findScript(name: string, importer: Module): Module | undefined {
    const aliased = SOURCE_ALIAS.test(name) ? name.replace(SOURCE_ALIAS, '') : undefined;
    const paths = name.startsWith('.') ? [posix.join(posix.dirname(importer.path), name)] : [];
    if (aliased) paths.push(...ancestors(importer).map((folder) => posix.join(folder, aliased)));
    const stems = paths.flatMap((path) => [path, path.replace(/\.[cm]?jsx?$|\/$/, '')]);
    return stems
      .flatMap((stem) => ENDINGS.map((ending) => this.byPath.get(posix.normalize(stem + ending))))
      .find(Boolean);
  }

  private importPython(run: Run, name: string, importer: Module): Value | undefined {
    const dots = name.length - name.replace(/^\.+/, '').length;
    const folders = ancestors(importer);
    // A folder that is itself a package is not on the import path.
    const roots = [...folders, 'src'].filter((folder) => folder === '.' || !this.byPath.has(`${folder}/__init__.py`));
    for (const root of dots > 0 ? folders.slice(dots - 1, dots) : roots) {
      const found = this.pythonAt(run, posix.join(root, name.slice(dots).replaceAll('.', '/')));
      if (found) return found;
    }
    return undefined;
  }
}

function ancestors({ path }: Module): string[] {
  const parts = path.split('/');
  return parts.map((_, index) => parts.slice(0, parts.length - 1 - index).join('/') || '.');
}
