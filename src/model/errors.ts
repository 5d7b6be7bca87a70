/**
 * A problem that the user can fix, stated in one sentence.
 * `usage` is wrong input (exit status 2); `failure` means that nothing could be done (exit status 1).
 */
export class FreshetError extends Error {
  override readonly name = 'FreshetError';

  constructor(
    readonly kind: 'usage' | 'failure',
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The first line of whatever was thrown. */
export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).split('\n', 1)[0] ?? '';
}

const SYSTEM_ERRORS: Record<string, string> = {
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
  ENOENT: 'no such file or folder',
  ENOTDIR: 'part of the path is a file, not a folder',
  EEXIST: 'it is a file, not a folder',
  EISDIR: 'it is a folder, not a file',
};

/** A file system error in plain words. */
export function describeFileError(error: unknown): string {
  return SYSTEM_ERRORS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}
