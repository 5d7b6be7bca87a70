const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

/** `Intl` cannot list its locales, and asking it about every code of three letters would take a second. */
const THREE_LETTER_LANGUAGES = `ars asa ast bas bem bez bgc bho blo brx bua ccp ceb cgg chr ckb csw dav dje doi dsb dua dyo
  ebu ewo fil fur gaa gsw guz haw hsb jgo jmc kab kam kde kea kgp khq kkj kln kok ksb ksf ksh kxv lag lij lkt lmo lrc luo
  luy mai mas mer mfe mgh mgo mni mua mzn naq nds nmg nnh nqo nso nus nyn pcm pms prg raj rof rwk sah saq sat sbp scn seh
  ses shi shn smn syr szl teo tok twq tyv tzm vai vec vmw vun wae xnr xog yav yrl yue zgh`;

/** One locale for each wording of relative times that differs from that of its language. */
const VARIANTS = `ar-AE az-Cyrl bs-Cyrl en-001 en-AU en-CA en-SG es-419 es-AR es-MX es-PY es-SV es-US ff-Adlm fr-CA hi-Latn kk-CN
  kok-Latn ks-Deva ku-IQ kxv-Deva pa-PK ps-PK pt-PT sd-IN se-FI shi-Latn sr-BA sr-Latn sr-Latn-BA ur-IN uz-AF uz-Cyrl
  vai-Latn yo-BJ yue-CN zh-HK zh-Hans-HK zh-TW`;

/** The articles that take the place of "1", in the languages that need one. */
export const WORDS_FOR_ONE: Readonly<Record<string, readonly string[]>> = {
  da: ['en', 'et'],
  de: ['einem', 'einer'],
  es: ['un', 'una'],
  fr: ['un', 'une'],
  it: ['un', 'una', "un'", 'un’'],
  nb: ['en', 'ett'],
  nl: ['een'],
  pt: ['um', 'uma'],
  sv: ['en', 'ett'],
  tr: ['bir'],
};

/** The locales in which `Intl` can write a relative time. */
export function relativeTimeLocales(): string[] {
  const twoLetters = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
  const listed = `${THREE_LETTER_LANGUAGES} ${VARIANTS}`.split(/\s+/);
  return Intl.RelativeTimeFormat.supportedLocalesOf([...twoLetters, ...listed], { localeMatcher: 'lookup' });
}
