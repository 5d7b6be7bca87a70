import type { Toolkit } from './toolkit.js';

/** Presses the button that refuses cookies, if a consent dialog shows one. Returns whether it did. */
export function declineConsent({ parentOf }: Toolkit): boolean {
  const REFUSAL = new RegExp(
    `^(${[
      '(i )?(reject|decline|refuse|deny|disagree|do not (accept|agree|consent))( (all|optional|additional|non-?essential|unnecessary))*( cookies)?( (and|&) close)?',
      '((use|accept|allow) )?(only (strictly )?(necessary|essential|required)( cookies)?|(strictly )?(necessary|essential|required)( cookies)? only)',
      'continue without (accepting|agreeing)|no,? thanks?( you)?',
      '(alles? )?(cookies )?ablehnen|nur (notwendige|essenzielle|erforderliche)( cookies)?( (akzeptieren|zulassen))?',
      '(tout )?refuser( tout)?|continuer sans accepter|rechazar( tod[oa]s?)?|rifiuta( tutt[oi])?|(rejeitar|recusar)( tu?o?dos?)?',
      '(alles )?(weigeren|afwijzen)|odrzuć( wszystkie)?|avvisa( alla)?|отклонить( все)?|(全部)?拒绝(全部|所有)?|(すべて)?拒否(する)?',
    ].join('|')})[.!]?$`,
    'i',
  );
  const SUBJECT = /cookie|consent|gdpr|tracking|your privacy|personal data|datenschutz|隐私|クッキー|куки/i;
  const DIALOG_NAME = /cookie|consent|gdpr|onetrust|didomi|\bcmp/i;
  const BUTTONS = 'button, [role=button], input[type=button], a:is(:not([href]), [href^="#"], [href^=javascript])';

  const outer = (element: Element): Element | null =>
    parentOf(element) ?? element.ownerDocument.defaultView?.frameElement ?? null;
  const isInDialog = (button: Element): boolean => {
    let text = '';
    for (let box = outer(button); box && box !== document.body; box = outer(box)) {
      text = box.textContent || text;
      // A box that holds the page itself is no dialog, even if its position is fixed.
      if (text.length > 20_000 || box.querySelector('main, [role=main], article, nav')) return false;
      const isOverlay =
        box.matches('dialog, [role=dialog], [role=alertdialog]') ||
        DIALOG_NAME.test(`${box.id} ${box.getAttribute('class')}`) ||
        /fixed|sticky/.test(getComputedStyle(box).position);
      if (isOverlay && SUBJECT.test(text)) return true;
    }
    return false;
  };
  const roots = [
    document,
    ...[...(document.body?.children ?? [])].flatMap(({ shadowRoot }) => shadowRoot ?? []),
    ...[...document.querySelectorAll('iframe')].flatMap(({ contentDocument }) => contentDocument ?? []),
  ];
  const button = roots
    .flatMap((root) => [...root.querySelectorAll<HTMLInputElement>(BUTTONS)])
    .find((one) => {
      const label = (one.textContent || one.value || '').trim().replace(/\s+/g, ' ');
      return label.length < 60 && REFUSAL.test(label) && one.checkVisibility() && isInDialog(one);
    });
  button?.click();
  return button !== undefined;
}
