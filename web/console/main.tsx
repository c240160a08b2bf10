import { render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { setTheme } from '../stage/theme.ts';
import { operator } from './api.ts';
import { Shell } from './shell.tsx';
import { SignIn } from './sign-in.tsx';
import '../stage/styles/base.css';
import '../stage/styles/reading.css';
import './styles/shell.css';
import './styles/blocks.css';
import './styles/figures.css';
import './styles/tiles.css';
import './styles/forms.css';
import './styles/agents.css';
import './styles/recorder.css';
import './styles/timeline.css';

function Console() {
  const [state, setState] = useState(operator.state());
  useEffect(() => operator.watch(setState), []);
  return state === 'in' ? <Shell /> : <SignIn wasRefused={state === 'refused'} />;
}

setTheme();
render(<Console />, document.body);
