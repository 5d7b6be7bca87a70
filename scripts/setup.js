import { ensureBrowser, ensureBuild, ensureVirtualDisplay } from './ensure.js';

ensureBuild();
await ensureBrowser();
ensureVirtualDisplay();
