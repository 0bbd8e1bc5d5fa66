import { parentPort } from 'node:worker_threads';
import { type CheckRequest, checkRule } from './check-rule';

parentPort?.on('message', (request: CheckRequest) => parentPort?.postMessage(checkRule(request)));
parentPort?.postMessage('ready');
