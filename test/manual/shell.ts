import { spawn } from 'node:child_process';
import { once } from 'node:events';

const ENDED = /\0(\d+)\0$/;
const CLOSING_TIME = 20_000;

/** One bash, as a reader has one terminal, so that variables last from one command to the next. */
export class Shell {
  #bash;
  #closed;
  #output = '';

  constructor({ cwd, env, under = [] }) {
    const [program, ...words] = [...under, 'bash'];
    // In a process group of its own, it can be ended together with all that it started.
    this.#bash = spawn(program, words, { cwd, env, detached: true, stdio: ['pipe', 'pipe', 'inherit'] });
    this.#closed = once(this.#bash, 'close');
    this.#bash.stdout.setEncoding('utf8').on('data', (text) => {
      this.#output += text;
    });
    this.#bash.stdin.on('error', () => {}).write('set -o pipefail\n');
  }

  /** Standard error is printed among standard output, as a terminal shows it. */
  async run(command) {
    this.#output = '';
    this.#bash.stdin.write(`{ ${command}\n} </dev/null 2>&1; printf '\\0%d\\0' $?\n`);
    const ended = this.#closed.then(() => 'ended');
    while (!ENDED.test(this.#output)) {
      if ((await Promise.race([once(this.#bash.stdout, 'data'), ended])) === 'ended')
        throw new Error(`The shell ended at: ${command}\n${this.#output}`);
    }
    return { printed: this.#output.replace(ENDED, ''), status: Number(ENDED.exec(this.#output)[1]) };
  }

  async close() {
    const timer = setTimeout(() => process.kill(-this.#bash.pid, 'SIGKILL'), CLOSING_TIME);
    this.#bash.stdin.end('kill $(jobs -p) 2>/dev/null; wait 2>/dev/null\n');
    await this.#closed.finally(() => clearTimeout(timer));
  }
}
