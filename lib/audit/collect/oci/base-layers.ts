import type { ImageConfig } from './documents';

const SETS_COMMAND = /^(?:\/bin\/sh -c #\(nop\)\s+)?(?:CMD|ENTRYPOINT)\b/;

/**
 * How many layers come from the base image, or 0 if the history does not show it. A base ends by setting its command,
 * so it reaches to the last such step that further layers follow.
 */
export function baseLayerCount({ history, rootfs }: ImageConfig): number {
  let [layers, base] = [0, 0];
  for (const step of history) {
    if (!step.empty_layer) layers++;
    if (SETS_COMMAND.test(step.created_by) && layers < rootfs.diff_ids.length) base = layers;
  }
  return base;
}
