import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { protocol, session } from 'electron';

const SCHEME = 'longshore';
export const PAGE_URL = `${SCHEME}://app/index.html`;
const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.woff2': 'font/woff2',
};

/** Must be called before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the window's own files, under a policy that lets it load or contact nothing else. */
export function servePage(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const { pathname } = new URL(url);
    const type = CONTENT_TYPES[path.extname(pathname)];
    if (!type || !/^(?:\/[\w-]+)+\.\w+$/.test(pathname)) return new Response(null, { status: 404 });
    const bytes = await readFile(path.join(import.meta.dirname, 'renderer', pathname));
    // The component library writes its theme into style elements, which carry this.
    const nonce = randomBytes(16).toString('base64');
    const policy = `default-src 'none'; script-src 'self'; style-src 'self' 'nonce-${nonce}'; font-src 'self'; img-src data:; base-uri 'none'; form-action 'none'`;
    const headers = { 'content-type': type, 'content-security-policy': policy };
    return new Response(url === PAGE_URL ? bytes.toString().replace('STYLE_NONCE', nonce) : bytes, { headers });
  });
  session.defaultSession.setPermissionRequestHandler((_, __, answer) => answer(false));
  // It would download dictionaries.
  session.defaultSession.setSpellCheckerEnabled(false);
  session.defaultSession.setSpellCheckerLanguages([]);
}
