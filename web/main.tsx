import { render } from 'preact';

render(<h1>Compere</h1>, document.body);
