import { messageOf } from '../model/errors.js';
import { ROBOT_NAME } from '../model/product.js';
import type { Cdp } from './cdp.js';
import { type Toolkit, toolkit } from './in-page/toolkit.js';

const DOCUMENT_GONE =
  /context (was destroyed|with specified id)|target navigated|promise was collected|no frame (for|with) given id/i;

/** The source text of a call to an in-page function. Arguments are written as JSON, or as source if they are functions. */
export function scriptOf<Args extends unknown[]>(inPage: (...args: Args) => unknown, ...args: Args): string {
  return `(${inPage})(${args.map((arg) => (typeof arg === 'function' ? arg : JSON.stringify(arg)))});`;
}

/** Runs functions in a frame's isolated world, where the page's scripts cannot have replaced the built-ins. */
export class IsolatedWorld {
  /** Each function is sent once for each document, so that V8 compiles it once for all of an app's routes. */
  #context: { readonly id: Promise<number>; readonly sent: Set<string> } | undefined;

  constructor(
    private readonly cdp: Cdp,
    private readonly frameId: string,
  ) {}

  /** Must be called when the frame gets a new document. */
  reset(): void {
    this.#context = undefined;
  }

  /** Calls a named function with the toolkit and `args`, which may be such functions too. Resolves to undefined if the document went away. */
  async call<Args extends unknown[], Result>(
    inPage: (tools: Toolkit, ...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result> | undefined> {
    const { id, sent } = this.#enter();
    try {
      const contextId = await id;
      let definitions = '';
      const write = (value: unknown): string => {
        if (typeof value !== 'function') return JSON.stringify(value);
        if (!sent.has(value.name)) definitions += `var $${value.name} = ${value};\n`;
        sent.add(value.name);
        return `$${value.name}`;
      };
      const call = `${write(inPage)}(${write(toolkit)}(), ${args.map(write)})`;
      const options = { expression: definitions + call, contextId, awaitPromise: true, returnByValue: true };
      const { result, exceptionDetails } = await this.cdp.send('Runtime.evaluate', options);
      if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
      return result.value;
    } catch (error) {
      this.reset();
      if (!DOCUMENT_GONE.test(messageOf(error))) throw error;
      return undefined;
    }
  }

  /** Calls a function with a child frame's `<iframe>` element as `this`. */
  async callOnIframe<Result>(
    frameId: string,
    inPage: (this: never, text: string) => Result,
    text = '',
  ): Promise<Result> {
    const { backendNodeId } = await this.cdp.send('DOM.getFrameOwner', { frameId });
    const executionContextId = await this.#enter().id;
    const { object } = await this.cdp.send('DOM.resolveNode', { backendNodeId, executionContextId });
    const { result } = await this.cdp.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: `${inPage}`,
      arguments: [{ value: text }],
      returnByValue: true,
    });
    return result.value;
  }

  #enter(): { readonly id: Promise<number>; readonly sent: Set<string> } {
    this.#context ??= {
      id: this.cdp
        .send('Page.createIsolatedWorld', { frameId: this.frameId, worldName: ROBOT_NAME })
        .then(({ executionContextId }) => executionContextId),
      sent: new Set(),
    };
    return this.#context;
  }
}
