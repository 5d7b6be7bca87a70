import { messageOf } from '../model/errors.js';
import { ROBOT_NAME } from '../model/product.js';
import type { Cdp } from './cdp.js';
import { type Toolkit, toolkit } from './in-page/toolkit.js';

const BETWEEN_DOCUMENTS =
  /context (was destroyed|with specified id)|target navigated|promise was collected|no frame (for|with) given id/i;

/** The text of a call to make in the page. */
export interface Call<Result> {
  readonly code: (nameOf: (inPage: InPage) => string) => string;
  /** Only for its type. */
  readonly result?: Result;
}

type InPage = (...values: never[]) => unknown;
type Results<Calls> = { [Index in keyof Calls]: Calls[Index] extends Call<infer Result> ? Result : never };

export function plainCall<Values extends unknown[], Result>(
  inPage: (...values: Values) => Result,
  ...values: Values
): Call<Result> {
  return { code: (nameOf) => `${nameOf(inPage as InPage)}(...${JSON.stringify(values)})` };
}

export function toolkitCall<Values extends unknown[], Result>(
  inPage: (tools: Toolkit, ...values: Values) => Result,
  ...values: Values
): Call<Result> {
  return { code: (nameOf) => `${nameOf(inPage as InPage)}(${nameOf(toolkit)}(), ...${JSON.stringify(values)})` };
}

/**
 * A frame's isolated world, where page scripts cannot have replaced the built-ins. Each call gives undefined if the document went away.
 * A function is sent once for each document, so that along an app's routes it is compiled once and runs warm.
 */
export class World {
  #context: { readonly id: Promise<number>; readonly sent: Map<InPage, string> } | undefined;

  constructor(
    private readonly cdp: Cdp,
    readonly frameId: string,
  ) {}

  /** The frame has another document. */
  forget(): void {
    this.#context = undefined;
  }

  call<Values extends unknown[], Result>(
    inPage: (...values: Values) => Result,
    ...values: Values
  ): Promise<Awaited<Result> | undefined> {
    return this.#evaluate(plainCall(inPage, ...values));
  }

  callWithToolkit<Values extends unknown[], Result>(
    inPage: (tools: Toolkit, ...values: Values) => Result,
    ...values: Values
  ): Promise<Awaited<Result> | undefined> {
    return this.#evaluate(toolkitCall(inPage, ...values));
  }

  /** Makes synchronous calls in one exchange with the browser. */
  callAll<const Calls extends readonly Call<unknown>[]>(...calls: Calls): Promise<Results<Calls> | undefined> {
    return this.#evaluate<Results<Calls>>({ code: (nameOf) => `[${calls.map(({ code }) => code(nameOf))}]` });
  }

  /** Calls a function with the element that holds a child frame as `this`. */
  async callOnOwner<Result>(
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

  #enter(): { readonly id: Promise<number>; readonly sent: Map<InPage, string> } {
    this.#context ??= {
      id: this.cdp
        .send('Page.createIsolatedWorld', { frameId: this.frameId, worldName: ROBOT_NAME })
        .then(({ executionContextId }) => executionContextId),
      sent: new Map(),
    };
    return this.#context;
  }

  async #evaluate<Result>({ code }: Call<Result>): Promise<Awaited<Result> | undefined> {
    const { id, sent } = this.#enter();
    try {
      const contextId = await id;
      let definitions = '';
      const call = code((inPage) => {
        if (!sent.has(inPage)) {
          sent.set(inPage, `freshet${sent.size}`);
          definitions += `var ${sent.get(inPage)} = ${inPage};\n`;
        }
        return sent.get(inPage) as string;
      });
      const { result, exceptionDetails } = await this.cdp.send('Runtime.evaluate', {
        expression: definitions + call,
        contextId,
        awaitPromise: true,
        returnByValue: true,
      });
      if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
      return result.value;
    } catch (error) {
      this.forget();
      if (!BETWEEN_DOCUMENTS.test(messageOf(error))) throw error;
      return undefined;
    }
  }
}
