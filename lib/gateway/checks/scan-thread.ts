import { parentPort } from 'node:worker_threads';
import { scanTexts, type Scan } from './scan-texts';

parentPort?.on('message', (scan: Scan) => parentPort?.postMessage(scanTexts(scan)));
parentPort?.postMessage('ready');
