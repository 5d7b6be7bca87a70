const IN_URL =
  /[/=#?_.-]((do|user)?(log|sign)[_-]?(out|off)([_-]?(user|all|now))?|abmelden|d[eé]connexion|end[_-]?session|sessions?\/(destroy|delete|end))(\.\w{2,5})?\/?($|[?&#;/])/i;
const WHOLE_PATH = /^\/((users?|accounts?|auth)\/)?(log|sign)[_-]?(out|off)(\.php|\.aspx?)?\/?$/i;

export const SIGN_OUT_LABEL: RegExp =
  /^[^\p{L}]*((log|sign) ?-?(out|off)( of .{1,30}| \(.*\)|,? \S+)?|abmelden|ausloggen|(se )?d[eé]connecter|d[eé]connexion|cerrar sesi[oó]n|sair|esci|uitloggen|выйти|выход|退出(登[录錄]|账号)?|登出|注销|ログアウト|로그아웃)[^\p{L}]*$/iu;

/** The test is narrower when freshet is not signed in, so that a manual's page about signing out is still crawled. */
export function isSignOutUrl(url: string, isSignedIn: boolean): boolean {
  const { pathname, search, hash } = new URL(url);
  return isSignedIn ? IN_URL.test(pathname + search + hash) : WHOLE_PATH.test(pathname);
}

const SIGN_IN = /^(wp-|user[_-]?|service)?(log|sign)[_-]?(in|on|up)(\.\w{2,5})?$/i;
const SIGN_IN_SERVICE = /^(sso|saml2?|oauth2?|auth|authorize|register)(\.\w{2,5})?$/i;

/** Only a first guess. A word counts as a whole part of the URL, and not in the middle of a plain path such as a manual's. */
export function isSignInUrl(url: string): boolean {
  const { hostname, pathname, search, hash } = new URL(url);
  const parts = `${pathname}/${hash.replace(/\?.*/, '')}`.split(/[/#!;]/).filter(Boolean);
  const isNamed = (part = ''): boolean => SIGN_IN.test(part) || SIGN_IN_SERVICE.test(part);
  return (
    isNamed(hostname.split('.')[0]) ||
    SIGN_IN.test(parts[0] ?? '') ||
    (search === '' ? isNamed(parts.at(-1)) : parts.some((part) => isNamed(part))) ||
    /\/sessions?\/new\/?$/i.test(pathname)
  );
}
