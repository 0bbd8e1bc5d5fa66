import { memberOf, textOf, type Schema } from './schema';

/** A parameter, with all the words that say what it means. Names are split into lower-case words. */
export interface Field {
  /** An array's items go by the array's name. */
  name: string;
  words: string;
  parentWords: string;
  schema: Schema;
  description: string;
  toolWords: string;
  toolDescription: string;
  /** The words of the parameters beside it. */
  siblings: string[];
}

/** `outputFilePath` gives `output file path`. */
export function nameInWords(name: string): string {
  return name
    .slice(0, 100)
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/([A-Z])([A-Z][a-z]{2})/g, '$1 $2')
    .replace(/[^a-z\d]+/gi, ' ')
    .trim()
    .toLowerCase();
}

export function rootField(tool: unknown, schema: Schema): Field {
  return {
    ...{ name: '', words: '', parentWords: '', schema, description: '', siblings: [] },
    toolWords: nameInWords(textOf(memberOf(tool, 'name'))),
    toolDescription: textOf(memberOf(tool, 'description'), 400),
  };
}

export function propertyField(parent: Field, name: string, schema: Schema, siblings: string[]): Field {
  const description = textOf(schema.description);
  return { ...parent, name, words: nameInWords(name), parentWords: parent.words, schema, description, siblings };
}

export function itemField(array: Field, schema: Schema): Field {
  return { ...array, schema, description: textOf(schema.description) || array.description };
}
