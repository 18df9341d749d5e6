/**
 * The deploy tool fills in `##KEYWORDS##` and `@@KEYWORDS@@` before it parses a file. Unfilled, one reads as a comment
 * and the other is not YAML. So a private-use character stands in for the first sign, which keeps every offset.
 */

/**
 * The start of a `##KEYWORD##`. On a line of its own, or after a closing quote or bracket, it is a comment instead.
 */
const HASH = /#(?=#[\w.-]+##)(?<=(?:[^\s\]}"'][ \t]+|[[,]\s*|:)#)/g;
const AT = /@(?=@[\w.-]+@@)/g;

export function maskKeywords(text: string): string {
  return text.replace(HASH, '\ue000').replace(AT, '\ue001');
}

export function unmaskKeywords(text: string): string {
  return text.replace(/\ue000(?=#[\w.-]+##)/g, '#').replace(/\ue001(?=@[\w.-]+@@)/g, '@');
}
