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

export function isSignInUrl(url: string): boolean {
  return /[/.#](wp-|user[_-]?)?(log|sign)[_-]?(in|on|up)\b|\/(sso|saml|oauth2?|auth|authorize|register|sessions?\/new)\b/i.test(
    url,
  );
}
