/** Shares of text in links. */
export const MOSTLY_LINKS = 0.6;
export const HALF_LINKS = 0.5;
export const PARTLY_LINKS = 0.35;
export const MANY_LINKS = 8;
/** Sizes of text. */
export const LONG_TEXT = 600;
export const LONGEST_MENU_ENTRY = 22;
