import { ROBOT_NAME } from './product.js';

/** The directives that take a value after a colon. Any other word before a colon names a robot. */
const ROBOT = /^\s*(?!max-|unavailable_after)([a-z][\w-]*)\s*:/;
const WITH_VALUE = /(max-[\w-]+|unavailable_after)\s*:\s*[^\s;]*/g;

/** The directives of one X-Robots-Tag that apply to freshet. A robot's name holds until the next name or the line's end. */
export function directivesForUs(header: string): string[] {
  return header
    .toLowerCase()
    .split('\n')
    .flatMap((line) => {
      let robot: string = ROBOT_NAME;
      return line.split(',').flatMap((part) => {
        robot = ROBOT.exec(part)?.[1] ?? robot;
        return robot === ROBOT_NAME ? part.replace(ROBOT, '').trim() : [];
      });
    });
}

/** Sites also part directives by spaces or semicolons. The `none` of `max-image-preview: none` is only a value. */
export function includesDirective(directives: readonly string[], wanted: 'noindex' | 'nofollow'): boolean {
  const words = directives.flatMap((directive) => directive.replace(WITH_VALUE, '').split(/[\s;]+/));
  return words.includes(wanted) || words.includes('none');
}
