import type { CheckCode } from '../../config/check-rules.js';
import type { Finding } from '../facts.js';
import type { Page } from '../page/page.js';

/** Where a finding stands, and what it is about. */
export type Place = Pick<Finding, 'page' | 'file' | 'line' | 'about' | 'cause'>;

const ofSeverity =
  (severity: Finding['severity']) =>
  (code: CheckCode, place: Place, message: string, remedy: string): Finding => ({
    severity,
    code,
    ...place,
    message,
    remedy,
  });

export const error = ofSeverity('error');
export const warning = ofSeverity('warning');
export const note = ofSeverity('note');

export function placeOf(page: Page, field: keyof Page['lines'], about?: string[]): Place {
  return { page: page.slug, file: page.path, line: page.lines[field], ...(about && { about }) };
}

export const eachScopeOf = (principal: string, scopes: string[]): string[] =>
  scopes.map((scope) => `${principal} ${scope}`);
