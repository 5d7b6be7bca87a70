import { FreshetError } from '../model/errors.js';
import { VIEWS, type Views } from './views.js';

export interface Question {
  readonly name: keyof Views;
  readonly values: readonly unknown[];
}

/** A `FreshetError` travels as data, because it would lose its class between threads. */
export type Answer = { readonly value: unknown } | Pick<FreshetError, 'kind' | 'message'>;

export default async function answer({ name, values }: Question): Promise<Answer> {
  try {
    return { value: await (VIEWS[name] as (...given: unknown[]) => unknown)(...values) };
  } catch (error) {
    if (error instanceof FreshetError) return { kind: error.kind, message: error.message };
    throw error;
  }
}
