import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useWindowEvent } from '../api.js';

const TYPING_PAUSE = 200;

interface SearchBoxProps {
  hint: string;
  text: string;
  onSearch(text: string): void;
}

/** The slash key focuses it. */
export function SearchBox({ hint, text, onSearch }: SearchBoxProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number>(undefined);
  useEffect(() => {
    if (input.current && document.activeElement !== input.current) input.current.value = text;
  }, [text]);
  useEffect(() => () => clearTimeout(timer.current), []);
  useWindowEvent('keydown', (event: KeyboardEvent) => {
    if (event.key !== '/' || (event.target as Element).matches('input, select, textarea')) return;
    event.preventDefault();
    input.current?.focus();
  });
  const onInput = (): void => {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => onSearch(input.current?.value ?? ''), TYPING_PAUSE);
  };
  return (
    <input
      ref={input}
      type="search"
      maxLength={1000}
      aria-label="Search"
      aria-keyshortcuts="/"
      placeholder={hint}
      onInput={onInput}
    />
  );
}
