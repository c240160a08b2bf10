import { parentPort, workerData } from 'node:worker_threads';
import { findFaces, refine } from './find.ts';
import { loadNetworks } from './networks.ts';
import type { Picture } from './picture.ts';

const { engine, picture }: { engine: string; picture: Picture } = workerData;
const networks = await loadNetworks(engine);
const faces = await findFaces(picture, networks);
const [face, another] = faces;
parentPort?.postMessage(face && !another ? [await refine(picture, face, networks.mesh)] : faces);
