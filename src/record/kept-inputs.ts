import type { Finding } from '../engine/visit/confirm.js';
import type { Input } from '../model/inputs.js';
import type { StoredInputs } from '../store/page-inputs.js';

const HARMLESS_HEADER = /^(accept|content-type|x-requested-with|cache-control|pragma)$/i;
const SECRET_PARAMETER = /[?&][\w-]*(token|key|secret|auth|sig|session|password)[\w-]*=/i;

function mayHoldSecret({ url, headers = {} }: Input): boolean {
  return SECRET_PARAMETER.test(url) || Object.keys(headers).some((name) => !HARMLESS_HEADER.test(name));
}

/** What to store of a visit's inputs, if it had any. A signed-in page's tokens are never stored. */
export function inputsToKeep(
  { reading: { inputs }, judgement, verdict }: Finding,
  key: string,
  isSignedIn: boolean,
): StoredInputs | undefined {
  if (!inputs) return undefined;
  const isUnsteady = judgement?.ignored === 'noise' || judgement?.ignored === 'flapping';
  const unexplained =
    verdict?.unexplained ??
    inputs.unexplained ??
    (isUnsteady ? 'reads otherwise from one load to the next' : undefined) ??
    (isSignedIn && inputs.replies.some(mayHoldSecret) ? 'signs its own requests' : undefined) ??
    (inputs.replies.some(({ role }) => role === 'document' || role === 'file')
      ? undefined
      : 'has no document on record');
  if (!unexplained) return { ...inputs, key };
  return { replies: [], hasRouter: inputs.hasRouter, key, unexplained, restsFor: verdict?.restsFor };
}
