export const INTERRUPTED = 130;

/** Under npm one Ctrl-C arrives twice, from the terminal and passed on by the parent. */
const SAME_KEYPRESS = 500;

/** A signal that fires at Ctrl-C, or when the system asks the process to end. A second Ctrl-C exits at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  const interrupt = (): void => {
    firstAt ??= performance.now();
    if (performance.now() - firstAt > SAME_KEYPRESS) process.exit(INTERRUPTED);
    controller.abort();
  };
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, interrupt);
  return controller.signal;
}
