/** People watch pages for prices and stock, so neither layout heuristics nor flap damping may hide them. */
export const PRICE: RegExp = /[$€£¥￥₹] ?\d|\d ?(?:[€£元]|(?:USD|EUR|GBP|CHF|kr|zł)\b)|\b(?:USD|EUR|GBP|CHF|Rs\.?) ?\d/;
export const STOCK: RegExp =
  /\b(?:in stock|out of stock|sold out|(?:un)?available|pre-?order|back-?order|add to (?:cart|basket|bag)|ausverkauft|auf lager)\b|[有无缺现]货|售罄|库存|购物车/i;
