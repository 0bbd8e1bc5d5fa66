import type { Image } from '@/lib/audit/model/image';
import { flagValues, readRunFlags } from '@/lib/audit/model/run-flags';
import { shorten } from '@/lib/audit/text/shorten';
import { digestOf } from '@/lib/platform/hash';
import type { Collector } from '../inspect-context';
import { baseLayerCount } from './base-layers';
import { inspectedImage } from './layers';
import { platformOf, type PulledImage } from './pull';
import { rootFileSystem, type RootFileSystem } from './root-file-system';

const VERSION = 1;
const NAME_CHARS = 300;
const BASE_ANNOTATION = 'org.opencontainers.image.base';

export const describeImage: Collector<'image'> = async (context) => {
  const { source } = context.subject.settings;
  if (source.type !== 'oci') return { notApplicable: 'It is not a container image.' };
  const launchUser = flagValues(readRunFlags(source.runFlags).flags, '-u', '--user').at(-1);
  const image = await inspectedImage(context);
  const platform = platformOf(image.config);
  return context.cached('image', [VERSION, image.digest, platform, launchUser], Infinity, async () => {
    const root = await rootFileSystem(image, context.options);
    const name = launchUser || image.config.config.User;
    return {
      ...{ digest: image.digest, platform, layerCount: image.layers.length },
      user: {
        name: shorten(name, NAME_CHARS),
        setBy: launchUser ? 'launch' : 'image',
        isRoot: await isRoot(name, root),
      },
      base: await baseOf(image, root),
    };
  });
};

/** Any name can have the id 0. */
async function isRoot(userAndGroup: string, root: RootFileSystem): Promise<boolean> {
  const [user = ''] = userAndGroup.split(':');
  const accounts = ((await root.text('/etc/passwd')) ?? '').split('\n').map((line) => line.split(':'));
  const id = /^[+-]?\d*$/.test(user) ? user : accounts.find(([name]) => name === user)?.[2];
  return id === undefined ? user === 'root' : Number(id) === 0;
}

async function baseOf({ config, annotations }: PulledImage, root: RootFileSystem): Promise<Image['base']> {
  const claimed = (field: string): string | null =>
    shorten({ ...config.config.Labels, ...annotations }[`${BASE_ANNOTATION}.${field}`] ?? '', NAME_CHARS) || null;
  const release = (await root.text('/etc/os-release')) ?? (await root.text('/usr/lib/os-release')) ?? '';
  const field = (name: string): string => new RegExp(`^${name}=["']?([\\w.-]{1,50})`, 'm').exec(release)?.[1] ?? '';
  const system = `${field('ID')} ${field('VERSION_ID')}`.trim() || null;
  const { diff_ids: layers } = config.rootfs;
  // Where the history is silent, an operating system is taken to be the first of several layers.
  const count = baseLayerCount(config) || (system && layers.length > 1 ? 1 : 0);
  const digest = count > 0 ? digestOf(layers.slice(0, count)) : null;
  return { name: claimed('name'), digest: claimed('digest'), system, layers: digest };
}
