import { render } from 'preact';
import { CompereClient } from './client/client.ts';
import { Page } from './stage/page.tsx';
import { Visit } from './stage/visit.tsx';
import './stage/styles/base.css';
import './stage/styles/layout.css';
import './stage/styles/presenter.css';
import './stage/styles/cards.css';
import './stage/styles/reading.css';
import './stage/styles/question.css';
import './stage/styles/transcript.css';

const [, area, agent = ''] = location.pathname.split('/');
if (area === 'a') {
  render(
    <Visit agent={decodeURIComponent(agent)} query={new URLSearchParams(location.search)} />,
    document.body,
  );
} else {
  const client = new CompereClient(location.href);
  client.offerSound();
  render(<Page client={client} />, document.body);
}
