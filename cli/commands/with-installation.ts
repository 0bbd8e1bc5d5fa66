import type * as installation from '../launcher/installation';

/** Loads the launcher on use, so that asking for help does not. */
export const withInstallation: typeof installation.withInstallation = async (...args) =>
  (await import('../launcher/installation')).withInstallation(...args);
