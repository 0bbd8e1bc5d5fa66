import type { Thing, Value } from './values';

export interface Module {
  path: string;
  text: string;
  python: boolean;
  /** Set when it is first imported. */
  loaded?: Thing;
}

/** A variable is a name in a map, so that a Python module's variables can be its members. */
export class Scope {
  constructor(
    readonly module: Module,
    readonly parent: Scope | null,
    readonly isFunction: boolean,
    readonly variables = new Map<string, Value>(),
  ) {}

  inner(isFunction = false): Scope {
    return new Scope(this.module, this, isFunction);
  }

  owner(name: string): Scope | undefined {
    return this.variables.has(name) ? this : this.parent?.owner(name);
  }

  lookUp(name: string): Value | undefined {
    return this.variables.get(name) ?? this.parent?.lookUp(name);
  }

  get enclosingFunction(): Scope {
    return this.isFunction || !this.parent ? this : this.parent.enclosingFunction;
  }
}
