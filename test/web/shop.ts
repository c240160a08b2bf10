import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { packageFile } from '../../src/base/package.ts';
import { testNode } from '../support/node.ts';
import { call, scriptedModel } from '../support/scripted.ts';
import { otherSite } from './support.ts';

const FOLDER = packageFile('examples/embedding');

const result = ({ messages }: any) => `Done: ${messages.at(-1).results[0].text}`;

/** The model's side of a visit: a question about the page, cards, the basket, the order and goodbye. */
export const VISIT = [
  ({ messages }: any) =>
    JSON.stringify(messages).includes('It is not waterproof') ? 'No, it is not.' : 'I cannot tell.',
  call('catalogue/find_products', { kind: 'jackets' }),
  'Here they are.',
  call('page/add_to_basket', { product: 'Ridge jacket' }),
  result,
  call('page/place_order'),
  result,
  call('compere/end_conversation'),
  'Goodbye.',
];

/** The example as it is, but for its addresses and its model. */
export async function serveShop(rounds: any[], options = {}) {
  const site = await otherSite();
  const { guide } = parse(readFileSync(`${FOLDER}/config.yml`, 'utf8')).interactive_profiles;
  const tools = [{ ...guide.tools[0], cwd: FOLDER, env: { SHOP_URL: site.origin } }];
  const model = scriptedModel(rounds);
  const profiles = { guide: { ...guide, tools, origins: [site.origin] } };
  const { url } = await testNode({ ...options, model, profiles });
  for (const name of readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })) {
    if (!name.includes('.')) continue;
    const text = readFileSync(`${FOLDER}/${name}`, 'utf8');
    site.files[`/${name}`] = text.replaceAll('http://127.0.0.1:4747', url);
  }
  return { origin: site.origin, model };
}
