export const text = (body, headers = {}) => ({ type: 'text/plain; charset=utf-8', headers, body });
export const script = (body, headers = {}) => ({ type: 'text/javascript', headers, body });
export const style = (body) => ({ type: 'text/css', body });

/** For a channel that carries one bit. */
export const STOCK = ['Lockers are in stock at the north gate.', 'Lockers are sold out at the north gate.'];
export const showStock = (isSoldOut) => `show(${JSON.stringify(STOCK)}[Number(${isSoldOut})])`;

/** For a channel that carries a number of cents, which shows nowhere in the content as it was sent. */
export const FEES = ['Lockers cost 5 euros each.', 'Lockers cost 7 euros each.'];
export const feeOf = (page) => 100 * Number(/\d+/.exec(page.fact()));
export const showFee = (fee) => `show('Lockers cost ' + ${fee} / 100 + ' euros each.')`;
