import { freePort } from '@/cli/launcher/ports';
import { runGateway } from '@/cli/launcher/start-gateway';
import { withInstallation, type Installation as Bare } from '../installation';

export type Installation = Bare & { gatewayUrl: string };

export function withGateway(use: (installation: Installation) => Promise<void>): Promise<never> {
  return withInstallation(async (bare) =>
    use({ ...bare, gatewayUrl: await runGateway({ host: '127.0.0.1', port: await freePort() }, bare.defer) }),
  );
}
