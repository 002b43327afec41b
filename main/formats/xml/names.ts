// How names and text are spelled in XML.
import { spellUnits } from '../documents/output.ts';

/** The namespace of the attributes by which Longshore's own files say what XML alone cannot. */
export const OWN_NAMESPACE = 'urn:longshore';
export const OWN_DECLARATION = ` xmlns:longshore="${OWN_NAMESPACE}"`;

/** XML 1.0 has no way to write these, even as references. */
export const UNFIT = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/;

const LETTER = String.raw`[[\p{L}_]&&[A-Za-z_\xc0-\u02ff\u0370-\u1fff\u3041-\ud7ff]]`;
/** What a name cannot start with or hold, and what would be taken for an escape or a namespace declaration. */
const NEEDS_ESCAPE = new RegExp(String.raw`^[^${LETTER}]|[^${LETTER}\d.\-]|_(?=x[\dA-Fa-f]{4})|^x(?=mlns$)`, 'gv');

export const escapeInName = (character: string): string => spellUnits(character, (digits) => `_x${digits}_`);

/** As SQL/XML and .NET do: "2nd name" becomes `_x0032_nd_x0020_name`. */
export const escapeName = (name: string): string => name.replace(NEEDS_ESCAPE, escapeInName);

export const unescapeName = (name: string): string =>
  name.replace(/_x([\dA-Fa-f]{4})_/g, (_, digits: string) => String.fromCharCode(parseInt(digits, 16))).toWellFormed();

export const referenceTo = (character: string): string => `&#x${character.codePointAt(0)!.toString(16).toUpperCase()};`;

const NAMED: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const escape = (character: string): string => NAMED[character] ?? referenceTo(character);

/** A parser turns a bare CR into LF, and any bare white space in an attribute into a space. */
export const escapeText = (text: string): string => (/[&<>\r]/.test(text) ? text.replace(/[&<>\r]/g, escape) : text);
export const escapeAttribute = (text: string): string => text.replace(/[&<>"\t\n\r]/g, escape);

export const isBlank = (text: string): boolean => !/[^ \t\r\n]/.test(text);

export function splitName(name: string): { prefix: string; local: string } {
  const colon = name.indexOf(':');
  return { prefix: name.slice(0, Math.max(colon, 0)), local: name.slice(colon + 1) };
}
