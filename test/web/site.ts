import { collect } from '../../src/base/flow.ts';
import { otherSite, withoutTools } from './support.ts';

/** Each page of the site adds to one basket, by a page tool and by an operation, unless it is opened with `?bare`. */
const sitePage = (server: string, element: string) => `<!doctype html>
  <html lang="en"><meta name="viewport" content="width=device-width"><title>Shop</title>
  <script src="${server}/embed.js"></script>
  <main><h1>Shop</h1><a href="other.html">Other</a>${element}</main>
  <script>
    const avatar = document.querySelector('compere-avatar');
    const basket = () => JSON.parse(sessionStorage.basket ?? '[]');
    const add = ({ item }) => (sessionStorage.basket = JSON.stringify([...basket(), item]));
    if (location.search !== '?bare') {
      avatar.register('add_to_basket', add);
      avatar.handle('add', async (args) => (add(args), await window.hold, { count: basket().length }));
    }
  </script></html>`;

/** An agent published for one site, and a second site that it does not list. */
export async function published(rounds: any, { serve = withoutTools, agent = {}, ...options }: any = {}) {
  const [site, stranger] = [await otherSite(), await otherSite()];
  const { server, host, conversation, ...rest } = await serve(rounds, options);
  await conversation.end('stopped');
  await host.store.archive.erase(conversation.id);
  const link = await server.publish({
    ...rest.agent,
    name: 'guide',
    greeting: 'Welcome.',
    origins: [site.origin],
    ...agent,
  });
  for (const { files } of [site, stranger]) {
    const bubble = sitePage(
      server.url,
      '<compere-avatar agent="guide" bubble label="Ask Maya"></compere-avatar>',
    );
    files['/index.html'] = files['/other.html'] = bubble;
    files['/inline.html'] = sitePage(
      server.url,
      '<div style="height: 200vh"></div><compere-avatar agent="guide"></compere-avatar>',
    );
  }
  const ids = () => server.node.live.all().map(({ session }) => session.id);
  const logOf = (id: string) => collect<any>(host.store.conversations.read(id, 0));
  return { site, stranger, link, ids, logOf, server, host, model: rest.model };
}
