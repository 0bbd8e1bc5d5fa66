import { parentPort } from 'node:worker_threads';
import { analyseSources, type SourceFile } from './analyse-sources';

parentPort?.on('message', async (files: SourceFile[]) => parentPort?.postMessage(await analyseSources(files)));
parentPort?.postMessage('ready');
