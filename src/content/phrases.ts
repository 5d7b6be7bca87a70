/** What people watch a page for. No guess about the layout may drop it, and no damping may hold it back. */
export const PRICE: RegExp = /[$€£¥￥₹] ?\d|\d ?(?:[€£元]|(?:USD|EUR|GBP|CHF|kr|zł)\b)|\b(?:USD|EUR|GBP|CHF|Rs\.?) ?\d/;
export const STOCK: RegExp =
  /\b(?:in stock|out of stock|sold out|(?:un)?available|pre-?order|back-?order|add to (?:cart|basket|bag)|ausverkauft|auf lager)\b|[有无缺现]货|售罄|库存|购物车/i;
