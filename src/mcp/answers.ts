import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { jsonLine } from '../model/printable.js';

// What the tools have in common.

export const READS = { readOnlyHint: true, openWorldHint: false };

export const limit = (usual: number): z.ZodType<number, number | undefined> =>
  z.number().int().min(1).max(100).default(usual);
export const offset = z.number().int().min(0).default(0).describe('The nextOffset of the answer before, to read on');

export const nextOffsetOf = (start: number, count: number, total: number): number | null =>
  start + count < total ? start + count : null;

export function answer(value: object): CallToolResult {
  const text = jsonLine(value);
  return { content: [{ type: 'text', text }], structuredContent: JSON.parse(text) };
}
