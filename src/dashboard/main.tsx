import { render } from 'preact';
import { App } from './app.js';
import './styles/base.css';
import './styles/layout.css';
import './styles/parts.css';
import './styles/page.css';
import './styles/watches.css';

render(<App />, document.body.appendChild(document.createElement('div')));
