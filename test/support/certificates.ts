import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from './folder.js';

/** A key and its certificate. Without an issuer it is a root. `issuerUrl` says where the issuer's certificate is served. */
export function certificate(name, { issuer, issuerUrl, isAuthority = !issuer, names = 'IP:127.0.0.1' } = {}) {
  const folder = tempFolder();
  const [path, keyPath] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const extensions = [
    `basicConstraints=critical,CA:${isAuthority}`,
    ...(isAuthority ? [] : [`subjectAltName=${names}`]),
    ...(issuerUrl ? [`authorityInfoAccess=caIssuers;URI:${issuerUrl}`] : []),
  ];
  const words = [
    ...`req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name}`.split(' '),
    ...['-keyout', keyPath, '-out', path, ...(issuer ? ['-CA', issuer.path, '-CAkey', issuer.keyPath] : [])],
    ...extensions.flatMap((extension) => ['-addext', extension]),
  ];
  execFileSync('openssl', words, { stdio: 'pipe' });
  return { path, keyPath, cert: readFileSync(path, 'utf8'), key: readFileSync(keyPath, 'utf8') };
}
