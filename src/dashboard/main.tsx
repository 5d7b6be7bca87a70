import { render } from 'preact';
import { App } from './app.js';
import { rememberScrolling } from './scrolling.js';
import './styles/base.css';
import './styles/layout.css';
import './styles/parts.css';
import './styles/page.css';
import './styles/watches.css';

rememberScrolling();
render(<App />, document.body.appendChild(document.createElement('div')));
