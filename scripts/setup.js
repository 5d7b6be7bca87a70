import { ensureBrowser, ensureBuild, ensureTestPrograms } from './ensure.js';

ensureBuild();
await ensureBrowser();
ensureTestPrograms();
