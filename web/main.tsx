import { render } from 'preact';
import { CompereClient } from './client/client.ts';
import { Page } from './stage/page.tsx';
import './stage/styles/base.css';
import './stage/styles/layout.css';
import './stage/styles/presenter.css';
import './stage/styles/cards.css';
import './stage/styles/question.css';
import './stage/styles/transcript.css';

render(<Page client={new CompereClient(location.href)} />, document.body);
