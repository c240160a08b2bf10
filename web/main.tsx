import { render } from 'preact';
import { CompereClient } from './client/client.ts';
import { Conversation } from './stage/conversation.tsx';
import { setTheme } from './stage/theme.ts';
import { Visit } from './stage/visit.tsx';
import { Bridge } from './widget/bridge.ts';
import './stage/styles/base.css';
import './stage/styles/layout.css';
import './stage/styles/header.css';
import './stage/styles/composer.css';
import './stage/styles/presenter.css';
import './stage/styles/results.css';
import './stage/styles/cards.css';
import './stage/styles/reading.css';
import './stage/styles/question.css';
import './stage/styles/terms.css';
import './stage/styles/thread.css';

setTheme();
const [, area, agent = ''] = location.pathname.split('/');
const query = new URLSearchParams(location.search);
const bridge = new Bridge(query);
if (area === 'a') {
  render(<Visit agent={decodeURIComponent(agent)} query={query} bridge={bridge} />, document.body);
} else {
  const client = new CompereClient(location.href, bridge.clientOptions);
  if (query.has('push-to-talk')) client.setTalk('released');
  client.offerSound();
  // Only the site's own server can start the next session, so starting over just ends this one.
  bridge.serve(client, { startOver: () => client.end() });
  render(<Conversation client={client} onClose={bridge.close} />, document.body);
}
