import { messageOf } from '../../model/errors.js';
import { networkFailure } from '../../model/failure.js';
import { type Finding, fault, TooSlow } from './check.js';

export const CERTIFICATE_ADVICE = 'Have its certificate mended, or name its private authority in NODE_EXTRA_CA_CERTS.';

/** Words a failed connection to a proxy or a receiver. `flag` is where the user gave its address. */
export function connectionFault(subject: string, flag: string, error: unknown): Finding {
  const { detail, code = messageOf(error) } = error as { detail?: string; code?: string };
  const failure = networkFailure(detail ?? code);
  return fault(
    `${subject} cannot be reached: ${error instanceof TooSlow ? error.message : failure.reason}.`,
    failure.fault === 'bad-certificate'
      ? CERTIFICATE_ADVICE
      : `Check that it is running, and that ${flag} has the right scheme, host and port.`,
  );
}
