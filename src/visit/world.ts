import type { CDPSession } from 'playwright';
import { messageOf } from '../model/errors.js';
import { ROBOT_NAME } from '../model/product.js';
import { type Toolkit, toolkit } from './in-page/toolkit.js';

const BETWEEN_DOCUMENTS =
  /context (was destroyed|with specified id)|target navigated|promise was collected|no frame (for|with) given id/i;

/** A frame's isolated world, where page scripts cannot have replaced the built-ins. Each call gives undefined if the document went away. */
export class World {
  #contextId: number | undefined;

  constructor(
    private readonly cdp: CDPSession,
    readonly frameId: string,
  ) {}

  /** The frame has another document. */
  forget(): void {
    this.#contextId = undefined;
  }

  call<Values extends unknown[], Result>(
    inPage: (...values: Values) => Result,
    ...values: Values
  ): Promise<Awaited<Result> | undefined> {
    return this.#evaluate(`(${inPage})(...${JSON.stringify(values)})`);
  }

  callWithToolkit<Values extends unknown[], Result>(
    inPage: (tools: Toolkit, ...values: Values) => Result,
    ...values: Values
  ): Promise<Awaited<Result> | undefined> {
    return this.#evaluate(`(${inPage})((${toolkit})(), ...${JSON.stringify(values)})`);
  }

  /** Calls a function with the element that holds a child frame as `this`. */
  async callOnOwner<Result>(
    frameId: string,
    inPage: (this: never, text: string) => Result,
    text = '',
  ): Promise<Result> {
    const { backendNodeId } = await this.cdp.send('DOM.getFrameOwner', { frameId });
    const { object } = await this.cdp.send('DOM.resolveNode', { backendNodeId, executionContextId: await this.#id() });
    const { result } = await this.cdp.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: `${inPage}`,
      arguments: [{ value: text }],
      returnByValue: true,
    });
    return result.value;
  }

  async #id(): Promise<number> {
    const world = { frameId: this.frameId, worldName: ROBOT_NAME };
    this.#contextId ??= (await this.cdp.send('Page.createIsolatedWorld', world)).executionContextId;
    return this.#contextId;
  }

  async #evaluate<Result>(expression: string): Promise<Result | undefined> {
    try {
      const { result, exceptionDetails } = await this.cdp.send('Runtime.evaluate', {
        expression,
        contextId: await this.#id(),
        awaitPromise: true,
        returnByValue: true,
      });
      if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
      return result.value;
    } catch (error) {
      if (!BETWEEN_DOCUMENTS.test(messageOf(error))) throw error;
      this.forget();
      return undefined;
    }
  }
}
