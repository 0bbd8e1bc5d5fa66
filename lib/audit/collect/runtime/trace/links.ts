import path from 'node:path';

const MAX_LINKS = 10_000;
const MAX_HOPS = 40;

/** The symbolic links that were planted or seen being made. They say where a call led when it gave no descriptor. */
export class Links {
  private readonly targets: Map<string, string>;

  constructor(planted: Iterable<[string, string]>) {
    this.targets = new Map(planted);
  }

  /** A target of undefined says that there is no link here any more. */
  set(link: string, target: string | undefined): void {
    if (target === undefined) this.targets.delete(link);
    else if (this.targets.size < MAX_LINKS) this.targets.set(link, target);
  }

  targetAt(link: string): string | undefined {
    return this.targets.get(link);
  }

  resolve(absolute: string, followLast: boolean): string {
    const ahead = absolute.split('/').reverse();
    let real = '';
    let hops = 0;
    for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      if (name === '' || name === '.') continue;
      const next = name === '..' ? real.slice(0, Math.max(0, real.lastIndexOf('/'))) : `${real}/${name}`;
      const target = followLast || ahead.length > 0 ? this.targets.get(next) : undefined;
      if (target === undefined || hops++ >= MAX_HOPS) real = next;
      else {
        ahead.push(...target.split('/').reverse());
        if (path.isAbsolute(target)) real = '';
      }
    }
    return real || '/';
  }
}
