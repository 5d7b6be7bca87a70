import type { Pausing } from '../engine/options.js';

const CTRL_C = '\x03';

/** Waits for a key in the terminal or the browser. From a pipe, each line counts as a key. */
export function pauseForKeys(on: Pausing['on'], say: (line: string) => void): Pausing {
  const { stdin } = process;
  let [keys, hasEnded, isListening] = [0, false, false];
  let onKey = (): void => {};
  const listen = (): void => {
    isListening = true;
    stdin.setEncoding('utf8').on('data', (text: string) => {
      // In raw mode the terminal does not turn Ctrl-C into SIGINT.
      if (text.includes(CTRL_C)) process.emit('SIGINT');
      else keys += stdin.isTTY ? 1 : Math.max(text.split('\n').length - 1, 1);
      onKey();
    });
    stdin.on('end', () => {
      hasEnded = true;
      say('Standard input has ended, so there are no more pauses.');
      onKey();
    });
  };

  return {
    on,
    async wait({ url, outcome }, key, signal): Promise<void> {
      if (hasEnded && keys === 0) return;
      say(`Paused at ${url} (${outcome}). Press a key to go on.`);
      if (!isListening) listen();
      if (stdin.isTTY) stdin.setRawMode(true);
      stdin.resume().ref?.();
      await new Promise<void>((resolve) => {
        onKey = resolve;
        signal.addEventListener('abort', onKey);
        key?.then(resolve);
        if (keys > 0 || signal.aborted) resolve();
      });
      signal.removeEventListener('abort', onKey);
      keys = Math.max(keys - 1, 0);
      if (stdin.isTTY) stdin.setRawMode(false);
      stdin.pause().unref?.();
    },
  };
}
