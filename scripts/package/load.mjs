// Takes the place of bin/load.mjs in a package, where every entry point is bundled already.
const ROOT = new URL('..', import.meta.url).href;

/** @param {URL | string} entry */
export function load(entry) {
  return import(`${ROOT}bundles/${String(entry).slice(ROOT.length).replace(/\W/g, '-')}/main.mjs`);
}
